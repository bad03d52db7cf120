"""`meldhall simulate --tournament`: bots play a whole tournament through the real workers."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any, BinaryIO

import msgspec
from rich.progress import Progress

from meldhall.bots import STRATEGIES, Strategy
from meldhall.commands import Command, command_id, order
from meldhall.history import History
from meldhall.refusal import Refusal
from meldhall.rules import options_from_text
from meldhall.table.kind import TABLE
from meldhall.tournament.commands import Create, Enter, Start
from meldhall.tournament.kind import TOURNAMENT, named_tables
from meldhall.tournament.plan import MOST_ENTRANTS, Applicant, Plan, Settings, checked_plan
from meldhall.tournament.schedule import length
from meldhall.tournament.scores import decimal
from meldhall.tournament.standings import standings
from meldhall.tournament.state import Fixture
from meldhall.tournament.tables import opening_order
from meldhall.tournament.views.crosstable import crosstable
from meldhall.tournament.views.overview import overview
from meldhall_services.cli.settings import Installation, pairs
from meldhall_services.cli.simulate import Guests, follow, new_stream, report, stage, write_log
from meldhall_services.cli.strategies import load_strategy
from meldhall_services.cli.terminal import console
from meldhall_services.cli.tournament import show
from meldhall_services.cli.wiring import Node

USUAL_PLAYERS = 8


def planned(format_: str, rules: str, options: Sequence[str], shape: Mapping[str, int | None]) -> Plan:
    """`shape` has the plan's seats, rounds, cycles and cut, or None for the usual."""
    fields: dict[str, Any] = {name: value for name, value in shape.items() if value is not None}
    fields |= {"name": f"Simulated {format_}", "format": format_, "rules": rules, "clock": None}
    fields["options"] = options_from_text(rules, pairs(options, "an option"))
    try:
        return checked_plan(msgspec.convert(fields, Plan))
    except msgspec.ValidationError as error:
        raise Refusal("bad_plan", str(error).replace("at `$.", "for `--")) from None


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
    guests = {player: load_strategy(bot) for player, bot in field.items() if bot not in STRATEGIES}
    entrants = [{"name": f"{bot[:50]} {n}", "bot": None if n in guests else bot} for n, bot in field.items()]
    async with stage(installation, seed) as node:
        stream, identity = new_stream(node, "e", 0, seed)
        create = Create(plan, Settings(auto_start=True, auto_close=True))
        commands: list[Command] = [create, Enter(msgspec.convert(entrants, tuple[Applicant, ...])), Start(1)]
        for step, command in enumerate(commands):
            await node.during(node.desk.caller.ask(order(stream, command, command_id(identity, step))))
        with Progress(console=console(), transient=True, disable=as_json or not console().is_terminal) as progress:
            history = await node.during(_see_through(node, stream, guests, progress))
        await write_log(node.desk, history, out)
        for table in named_tables(history.state):
            report((await node.desk.histories.current(table)).of(TABLE), as_json)
    tournament, ranked = history.of(TOURNAMENT), standings(history.state)
    if as_json:
        by_player = sorted(ranked, key=lambda each: each.contestant.player)
        result = {"totals": [decimal(each.score) for each in by_player], "places": [each.place for each in by_player]}
        print(msgspec.json.encode({"id": stream, **result}).decode())
    else:
        show.standings(crosstable(tournament, ranked))
        show.overview(overview(tournament, history.at))


async def _see_through(node: Node, stream: str, guests: dict[int, Strategy], progress: Progress) -> History:
    """Follow the tournament to its close, and play the seats of the bots that are not the house's."""
    bar, visited = progress.add_task("Playing"), set[str]()

    async def visit(history: History, fixture: Fixture) -> None:
        await node.desk.caller.ask(opening_order(history.state, fixture.table, fixture.players))  # to know it is open
        seats = {seat: guests[player] for seat, player in enumerate(fixture.players) if player in guests}
        random = Random(node.keys.derive(f"guests of {fixture.table}"))
        await follow(node.desk, fixture.table, Guests(node.desk, fixture.table, seats, random).look)

    async def look(history: History) -> None:
        tournament = history.of(TOURNAMENT)
        left = len(tournament.unfinished) / len(tournament.rounds[-1].fixtures) if tournament.unfinished else 0
        progress.update(bar, total=length(tournament), completed=len(tournament.rounds) - left)
        for fixture in tournament.unfinished if guests else ():
            if fixture.table not in visited and not guests.keys().isdisjoint(fixture.players):
                visited.add(fixture.table)
                visits.create_task(visit(history, fixture))

    try:
        async with asyncio.TaskGroup() as visits:
            return await follow(node.desk, stream, look)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
