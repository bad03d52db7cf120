"""Who must act next at a table, and when: its clocks, its pace, and its idle time."""

from meldhall.stream.command import Moment
from meldhall.stream.stream_type import Debt
from meldhall.table.events import ClockRestarted
from meldhall.table.state import Table


def owed(table: Table) -> Debt | None:
    stage, pace = table.stage, table.opened.pace
    if stage == "move" and table.paused_at is None:
        if table.timed_out:
            return Debt("referee")
        if table.opened.seats[table.awaited[0]].bot:
            return Debt("house", table.at + pace.bot_ms if pace.bot_ms else None)
        return Debt("referee", deadline(table) or idle_deadline(table))
    if stage in ("score", "over"):
        return Debt("scoring")
    if stage == "reshuffle":
        return Debt("dealer")
    if stage == "ended" or table.paused:
        return None
    if stage == "deal":
        return Debt("dealer", table.since + pace.hand_ms if pace.hand_ms else None)
    if no_shows(table) or is_short(table):
        return Debt("referee")
    if not table.awaited:
        return Debt("dealer")
    limit = deadline(table)
    return Debt("dealer", limit) if limit else Debt("referee", idle_deadline(table))


def deadline(table: Table) -> int | None:
    """When the time to sit, to reveal or to move runs out, if one is set. It moves on by the length of a pause."""
    opened = table.opened
    if table.match.hands and not opened.clock:
        return None
    match table.stage:
        case "move" if opened.clock:
            seat = table.awaited[0]
            return (
                None
                if opened.seats[seat].bot
                else table.since + opened.clock.turn * 1000 + table.seat_states[seat].bank
            )
        case "sit" if opened.waits.sit:
            return table.since + opened.waits.sit * 1000
        case "reveal" if opened.waits.reveal:
            return table.since + opened.waits.reveal * 1000
    return None


def idle_deadline(table: Table) -> int:
    return table.at + table.opened.waits.idle * 1000


def abandons_at(table: Table) -> int | None:
    """When the table is given up if nobody acts, while it waits for a person and no other time runs."""
    awaited = table.awaited
    if not awaited or table.paused_at is not None or deadline(table) or table.opened.seats[awaited[0]].bot:
        return None
    return idle_deadline(table)


def no_shows(table: Table) -> tuple[int, ...]:
    """The seats that forfeit a tournament's match because seating has closed without them."""
    return table.absent if table.opened.tournament and table.stage == "reveal" else ()


def is_short(table: Table) -> bool:
    """Whether it must be called off, because seating has closed without somebody whom it needs."""
    return bool(table.opened.needs_all and table.stage == "reveal" and table.absent)


def restart(table: Table, moment: Moment) -> tuple[ClockRestarted, ...]:
    """The event that starts a running time afresh, if an outage fell within it."""
    if moment.outage_end <= table.since or table.paused or table.timed_out or deadline(table) is None:
        return ()
    return (ClockRestarted(moment.outage_end),)


def is_due(table: Table, role: str, now: int) -> bool:
    debt = owed(table)
    return debt is not None and debt.role == role and (debt.due is None or debt.due <= now)
