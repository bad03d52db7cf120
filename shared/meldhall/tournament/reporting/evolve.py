"""How an event changes a match whose table has not been opened."""

from msgspec.structs import replace

from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture, Result
from meldhall.tournament.reporting.outcomes import outcome_of
from meldhall.tournament.scorecard import Reported, Scorecard, Settled, Visit
from meldhall.tournament.state import Tournament


def fixture_after(tournament: Tournament, event: events.AtTable) -> Fixture:
    """When the event is the tournament's latest entry, and its author is among the tournament's."""
    fixture = tournament.fixture(event.table)
    card = fixture.scorecard
    match event:
        case events.TableOpened():
            return replace(fixture, online=True)
        case events.Arrived(player=player, until=until):
            card = _staying(card, player, tournament.at, until)
        case events.SteppedAway(player=player):
            card = replace(_staying(card, player, tournament.at, tournament.at), writers=(*card.writers, player))
        case events.HandNoted(hand=hand, points=points):
            hands = (*card.hands[: hand - 1], *([] if points is None else [points]), *card.hands[hand:])
            card = replace(card, hands=hands, writers=(*card.writers, event.player))
        case events.ResultReported(player=player):
            report = Reported(tournament.seq, tournament.at, player, outcome_of(event), bool(event.record))
            disputers = tuple(each for each in card.disputers if each != player)
            card = replace(card, reports=(*card.reports, report), disputers=disputers)
        case events.ResultDisputed(player=player):
            card = replace(card, disputers=(*card.disputers, player))
        case events.StatedResult():
            settled = _settled(tournament, card, event)
            result = Result(
                event.totals,
                event.places,
                event.absent,
                source="record" if settled.record else "reported",
                unplayed=isinstance(event, events.ResultDecided),
            )
            card = replace(card, settled=(*card.settled, settled))
            fixture = replace(fixture, result=result, paused=False)
    return replace(fixture, scorecard=card)


def _staying(card: Scorecard, player: int, now: int, until: int) -> Scorecard:
    last = card.last_visit(player)
    if last and now < last.until:
        visits = tuple(replace(each, until=until) if each is last else each for each in card.visits)
    else:
        visits = (*card.visits, Visit(player, now, until))
    return replace(card, visits=visits)


def _settled(tournament: Tournament, card: Scorecard, event: events.StatedResult) -> Settled:
    seq, at, outcome = tournament.seq, tournament.at, outcome_of(event)
    record = seq if event.record else None
    match event:
        case events.ResultConfirmed():
            report = next(each for each in card.reports if each.seq == event.report)
            record = record or (report.seq if report.has_record else None)
            return Settled(seq, at, "confirmed", outcome, report, event.player, record=record)
        case events.ResultEntered():
            return Settled(seq, at, "entered", outcome, author=tournament.authors.index(event.author), record=record)
        case events.ResultDecided():
            return Settled(seq, at, event.cause, outcome)
    raise ValueError(f"{event.name()} gives no result")
