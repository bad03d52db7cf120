"""Whether a ruling comes in time for its tables. That depends on their states, which the tournament's does not hold."""

from collections.abc import Mapping

from meldhall.stream.command import Command
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Forfeited, HandVoided, LastHandCalled, Ordered, TimeAdded
from meldhall.table.state import Table
from meldhall.tournament.commands import RecordEvent, Reopen
from meldhall.tournament.events import TimeGranted, VoidOrdered
from meldhall.tournament.state import Tournament
from meldhall.tournament.table_rulings import reached


class RulingWithTables(Command, frozen=True, tag="weigh"):
    """A ruling, with those of the round's unfinished tables that can be replayed. It never travels on the bus."""

    ruling: TimeGranted | VoidOrdered | Reopen
    tables: Mapping[str, History]


def ruling_to_check(command: Command) -> TimeGranted | VoidOrdered | Reopen | None:
    """The command's ruling, if the tables must be read before it is decided."""
    if isinstance(command, Reopen):
        return command
    event = command.event if isinstance(command, RecordEvent) else None
    return event if isinstance(event, TimeGranted | VoidOrdered) else None


def require_timely(tournament: Tournament, command: RulingWithTables) -> None:
    """A void is taken only for the hand in play, so none can lie in wait for a later one."""
    assert not isinstance(command.ruling, Reopen)
    histories = (command.tables.get(fixture.table) for fixture in reached(tournament, command.ruling))
    tables: list[Table | None] = [history.state if history else None for history in histories]  # None: not open yet
    match command.ruling:
        case VoidOrdered(hand=hand) if not any(table and _is_in_play(hand, table) for table in tables):
            raise Refusal("no_hand", f"Hand {hand} is not in play at that table")
        case TimeGranted() if not any(not table or _takes_time(table) for table in tables):
            raise Refusal("no_clock", "This tournament has no clock, so time can be added only before the first deal")


def has_lapsed(order: Ordered, table: Table) -> bool:
    """Whether the table has gone past the point at which it could take the order."""
    match order:
        case HandVoided(hand=hand):
            return not _is_in_play(hand, table)
        case TimeAdded():
            return not _takes_time(table)
        case Forfeited(seat=seat):
            return table.match.has_left(seat)
    return False


def must_wait(order: Ordered, table: Table, tournament: Tournament) -> bool:
    """A call of time is held until the first deal. Before it, the match would end and the unseated be absent."""
    if not isinstance(order, LastHandCalled) or table.status != "seating":
        return False
    return not any(each.seq == order.cites and getattr(each.ruling, "at_once", False) for each in tournament.rulings)


def _is_in_play(hand: int | None, table: Table) -> bool:
    return hand == table.match.hands and table.stage in ("move", "reshuffle")


def _takes_time(table: Table) -> bool:
    return bool(table.opened.clock) or not table.match.hands
