"""`meldhall simulate`: bots play whole matches through the real workers."""

import asyncio
import secrets
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from typing import Any, BinaryIO

import msgspec
from rich.progress import Progress

from meldhall.archive.export import export_log
from meldhall.bots import STRATEGIES, Strategy, turn_of
from meldhall.commands import Command, command_id, order
from meldhall.history import History
from meldhall.log.shuffle import seat_commitment
from meldhall.refusal import Refusal
from meldhall.rules import game, options_from_text, start
from meldhall.streams import ROLES, Kind
from meldhall.table.commands import MakeMove, Open, Reveal, Sit, move_order
from meldhall.table.events import Player
from meldhall.table.kind import TABLE
from meldhall.table.state import Table
from meldhall_services.cli.keys import load_keys, passing_keys
from meldhall_services.cli.settings import Installation, pairs
from meldhall_services.cli.strategies import load_strategy
from meldhall_services.cli.terminal import console, plain
from meldhall_services.cli.wiring import Node, connected
from meldhall_services.gateway.audience import Frame, Viewer
from meldhall_services.gateway.desk import Desk
from meldhall_services.gateway.tokens import Tokens

AT_ONCE = 100  # tables


@asynccontextmanager
async def stage(installation: Installation, seed: int | None) -> AsyncIterator[Node]:
    """Every worker, on the configured store and broker, or with no database URL on a store that is thrown away."""
    if installation.database_url:
        if seed is not None:
            raise Refusal("bad_setting", "--seed is refused on a configured store: its deals must not be predictable")
        keys = load_keys(installation.home)
        async with connected(installation) as (store, bus), Node(store, bus, keys, ROLES) as node:
            yield node
        return
    keys = passing_keys(seed)
    with tempfile.TemporaryDirectory(prefix="meldhall-") as home:
        async with (
            connected(Installation(Path(home))) as (store, bus),
            Node(store, bus, keys, ROLES, draw_root=keys.derive) as node,
        ):
            yield node


def new_stream(node: Node, prefix: str, number: int, seed: int | None) -> tuple[str, str]:
    """A stream's id and that of the command that starts it. With a seed they are the same in every run."""
    identity = command_id(number, secrets.token_hex(16) if seed is None else str(seed))
    return Tokens(node.keys.token_secret, node.keys.operator_token).stream_id(prefix, identity), identity


class _Ending(Viewer):
    """A viewer that sees nothing, and only waits for the end."""

    def __init__(self, kind: Kind[Any]) -> None:
        self._kind = kind

    def is_over(self, state: object) -> bool:
        return self._kind.owed(state) is None and self._kind.listing(state).ended


async def follow(desk: Desk, stream: str, look: Callable[[History], Awaitable[None]]) -> History:
    """Call `look` whenever the stream has moved on, until it has ended."""
    history = await desk.histories.current(stream)
    assert history.kind
    ending = _Ending(history.kind)

    async def on_frame(frame: Frame | None) -> None:
        if frame and (position := desk.feeds.position(stream)):
            await look(position)

    while not await desk.feeds.relay(history, ending, history.seq, on_frame):
        history = await desk.histories.current(stream)
    return await desk.histories.current(stream)


async def write_log(desk: Desk, history: History, out: BinaryIO | None) -> None:
    if out:
        async for chunk in export_log(desk.store, desk.histories, history):
            out.write(chunk)


class Guests:
    """The seats of bots that are not the house's. They sit, reveal and move as any client does."""

    def __init__(self, desk: Desk, table: str, strategies: dict[int, Strategy], random: Random) -> None:
        self._desk = desk
        self._table = table
        self._strategies = strategies
        self._entropies = {seat: random.randbytes(32).hex() for seat in strategies}
        self._random = random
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
        self._answered = await self._desk.caller.ask(order(table.id, command, command_id(table.id, command)))

    async def _move(self, table: Table, seat: int) -> int:
        move = str(self._strategies[seat](turn_of(table.match, seat, table.plays, self._random)))
        try:
            return await self._desk.caller.ask(move_order(table.id, MakeMove(seat, table.seq, move)))
        except Refusal as refusal:
            name = table.opened.seats[seat].name
            raise Refusal(refusal.code, f"{name} played {move[:80]!r}, which was refused: {refusal}") from None


def opening(rules: str, options: Sequence[str], players: int | None, bots: Sequence[str]) -> Open:
    chosen = game(rules, options_from_text(rules, pairs(options, "an option")))
    count = len(bots) or 2 if players is None else players
    start(chosen, count)
    if len(bots) not in (0, count):
        raise Refusal("bad_setting", f"Give --bot once for each of the {count} seats, or not at all")
    seats = tuple(
        Player(f"{bot[:50]} {seat + 1}", bot=bot if bot in STRATEGIES else None)
        for seat, bot in enumerate(bots or ["greedy"] * count)
    )
    return Open(rules, dict(chosen.options), seats)


async def simulate_tables(
    installation: Installation,
    command: Open,
    bots: Sequence[str],
    tables: int,
    seed: int | None,
    out: BinaryIO | None,
    as_json: bool,
) -> None:
    guests = {seat: load_strategy(bot) for seat, bot in enumerate(bots) if bot not in STRATEGIES}
    wins: Counter[int] = Counter()

    async def play(node: Node, number: int) -> History:
        table, identity = new_stream(node, "t", number, seed)
        await node.desk.caller.ask(order(table, command, identity))
        random = Random(node.keys.derive(f"guests of {table}"))
        return await follow(node.desk, table, Guests(node.desk, table, guests, random).look)

    async def play_all(node: Node, progress: Progress) -> None:
        bar = progress.add_task("Playing", total=tables)
        playing: dict[int, asyncio.Task[History]] = {}
        try:
            for number in range(tables):
                for later in range(number + len(playing), min(number + AT_ONCE, tables)):
                    playing[later] = asyncio.create_task(play(node, later))
                history = await playing.pop(number)
                await write_log(node.desk, history, out)
                wins.update(report(history.of(TABLE), as_json))
                progress.advance(bar)
        finally:
            for task in playing.values():
                task.cancel()
            await asyncio.gather(*playing.values(), return_exceptions=True)

    async with stage(installation, seed) as node:
        hidden = as_json or not console().is_terminal
        with Progress(console=console(), transient=True, disable=hidden) as progress:
            await node.during(play_all(node, progress))
    if tables > 1 and not as_json:
        for seat, player in enumerate(command.seats):
            console().print(f"{plain(player.name)} came first in {wins[seat]} of {tables} ({wins[seat] / tables:.1%})")


def report(table: Table, as_json: bool) -> list[int]:
    """Print the result, and return the seats in first place."""
    ended = table.ended
    assert ended
    if as_json:
        print(msgspec.json.encode({"id": table.id, "totals": ended.totals, "places": ended.places}).decode())
    else:
        ranked = sorted(zip(ended.places, (seat.name for seat in table.opened.seats), ended.totals, strict=True))
        result = ", ".join(f"{place}. {plain(name)}: {total}" for place, name, total in ranked)
        hands = table.match.hands
        console().print(f"{table.id}  {hands} hand{'s' * (hands != 1)}  {result}", soft_wrap=True)
    return [seat for seat, place in enumerate(ended.places) if place == 1]
