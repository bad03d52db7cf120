"""The house: plays its bots' seats from what those seats may know, by ordinary move commands."""

from random import Random

from meldhall.bots import strategy, turn_of
from meldhall.stream.command import Command, Decision, Moment
from meldhall.table.commands import MakeMove, move_order
from meldhall.table.owed import is_due
from meldhall.table.state import Table


class WithoutEngine(Command, frozen=True):
    """A wake while the gin engine is not loaded: `master` `waits` for a later one, or plays as `strong`. On no bus."""

    waits: bool = False


def decide(salt: str, table: Table | None, command: Command, moment: Moment) -> Decision:
    """Woken twice, a bot makes the same choice, which is one command. `salt` keeps players from predicting it."""
    if table is None or not is_due(table, "house", moment.now):
        return Decision()
    seat = table.awaited[0]
    bot = table.opened.seats[seat].bot or ""
    if bot == "master" and isinstance(command, WithoutEngine):
        if command.waits:
            return Decision()
        bot = "strong"
    move = strategy(bot)(turn_of(table.match, seat, table.plays, Random(f"{salt}:{table.id}:{table.seq}")))
    command = MakeMove(seat, table.seq, move, table.seat_states[seat].generation)
    return Decision(orders=(move_order(table.id, command),))
