"""What a director's command would change and upset, found by applying its entries to a copy of the tournament."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Raw, Struct

from meldhall.log.entry import Entry
from meldhall.stream.event import Event
from meldhall.table.state import Table
from meldhall.tournament import events, schedule
from meldhall.tournament.command_events import entries_for, own_pauses
from meldhall.tournament.evolve import evolve
from meldhall.tournament.preconditions import require_fitting, require_open, require_startable
from meldhall.tournament.standings import leaders, scores
from meldhall.tournament.state import Swaps, Tournament
from meldhall.tournament.table_rulings import reached
from meldhall.tournament.views.advancement import finalists_of, outs
from meldhall.tournament.views.rounds import round_view
from meldhall.tournament.views.rulings import changes, oddities
from meldhall.tournament.views.words import listed, names

Code = Literal[
    "pairing", "swaps", "not_paired", "bracket", "cut", "first_place", "result", "played_on", "match", "paused",
    "not_seated", "not_checked_in", "no_link", "rematch", "second_bye", "entries_close",
]  # fmt: skip


class Upset(Struct, frozen=True, gc=False):
    """Something that the director may not expect. With `ask`, they should confirm before the command is sent."""

    code: Code
    text: str
    ask: bool = False


class Preview(Struct, frozen=True, gc=False):
    """As the tournament stands at `seq`. `changes` are those of a ruling, from what to what."""

    seq: int
    changes: tuple[str, ...] = ()
    upsets: tuple[Upset, ...] = ()


def preview(before: Tournament, event: Event, tables: Mapping[str, Table]) -> Preview:
    """`tables` has those of the round that are open. Only a call of time needs them."""
    require_fitting(before, event)
    after = _after(before, entries_for(before, event) if isinstance(event, events.Ruling) else [event])
    upsets = [*_of_pairing(before, after, event), *_of_places(before, after, event)]
    if isinstance(event, events.CheckedIn | events.Reinstated):
        upsets += _of_return(after, event.players if isinstance(event, events.CheckedIn) else (event.player,))
    if isinstance(event, events.Withdrew | events.Disqualified):
        upsets += _of_leaving(before, event.players if isinstance(event, events.Withdrew) else (event.player,))
    if not isinstance(event, events.Ruling):
        return Preview(before.seq, (), tuple(upsets))
    ruled = after.rulings[len(before.rulings)]
    odd = list(oddities(after, ruled))
    upsets = [*(Upset("result", text, True) for text in odd), *_of_ruling(before, event, tables), *upsets]
    return Preview(before.seq, tuple(text for text in changes(after, ruled) if text not in odd), tuple(upsets))


def preview_start(tournament: Tournament, number: int) -> Preview:
    if number <= len(tournament.rounds):
        return Preview(tournament.seq)
    require_open(tournament)
    require_startable(tournament, number)
    return Preview(tournament.seq, (), (*_of_field(tournament, number), *_of_offer(tournament, number)))


def _after(tournament: Tournament, written: Iterable[Event]) -> Tournament:
    for event in written:
        entry = Entry(tournament.id, tournament.seq + 1, tournament.at, event.by, event.name(), event.v, Raw(), "")
        tournament = evolve(tournament, event, entry, None)
    return tournament


def _swap_words(tournament: Tournament, swaps: Swaps) -> str:
    pairs = listed(f"{tournament.name(one)} with {tournament.name(other)}" for one, other in swaps)
    return f"swap{'s' * (len(swaps) > 1)} of {pairs}"


def _of_pairing(before: Tournament, after: Tournament, event: Event) -> Iterator[Upset]:
    if not before.offer or after.offer or after.cut_short:
        return
    afresh = f"Round {len(before.rounds) + 1} will be paired afresh"
    if before.offer.swaps:
        yield Upset("swaps", f"{afresh}, which undoes the {_swap_words(before, before.offer.swaps)}", True)
    elif not isinstance(event, events.PairingAsked):
        yield Upset("pairing", f"{afresh}, so the tables that players have been shown may change")


def _of_places(before: Tournament, after: Tournament, event: Event) -> Iterator[Upset]:
    if not before.rounds:
        return
    was, now = finalists_of(before), finalists_of(after)
    if now and (gained := [player for player in now if player not in was]):
        lost = [player for player in was if player not in now]
        instead = f" in place of {names(before, lost)}" * bool(lost)
        yield Upset("cut", f"{names(after, gained)} will make the cut{instead}", True)
    if not schedule.next_format(after) and not after.playing and isinstance(event, events.Ruling):
        was, now = leaders(before), leaders(after)
        if isinstance(event, events.CutShort):
            yield Upset("first_place", f"First place goes to {names(after, now)}, by the standings as they are", True)
        elif was != now:
            yield Upset("first_place", f"First place goes from {names(before, was)} to {names(after, now)}", True)
    if before.plan.cut and before.knockout_rounds and scores(before) != scores(after):
        yield Upset("played_on", "The knockout has started, so who made the cut and their seeds stay as they are", True)


def _of_return(after: Tournament, players: Iterable[int]) -> Iterator[Upset]:
    out = outs(after)
    if unpaired := [player for player in players if player in out]:
        yield Upset("not_paired", f"{names(after, unpaired)} will not be paired. {out[unpaired[0]].text}", True)
    elif after.rounds and not schedule.next_format(after):
        yield Upset("not_paired", "No round is left to be paired in")


def _of_leaving(before: Tournament, players: Iterable[int]) -> Iterator[Upset]:
    if not before.knockout_rounds or not schedule.next_format(before):
        return
    out = outs(before)
    if still_in := [player for player in players if player not in out and not before.unfinished_of(player)]:
        text = f"Whoever was to meet {names(before, still_in)} gets a bye: nobody who is out takes the place"
        yield Upset("bracket", text, True)


def _of_ruling(before: Tournament, ruling: events.Ruling, tables: Mapping[str, Table]) -> Iterator[Upset]:
    match ruling:
        case events.ResumeOrdered(table=None) if before.paused and (kept := own_pauses(before)):
            which = listed(f"table {fixture.number} ({reason})" for fixture, reason in kept)
            yield Upset("paused", f"A table's own pause stays until that table is resumed: {which}")
        case events.Disqualified(player=player) if fixture := before.unfinished_of(player):
            yield Upset("match", f"{before.name(player)} forfeits the match in play at table {fixture.number}", True)
        case events.ForfeitOrdered(player=player) if before.rounds[-1].format == "knockout":
            yield Upset("bracket", f"{before.name(player)} is knocked out", True)
        case events.ResultCorrected(table=table) if (number := before.fixture(table).round) < len(before.main_rounds):
            if before.plan.format == "swiss":
                yield Upset("played_on", f"Round {number + 1} has started, so its pairing stays as it is")
        case events.TimeCalled():
            awaited = [
                player
                for fixture in reached(before, ruling)
                if fixture.online
                for seat, player in enumerate(fixture.players)
                if not before.contestant(player).bot
                and (fixture.table not in tables or seat in tables[fixture.table].absent)
            ]
            if awaited and ruling.at_once:
                yield Upset("not_seated", f"Not seated yet, and so recorded as absent: {names(before, awaited)}", True)
            elif awaited:
                wait = "Their time to sit runs on, and a table at which they sit plays one hand"
                yield Upset("not_seated", f"Not seated yet: {names(before, awaited)}. {wait}")


def _of_field(tournament: Tournament, number: int) -> Iterator[Upset]:
    out, drawing = outs(tournament), number == 1 and tournament.plan.format != "swiss"
    still_in = [each for each in tournament.contestants if each.player not in out]
    if expected := [each.player for each in still_in if each.attendance == "expected"]:
        left = "left out of the draw for the whole tournament" if drawing else "not paired"
        who = listed(map(tournament.name, expected), last=", ")
        yield Upset("not_checked_in", f"Not checked in, and so {left}: {who}", drawing)
    seatable = schedule.available(tournament)
    unlinked = [each.player for each in still_in if each.player in seatable and not each.claimed and not each.bot]
    if unlinked and tournament.plan.play != "cards":
        have = "have" if len(unlinked) > 1 else "has"
        yield Upset("no_link", f"{names(tournament, unlinked)} {have} not opened their link")
    if drawing and tournament.settings.joining:
        yield Upset("entries_close", "Nobody can join once this round has started")


def _of_offer(tournament: Tournament, number: int) -> Iterator[Upset]:
    if tournament.undone:
        yield Upset("swaps", f"Pairing afresh has undone the {_swap_words(tournament, tournament.undone)}")
    if not tournament.offer:
        return
    offered = round_view(tournament, number)
    if rematches := [str(table.number) for table in offered.tables if table.rematches]:
        yield Upset("rematch", f"There is a rematch at table {listed(rematches)}")
    if again := [bye.player for bye in offered.byes if bye.again and offered.format == "swiss"]:
        yield Upset("second_bye", f"{names(tournament, again)} has had a bye before")
