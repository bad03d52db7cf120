"""How each event changes a tournament. Facts are applied and never judged again."""

from collections.abc import Iterable
from typing import Any, cast

from msgspec import UNSET
from msgspec.structs import replace

from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Secret
from meldhall.table.events import DAY
from meldhall.tournament import events
from meldhall.tournament.command_events import corrected
from meldhall.tournament.fixture import Fixture, Result
from meldhall.tournament.reporting.evolve import fixture_after
from meldhall.tournament.schedule import length, requested_byes
from meldhall.tournament.state import Contestant, DeadlineMove, GivenUp, LateArrival, Offer, Round, Ruled, Tournament
from meldhall.tournament.table_rulings import carried_over, ordered, reached


def evolve(tournament: Tournament | None, event: Event, entry: Entry, secret: Secret | None) -> Tournament:
    if tournament is None:
        if not isinstance(event, events.Created):
            raise ValueError(f"a tournament cannot start with {entry.type}")
        return Tournament(
            entry.stream, event.plan, event.settings, entry.at, entry.seq, entry.at, entry.hash, entry.key, granted={}
        )
    tournament = replace(tournament, seq=entry.seq, at=entry.at, hash=entry.hash, key=entry.key)
    if isinstance(event, events.Ruling):
        return _ruled(tournament, cast(events.AnyRuling, event))
    return _happened(tournament, event)


def _happened(tournament: Tournament, event: Event) -> Tournament:
    match event:
        case events.Configured(settings):
            return replace(tournament, settings=settings)
        case events.Entered(entrants, nonce):
            waits = tournament.plan.check_in and not tournament.rounds
            new = (
                Contestant(
                    e.player,
                    e.name,
                    e.rating,
                    e.bot,
                    "expected" if waits and not e.bot else "present",
                    link_nonce=nonce or "",
                    member=e.member or None,
                )
                for e in entrants
            )
            tournament = _arrived(tournament, tuple(each.player for each in entrants), entered=True)
            return _unpaired(replace(tournament, contestants=(*tournament.contestants, *new)))
        case events.CheckedIn(players):
            awaited = tuple(player for player in players if tournament.contestant(player).attendance == "expected")
            tournament = _arrived(tournament, awaited, entered=False)
            return _unpaired(_amended(tournament, players, attendance="present"))
        case events.Withdrew(players):
            return _unpaired(_withdrawn(tournament, players))
        case events.LinkClaimed(player, _, nonce, account, rating):
            if rating is not UNSET:
                tournament = _amended(
                    tournament if tournament.rounds else _unpaired(tournament), (player,), rating=rating
                )
            return _amended(tournament, (player,), claimed=True, claim_nonce=nonce or "", account=account or None)
        case events.ByeGranted(player, number, half_points):
            return _regranted(tournament, number, {**tournament.granted, (number, player): half_points})
        case events.ByeCancelled(player, number):
            return _regranted(
                tournament, number, {k: v for k, v in tournament.granted.items() if k != (number, player)}
            )
        case events.PairingAsked():
            return replace(_unpaired(tournament), asked=event)
        case events.Paired(pairing=pairing):
            return replace(tournament, offer=Offer(tournament.seq, pairing))
        case events.Swapped(players=(one, other)) if tournament.offer:
            pairing, swaps = _swapped(tournament.offer.pairing, one, other), (*tournament.offer.swaps, (one, other))
            undone = tuple(swap for swap in tournament.undone if set(swap) != {one, other})
            return replace(tournament, offer=Offer(tournament.seq, pairing, swaps), undone=undone)
        case events.RoundStarted() if tournament.offer:
            return _started(tournament, event, tournament.offer.pairing)
        case events.ResultRecorded(table=table):
            result = Result(event.totals, event.places, event.absent)
            ended = replace(tournament.fixture(table), result=result, recorded=event, paused=False, orders=())
            return _with(tournament, [ended])
        case events.TableReopened(table=table, new_table=new_table):
            fixture = tournament.fixture(table)
            moved = replace(fixture, table=new_table, orders=carried_over(fixture), annulled=(*fixture.annulled, table))
            if not tournament.plan.opens_at_once:  # its players must arrive again
                visits = (replace(each, until=min(each.until, tournament.at)) for each in fixture.scorecard.visits)
                moved = replace(moved, online=False, scorecard=replace(fixture.scorecard, visits=tuple(visits)))
            if event.author:
                given_up = GivenUp(tournament.seq, tournament.at, fixture, event.author, event.reason or "")
                tournament = replace(tournament, given_up=(*tournament.given_up, given_up))
            return replace(_with(tournament, [moved]), seating=tournament.seq)
        case events.AtTable():
            return _at_table(tournament, event)
        case events.DeadlineMoved(number, until, author):
            tournament, was = _signed(tournament, author), tournament.rounds[-1].deadline or 0
            move = DeadlineMove(tournament.seq, tournament.at, number, was, until, tournament.authors.index(author))
            return _latest_round(replace(tournament, deadline_moves=(*tournament.deadline_moves, move)), deadline=until)
        case events.RoundEnded():
            return _latest_round(tournament, ended_at=tournament.at)
        case events.Closed():
            return replace(tournament, closed=event, seating=tournament.seq)
    raise ValueError(f"{event.name()} cannot happen now")


def _at_table(tournament: Tournament, event: events.AtTable) -> Tournament:
    if isinstance(event, events.ResultEntered):
        tournament = _signed(tournament, event.author)
    tournament = _with(tournament, [fixture_after(tournament, event)])
    if isinstance(event, events.TableOpened):
        return replace(tournament, seating=tournament.seq)
    # A result that is replaced once its round has ended changes who should meet whom.
    return tournament if tournament.playing else _unpaired(tournament)


def _signed(tournament: Tournament, author: str) -> Tournament:
    return replace(tournament, authors=tuple(dict.fromkeys((*tournament.authors, author))))


def _ruled(tournament: Tournament, ruling: events.AnyRuling) -> Tournament:
    named: str | None = getattr(ruling, "table", None)
    penalty = tournament.contestant(ruling.player).penalty if isinstance(ruling, events.Penalised) else 0
    at_table = tournament.fixture(named) if named else None
    ruled = Ruled(tournament.seq, tournament.at, ruling, at_table, len(tournament.rounds), length(tournament), penalty)
    tournament = replace(tournament, rulings=(*tournament.rulings, ruled))
    tournament = _with(tournament, [ordered(tournament, fixture, ruling) for fixture in reached(tournament, ruling)])
    match ruling:
        case events.PauseOrdered(table=None) | events.ResumeOrdered(table=None):
            return replace(tournament, paused=isinstance(ruling, events.PauseOrdered))
        case events.Penalised(player=player):
            return _reranked(_amended(tournament, (player,), penalty=penalty + ruling.half_points))
        case events.Disqualified(player=player):
            return _unpaired(_amended(tournament, (player,), attendance="disqualified"))
        case events.Reinstated(player=player):
            return _unpaired(_amended(tournament, (player,), attendance="present"))
        case events.ResultCorrected(table=table):
            return _reranked(_with(tournament, [corrected(tournament.fixture(table), ruling)]))
        case events.TimeCalled():
            return _latest_round(tournament, time_called=True)
        case events.LinkReissued(player=player):
            generation = tournament.contestant(player).generation + 1
            tournament = _amended(
                tournament, (player,), generation=generation, claimed=False, link_nonce=ruling.nonce or "", account=None
            )
            return replace(tournament, seating=tournament.seq)
        case events.CutShort():
            return replace(_unpaired(tournament), cut_short=True, asked=None)
    return tournament


def _started(tournament: Tournament, event: events.RoundStarted, pairing: events.Pairing) -> Tournament:
    number, plan = event.round, tournament.plan
    round_ = Round(
        number=number,
        format="knockout" if pairing.bracket else tournament.plan.format,
        fixtures=tuple(
            Fixture(number, n, each.table, each.players, online=plan.opens_at_once)
            for n, each in enumerate(event.tables, 1)
        ),
        pairing=pairing,
        granted=requested_byes(tournament),
        departed=frozenset(c.player for c in tournament.contestants if c.attendance in ("withdrawn", "disqualified")),
        started_at=tournament.at,
        deadline=tournament.at + plan.deadline.days * DAY * 1000 if plan.deadline else None,
    )
    granted = {key: half for key, half in tournament.granted.items() if key[0] > number}
    rounds = (*tournament.rounds, round_)
    return replace(_unpaired(tournament), rounds=rounds, granted=granted, asked=None, seating=tournament.seq, undone=())


def _swapped(pairing: events.Pairing, one: int, other: int) -> events.Pairing:
    def swap(players: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(other if player == one else one if player == other else player for player in players)

    return events.Pairing(tuple(map(swap, pairing.tables)), *map(swap, (pairing.byes, pairing.draw, pairing.bracket)))


def _unpaired(tournament: Tournament) -> Tournament:
    undone = tuple(dict.fromkeys((*tournament.undone, *(tournament.offer.swaps if tournament.offer else ()))))
    return replace(tournament, offer=None, basis=tournament.seq, undone=undone)


def _arrived(tournament: Tournament, players: tuple[int, ...], entered: bool) -> Tournament:
    if not players or not tournament.rounds:
        return tournament
    arrival = LateArrival(tournament.seq, tournament.at, len(tournament.rounds), players, entered)
    return replace(tournament, late=(*tournament.late, arrival))


def _reranked(tournament: Tournament) -> Tournament:
    """A round that is paired stays so, unless it is a knockout's: who plays in that depends on the results."""
    return tournament if tournament.offer and not tournament.offer.pairing.bracket else _unpaired(tournament)


def _regranted(tournament: Tournament, number: int, granted: dict[tuple[int, int], int]) -> Tournament:
    tournament = replace(tournament, granted=granted)
    return _unpaired(tournament) if number == len(tournament.rounds) + 1 else tournament


def _withdrawn(tournament: Tournament, players: Iterable[int]) -> Tournament:
    leaving = set(players)
    contestants = (
        replace(each, attendance="withdrawn", withdrawals=each.withdrawals + 1) if each.player in leaving else each
        for each in tournament.contestants
    )
    return replace(tournament, contestants=tuple(contestants))


def _amended(tournament: Tournament, players: Iterable[int], **changes: Any) -> Tournament:
    contestants = list(tournament.contestants)
    for player in players:
        contestants[player - 1] = replace(contestants[player - 1], **changes)
    return replace(tournament, contestants=tuple(contestants))


def _latest_round(tournament: Tournament, **changes: Any) -> Tournament:
    return replace(tournament, rounds=(*tournament.rounds[:-1], replace(tournament.rounds[-1], **changes)))


def _with(tournament: Tournament, changed: list[Fixture]) -> Tournament:
    """These fixtures, all of one round, in place of those with their numbers."""
    if not changed:
        return tournament
    rounds, index = list(tournament.rounds), changed[0].round - 1
    fixtures = list(rounds[index].fixtures)
    for fixture in changed:
        fixtures[fixture.number - 1] = fixture
    rounds[index] = replace(rounds[index], fixtures=tuple(fixtures))
    return replace(tournament, rounds=tuple(rounds))
