"""`meldhall simulate`: bots play whole matches through the real workers."""

import asyncio
import secrets
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from meldhall.bots import STRATEGIES
from meldhall.reading.export import export_log
from meldhall.rules import game, start
from meldhall.stream.command import command_id, order
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import StreamType
from meldhall.table.commands import BY_OPERATOR, Open
from meldhall.table.ending import ending_of
from meldhall.table.events import Player
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall_services.cli.play.own_bots import OwnBots
from meldhall_services.cli.play.strategies import load_strategy, wait_for_engine
from meldhall_services.cli.terminal.output import counted, say
from meldhall_services.cli.terminal.progress import Advance, progress
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.feeds.audience import EncodedFrame, Viewer
from meldhall_services.gateway.tokens import Tokens
from meldhall_services.runtime.keys import load_keys, temporary_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.store_keys import require_own_keys
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES

AT_ONCE = 100  # tables


@asynccontextmanager
async def simulation_node(installation: Installation, seed: int | None) -> AsyncIterator[Node]:
    """Every worker, on the configured store and broker, or with no database URL on a store that is thrown away."""
    if installation.database_url:
        if seed is not None:
            raise Refusal("bad_setting", "--seed is refused on a configured store: its deals must not be predictable")
        keys = load_keys(installation.home)
        async with connected(installation) as (store, bus):
            await require_own_keys(store, installation.home, record=True)
            async with Node(store, bus, keys, ROLES) as node:
                yield node
        return
    keys = temporary_keys(seed)
    with tempfile.TemporaryDirectory(prefix="meldhall-") as home:
        async with (
            connected(Installation(Path(home))) as (store, bus),
            Node(store, bus, keys, ROLES, draw_secret=keys.derive) as node,
        ):
            yield node


def new_stream(node: Node, prefix: str, number: int, seed: int | None) -> tuple[str, str]:
    """A stream's id and that of the command that starts it. With a seed they are the same in every run."""
    identity = command_id(number, secrets.token_hex(16) if seed is None else str(seed))
    return Tokens(node.keys.token_secret, node.keys.operator_token).stream_id(prefix, identity), identity


class _Ending(Viewer):
    """A viewer that sees nothing, and only waits for the end."""

    def __init__(self, stream_type: StreamType[Any]) -> None:
        self._stream_type = stream_type

    def is_over(self, state: object) -> bool:
        return self._stream_type.owed(state) is None and self._stream_type.listing(state).ended


async def follow(backend: Backend, stream: str, look: Callable[[History], Awaitable[None]]) -> History:
    """Call `look` whenever the stream has moved on, until it has ended."""
    history = await backend.histories.current(stream)
    assert history.stream_type
    ending = _Ending(history.stream_type)

    async def on_frame(frame: EncodedFrame | None) -> None:
        if frame and (position := backend.feeds.position(stream)):
            await look(position)

    while not await backend.feeds.relay(history, ending, history.seq, on_frame):
        history = await backend.histories.current(stream)
    return await backend.histories.current(stream)


async def write_log(backend: Backend, history: History, out: BinaryIO | None) -> None:
    if out:
        async for chunk in export_log(backend.store, backend.histories, history):
            out.write(chunk)


def opening(rules: str, options: Mapping[str, int | bool | str], players: int | None, bots: Sequence[str]) -> Open:
    chosen = game(rules, options)
    count = len(bots) or 2 if players is None else players
    start(chosen, count)
    if len(bots) not in (0, count):
        raise Refusal("bad_setting", f"Give --bot once for each of the {count} seats, or not at all")
    seats = tuple(
        Player(f"{bot[:50]} {seat + 1}", bot=bot if bot in STRATEGIES else None)
        for seat, bot in enumerate(bots or ["greedy"] * count)
    )
    return Open(rules, dict(chosen.options), seats, opener=BY_OPERATOR)


async def simulate_tables(
    installation: Installation,
    command: Open,
    bots: Sequence[str],
    tables: int,
    seed: int | None,
    out: BinaryIO | None,
    as_json: bool,
) -> None:
    own_bots = {seat: load_strategy(bot) for seat, bot in enumerate(bots) if bot not in STRATEGIES}
    wins: Counter[int] = Counter()

    async def play(node: Node, number: int) -> History:
        table, identity = new_stream(node, "t", number, seed)
        await node.backend.caller.ask(order(table, command, identity))
        return await follow(node.backend, table, OwnBots(node, table, own_bots).look)

    async def play_all(node: Node, advance: Advance) -> None:
        playing: dict[int, asyncio.Task[History]] = {}
        try:
            for number in range(tables):
                for later in range(number + len(playing), min(number + AT_ONCE, tables)):
                    playing[later] = asyncio.create_task(play(node, later))
                history = await playing.pop(number)
                await write_log(node.backend, history, out)
                wins.update(report(history.of(TABLE), as_json))
                advance(1)
        finally:
            for task in playing.values():
                task.cancel()
            await asyncio.gather(*playing.values(), return_exceptions=True)

    await wait_for_engine(command.rules, bots)
    async with simulation_node(installation, seed) as node:
        with progress("Playing", tables) as advance:
            await node.during(play_all(node, advance))
    if tables > 1 and not as_json:
        for seat, player in enumerate(command.seats):
            say(f"{player.name} came first in {wins[seat]} of {tables} ({wins[seat] / tables:.1%})")


def report(table: Table, as_json: bool) -> list[int]:
    """Print the result, and return the seats in first place."""
    ended = table.ended
    assert ended
    if as_json:
        print(msgspec.json.encode({"id": table.id, "totals": ended.totals, "places": ended.places}).decode())
    else:
        ranked = sorted(zip(ended.places, (seat.name for seat in table.opened.seats), ended.totals, strict=True))
        told = ending_of(table)
        assert told
        result = ", ".join(f"{place}. {name}: {total}" for place, name, total in ranked)
        say(f"{table.id}  {counted(table.match.hands, 'hand')}  {result}  {told.detail or ''}".rstrip())
    return [seat for seat, place in enumerate(ended.places) if place == 1]
