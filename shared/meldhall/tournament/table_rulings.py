"""What a tournament's ruling asks of its tables: which of them it reaches, and the referee's event at each."""

from typing import TypedDict

from msgspec.structs import replace

from meldhall.table import events as at_table
from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Tournament


class _Grounds(TypedDict):
    author: str
    reason: str
    cites: int


def reached(tournament: Tournament, ruling: events.AnyRuling) -> list[Fixture]:
    """The matches in play that the ruling changes."""

    def where(table: str | None, player: int | None = None) -> list[Fixture]:
        return [f for f in tournament.unfinished if table in (None, f.table) and player in (None, *f.players)]

    match ruling:
        case events.PauseOrdered():
            return [fixture for fixture in where(ruling.table) if not fixture.paused]
        case events.ResumeOrdered():
            return [fixture for fixture in where(ruling.table) if fixture.paused]
        case events.TimeGranted():
            return [fixture for fixture in where(ruling.table, ruling.player) if fixture.online]
        case events.ForfeitOrdered():
            return where(ruling.table, ruling.player)
        case events.VoidOrdered():
            return where(ruling.table)
        case events.Disqualified():
            return where(None, ruling.player)
        case events.LinkReissued():
            return [fixture for fixture in where(None, ruling.player) if fixture.online]
        case events.TimeCalled():
            return [f for f in where(None) if not is_called(f) and (f.online or not ruling.at_once)]
    return []


def is_called(fixture: Fixture) -> bool:
    """Whether a call of time holds for its table. One that was opened anew since has had none."""
    return any(isinstance(order, at_table.LastHandCalled) for order in fixture.orders)


def ordered(tournament: Tournament, fixture: Fixture, ruling: events.AnyRuling) -> Fixture:
    """The fixture with the order for its table, when the ruling is the tournament's latest entry."""
    order = _order(tournament, fixture, ruling)
    paused = isinstance(order, at_table.Paused) or (fixture.paused and not isinstance(order, at_table.Resumed))
    return replace(fixture, paused=paused, orders=(*fixture.orders, order))


def carried_over(fixture: Fixture) -> tuple[at_table.Ordered, ...]:
    """The orders that still hold when a match starts again at a new table: forfeits, and a pause not yet lifted."""
    pauses = [order for order in fixture.orders if isinstance(order, at_table.Paused)]
    forfeits = [order for order in fixture.orders if isinstance(order, at_table.Forfeited)]
    return (*forfeits, *(pauses[-1:] if fixture.paused else ()))


def _order(tournament: Tournament, fixture: Fixture, ruling: events.AnyRuling) -> at_table.Ordered:
    grounds = _Grounds(author=ruling.author, reason=ruling.reason, cites=tournament.seq)
    seat_of = fixture.players.index
    match ruling:
        case events.PauseOrdered():
            return at_table.Paused(**grounds)
        case events.ResumeOrdered():
            return at_table.Resumed(**grounds)
        case events.TimeGranted(player=player):
            return at_table.TimeAdded(seconds=ruling.seconds, seat=seat_of(player) if player else None, **grounds)
        case events.VoidOrdered():
            return at_table.HandVoided(hand=ruling.hand, **grounds)
        case events.ForfeitOrdered() | events.Disqualified():
            return at_table.Forfeited(seat=seat_of(ruling.player), **grounds)
        case events.LinkReissued(player=player):
            generation = tournament.contestant(player).generation + 1
            return at_table.LinkReplaced(seat=seat_of(player), generation=generation, **grounds)
        case events.TimeCalled():
            return at_table.LastHandCalled(**grounds)
    raise ValueError(f"{ruling.name()} reaches no table")
