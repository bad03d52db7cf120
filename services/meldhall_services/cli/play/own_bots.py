"""Bots of one's own in a simulation."""

from random import Random

from meldhall.bots import Strategy, turn_of
from meldhall.log.shuffle import seat_commitment
from meldhall.stream.command import Command, command_id, order
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import MakeMove, Reveal, Sit, move_order
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall_services.cli.terminal.output import warn
from meldhall_services.runtime.wiring import Node


class OwnBots:
    """The seats of bots that are not the house's. They sit, reveal and move as any client does.

    An illegal move stops a simulation of matches. In a tournament, which has others to play, it resigns the seat.
    """

    def __init__(self, node: Node, table: str, strategies: dict[int, Strategy]) -> None:
        self._backend = node.backend
        self._table = table
        self._strategies = strategies
        self._random = Random(node.keys.derive(f"guests of {table}"))
        self._entropies = {seat: self._random.randbytes(32).hex() for seat in strategies}
        self._answered = 0

    async def look(self, history: History) -> None:
        table = history.of(TABLE)
        seat = next((seat for seat in table.awaited if seat in self._strategies), None)
        if seat is None or table.seq < self._answered:
            return
        if table.stage == "move":
            self._answered = await self._move(table, seat)
            return
        entropy = self._entropies[seat]
        command: Command = Reveal(seat, entropy)
        if table.stage == "sit":
            command = Sit(seat, seat_commitment(table.id, seat, entropy))
        self._answered = await self._backend.caller.ask(order(table.id, command, command_id(table.id, command)))

    async def _move(self, table: Table, seat: int) -> int:
        move = str(self._strategies[seat](turn_of(table.match, seat, table.plays, self._random)))
        try:
            return await self._backend.caller.ask(move_order(table.id, MakeMove(seat, table.seq, move)))
        except Refusal as refusal:
            name = table.opened.seats[seat].name
            why = f"{name} played {move[:80]!r}, which was refused: {refusal}"
            if not table.opened.tournament:
                raise Refusal(refusal.code, why) from None
        warn(f"{why}. It forfeits its match at {table.id}")
        return await self._backend.caller.ask(move_order(table.id, MakeMove(seat, table.seq, "resign")))
