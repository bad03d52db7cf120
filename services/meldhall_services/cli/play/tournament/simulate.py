"""`meldhall simulate --tournament`: bots play a whole tournament through the real workers."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, BinaryIO

import msgspec

from meldhall.bots import STRATEGIES, Strategy
from meldhall.stream.command import Command, command_id, order
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.table.stream_type import TABLE
from meldhall.tournament.commands import Create, Enter, Start
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import MOST_ENTRANTS, Applicant, Format, Plan, Settings, checked_plan
from meldhall.tournament.schedule import length
from meldhall.tournament.scores import decimal
from meldhall.tournament.standings import standings
from meldhall.tournament.stream_type import TOURNAMENT, named_tables
from meldhall.tournament.tables import opening_order
from meldhall.tournament.views.crosstable import crosstable
from meldhall.tournament.views.overview import overview
from meldhall_services.cli.play.own_bots import OwnBots
from meldhall_services.cli.play.simulate import follow, new_stream, report, simulation_node, write_log
from meldhall_services.cli.play.strategies import load_strategy, wait_for_engine
from meldhall_services.cli.play.tournament import show
from meldhall_services.cli.terminal.progress import Advance, progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node

USUAL_PLAYERS = 8


def planned(format_: Format, rules: str, options: dict[str, int | bool | str], shape: Mapping[str, Any]) -> Plan:
    """`shape` has whichever of the plan's seats, rounds, cycles and cut were given."""
    name = f"Simulated {format_}"
    return checked_plan(Plan(name=name, format=format_, rules=rules, options=options, clock=None, **shape))


async def simulate_tournament(
    installation: Installation,
    plan: Plan,
    players: int | None,
    bots: Sequence[str],
    seed: int | None,
    out: BinaryIO | None,
    as_json: bool,
) -> None:
    """The bots are given to the players in turn."""
    count = players or max(len(bots), USUAL_PLAYERS)
    if not 2 <= count <= MOST_ENTRANTS:
        raise Refusal("bad_players", f"A tournament takes from 2 to {MOST_ENTRANTS:,} players")
    field = dict(zip(range(1, count + 1), cycle(bots or ["greedy"]), strict=False))
    own_bots = {player: load_strategy(bot) for player, bot in field.items() if bot not in STRATEGIES}
    entrants = [{"name": f"{bot[:50]} {n}", "bot": None if n in own_bots else bot} for n, bot in field.items()]
    await wait_for_engine(plan.rules, bots)
    async with simulation_node(installation, seed) as node:
        stream, identity = new_stream(node, "e", 0, seed)
        create = Create(plan, Settings(auto_start=True, auto_close=True))
        commands: list[Command] = [create, Enter(msgspec.convert(entrants, tuple[Applicant, ...])), Start(1)]
        for step, command in enumerate(commands):
            await node.during(node.backend.caller.ask(order(stream, command, command_id(identity, step))))
        with progress("Playing", length((await node.backend.histories.current(stream)).of(TOURNAMENT))) as advance:
            history = await node.during(_see_through(node, stream, own_bots, advance))
        await write_log(node.backend, history, out)
        for table in named_tables(history.state):
            report((await node.backend.histories.current(table)).of(TABLE), as_json)
    tournament, ranked = history.of(TOURNAMENT), standings(history.state)
    if as_json:
        by_player = sorted(ranked, key=lambda each: each.contestant.player)
        result = {"totals": [decimal(each.score) for each in by_player], "places": [each.place for each in by_player]}
        print(msgspec.json.encode({"id": stream, **result}).decode())
    else:
        show.standings(crosstable(tournament, ranked))
        show.overview(overview(tournament, history.at))


async def _see_through(node: Node, stream: str, own_bots: dict[int, Strategy], advance: Advance) -> History:
    """Follow the tournament to its close, and play the seats of the bots that are not the house's."""
    rounds_played, visited = 0.0, set[str]()

    async def visit(history: History, fixture: Fixture) -> None:
        await node.backend.caller.ask(
            opening_order(history.state, fixture.table, fixture.players)
        )  # to know it is open
        seats = {seat: own_bots[player] for seat, player in enumerate(fixture.players) if player in own_bots}
        await follow(node.backend, fixture.table, OwnBots(node, fixture.table, seats).look)

    async def look(history: History) -> None:
        nonlocal rounds_played
        tournament = history.of(TOURNAMENT)
        left = len(tournament.unfinished) / len(tournament.rounds[-1].fixtures) if tournament.unfinished else 0
        advance(len(tournament.rounds) - left - rounds_played)
        rounds_played = len(tournament.rounds) - left
        for fixture in tournament.unfinished if own_bots else ():
            if fixture.table not in visited and not own_bots.keys().isdisjoint(fixture.players):
                visited.add(fixture.table)
                visits.create_task(visit(history, fixture))

    try:
        async with asyncio.TaskGroup() as visits:
            return await follow(node.backend, stream, look)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
