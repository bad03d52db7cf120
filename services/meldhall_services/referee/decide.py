"""The referee: judges moves, keeps the clocks and applies rulings."""

from meldhall.commands import Command, Decision, Moment
from meldhall.event import Event
from meldhall.history import unknown
from meldhall.refusal import Refusal
from meldhall.rules.moves import Resign
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Play
from meldhall.table.commands import MakeMove, Rule
from meldhall.table.events import Abandoned, ClockRestarted, NoShow, TimedOut
from meldhall.table.kind import TABLE
from meldhall.table.owed import deadline, is_due, no_shows, restart
from meldhall.table.rulings import forced_play, require_fitting, require_settled
from meldhall.table.state import Table

COMMANDS = (MakeMove, Rule)


def decide(table: Table | None, command: Command, moment: Moment) -> Decision:
    if table is None:
        raise unknown(TABLE)
    if isinstance(command, MakeMove):
        return Decision((*restart(table, moment), _judge(table, command)))
    if isinstance(command, Rule):
        require_fitting(table, command.ruling)
        return Decision((*restart(table, moment), command.ruling))
    if not is_due(table, "referee", moment.now):
        return Decision(restart(table, moment))
    return Decision(restart(table, moment) or (_step_in(table, moment),))


def _judge(table: Table, command: MakeMove) -> Play:
    table.require_holder(command.seat, command.generation)
    move = parse_move(command.move)
    if not table.moved <= command.after <= table.seq:
        raise Refusal("stale", "The table has moved on since the view that this move answers")
    require_settled(table)
    if table.paused and not isinstance(move, Resign):
        raise Refusal("paused", "The table is paused")
    return table.match.judge(command.seat, move)


def _step_in(table: Table, moment: Moment) -> Event:
    """What the referee does unasked when something is due."""
    if table.timed_out:
        return forced_play(table)
    if absent := no_shows(table):
        return NoShow(seats=absent, author="referee", reason="Did not sit in time")
    if deadline(table) is not None:
        return TimedOut(table.awaited[0])
    idle = table.opened.waits.idle
    if moment.now < moment.outage_end + idle * 1000:
        return ClockRestarted(moment.outage_end)
    return Abandoned(author="referee", reason=f"Nobody acted for {idle:,} seconds")
