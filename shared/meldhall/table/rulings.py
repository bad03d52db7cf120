"""When a ruling makes sense at a table, and what the referee plays for a seat whose time is up."""

from meldhall.rules.moves import Resign
from meldhall.rules.plays import Play
from meldhall.stream.command import NOT_YET
from meldhall.stream.refusal import Refusal
from meldhall.table import events
from meldhall.table.rated import is_rated
from meldhall.table.state import Table

STRIKES = 3  # timed-out turns in a row that resign a seat


def require_settled(table: Table) -> None:
    """Nothing comes between a move and the reshuffle or score that it calls for, as in a game record."""
    table.require_unfinished()
    if table.stage in ("reshuffle", "score"):
        raise Refusal(NOT_YET, "The table is being reshuffled or scored")


def require_fitting(table: Table, ruling: events.Ruling) -> None:
    require_settled(table)
    if ruling.seat is not None:
        table.require_seat(ruling.seat)
    match ruling:
        case events.Paused() if table.paused:
            raise Refusal("already_paused", "The table is paused already")
        case events.Resumed() if not table.paused:
            raise Refusal("not_paused", "The table is not paused")
        case events.TimeAdded() if not table.opened.clock and table.status != "seating":
            raise Refusal("no_clock", "The table has no clock")
        case events.HandVoided() if table.stage != "move":
            raise Refusal("no_hand", "No hand is in play")
        case events.HandVoided(hand=hand) if hand not in (None, table.match.hands):
            raise Refusal("no_hand", f"Hand {hand} is not in play")
        case events.Forfeited(seat=seat) if table.match.has_left(seat):
            raise Refusal("has_left", "That player has left the match already")
        case events.LinkReplaced(seat=seat, generation=generation) if generation <= table.seat_states[seat].generation:
            raise Refusal("already_replaced", "That link has been replaced already")
        case events.LinkReplaced(nonce=str()) if table.opened.tournament:
            raise Refusal("no_host", "A tournament's table has no host and no invitations")
        case events.LinkReplaced(seat=seat, taken=True) if not table.seat_states[seat].vacated:
            raise Refusal("seat_taken", "This seat has been taken already")
        case events.LinkReplaced(nonce=str(), taken=taken) if not taken and table.status != "seating":
            raise Refusal("too_late", "The cards have been dealt, so the seat cannot be given to anyone else")


def may_cancel(table: Table) -> bool:
    """Until every person has moved. The deal follows the last seat at once, too soon to see who has taken it.

    A rated match cannot be cancelled once it is dealt, or its host would play only the good hands.
    """
    if table.stage in ("over", "ended") or table.scored or (table.match.hands and is_rated(table)):
        return False
    people = {seat for seat, player in enumerate(table.opened.seats) if not player.bot}
    return not table.match.hands or bool(people - {play.seat for play in table.plays})


def forced_play(table: Table) -> Play:
    """The next play of a turn that has timed out."""
    seat = table.awaited[0]
    return table.match.judge(seat, Resign() if table.seat_states[seat].strikes >= STRIKES else table.match.least_move())
