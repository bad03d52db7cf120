"""The referee: judges moves, keeps the clocks and applies rulings."""

from msgspec.structs import replace

from meldhall.rules.moves import Move, Resign
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Play, Seat
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Event
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import Cancel, MakeMove, Reinvite, Rule, SignedMove, TakeOver
from meldhall.table.events import Abandoned, Annulled, ClockRestarted, LinkReplaced, NoShow, Ordered, TimedOut
from meldhall.table.owed import deadline, is_due, is_short, no_shows, restart
from meldhall.table.rulings import forced_play, may_cancel, require_fitting, require_settled
from meldhall.table.signing import require_fresh, require_own, to_store
from meldhall.table.state import Table

COMMANDS = (MakeMove, SignedMove, Rule, Cancel, Reinvite, TakeOver)
MOST_REPLACEMENTS = 20  # of one seat's invitation


def decide(table: Table | None, command: Command, moment: Moment) -> Decision:
    if table is None:
        raise unknown("table")
    if isinstance(command, MakeMove):
        return Decision((*restart(table, moment), _judge(table, command)))
    if isinstance(command, Rule | Cancel | Reinvite | TakeOver):
        ruling = _ruling(table, command)
        require_fitting(table, ruling)
        return Decision((*restart(table, moment), ruling))
    if not is_due(table, "referee", moment.now):
        return Decision(restart(table, moment))
    return Decision(restart(table, moment) or (_step_in(table, moment),))


def _judge(table: Table, command: MakeMove) -> Play:
    table.require_holder(command.seat, command.generation)
    move = parse_move(command.move)
    signing = table.seat_states[command.seat].signing
    signed, rekey = to_store(signing, command) if isinstance(command, SignedMove) else (None, None)
    if signed or signing.key:
        require_own(table, command.seat, signing, move, signed, rekey, table.earlier)
    require_fresh(table, command.after, move)
    play = judge_move(table, command.seat, move)
    return replace(play, signed_move=signed, rekey=rekey) if signed or rekey else play


def judge_move(table: Table, seat: Seat, move: Move) -> Play:
    """The play that a move makes at the table as it stands. The verifier asks this of each play."""
    if table.match.stage != "move":
        require_settled(table)
    require_unpaused(table, move)
    return table.match.judge(seat, move)


def require_unpaused(table: Table, move: Move) -> None:
    if table.paused_at is not None and type(move) is not Resign:
        raise Refusal("paused", "The table is paused")


def _ruling(table: Table, command: Rule | Cancel | Reinvite | TakeOver) -> Ordered:
    match command:
        case Rule(ruling):
            return ruling
        case Cancel():
            table.require_unfinished()
            if not may_cancel(table):
                raise Refusal("too_late", "Play has begun, so the table cannot be cancelled; a player may resign")
            return Annulled(author="host", reason="The table was cancelled")
        case Reinvite(seat, nonce):
            _require_invitable(table, seat)
            generation, reason = table.seat_states[seat].generation + 1, "A new invitation was made"
            return LinkReplaced(author="host", reason=reason, seat=seat, generation=generation, nonce=nonce)
        case TakeOver(seat, generation, nonce):
            if generation != table.seat_states[seat].invitation.generation:
                table.require_holder(seat, generation)
            generation, reason = table.seat_states[seat].generation + 1, "The new invitation was used"
            return LinkReplaced(author="host", reason=reason, seat=seat, generation=generation, nonce=nonce, taken=True)


def _require_invitable(table: Table, seat: int) -> None:
    table.require_seat(seat)
    if table.opened.seats[seat].bot:
        raise Refusal("house_bot", "A house bot plays that seat, so it has no invitation")
    made = sum(isinstance(each, LinkReplaced) and each.seat == seat and not each.taken for each in table.rulings)
    if made >= MOST_REPLACEMENTS:
        raise Refusal("replaced_too_often", f"A seat's invitation can be replaced {MOST_REPLACEMENTS} times")


def _step_in(table: Table, moment: Moment) -> Event:
    """What the referee does unasked when something is due."""
    if table.timed_out:
        return forced_play(table)
    if absent := no_shows(table):
        return NoShow(seats=absent, author="referee", reason="Did not sit in time")
    if is_short(table):
        return Annulled(author="referee", reason="Not everybody came")
    if deadline(table) is not None:
        return TimedOut(table.awaited[0])
    idle = table.opened.waits.idle
    if moment.now < moment.outage_end + idle * 1000:
        return ClockRestarted(moment.outage_end)
    return Abandoned(author="referee", reason=f"Nobody acted for {idle:,} seconds")
