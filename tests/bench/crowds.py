"""Many watchers of one table, many idle tables, and more load than the server can carry."""

import asyncio
import time
from functools import partial

from tests.bench.load import GAMES, in_parallel, open_table
from tests.bench.rig import result_of
from tests.bench.sheet import each, line, repeated
from tests.bench.usage import Usage

WATCHERS = 5_000
OPEN_TABLES = 10_000
OVERLOAD_TABLES = 4_000
PACES = (1, 4)  # moves a second at each other table; both are several times the pace of people


def open_tables(stack, count, **options):
    return asyncio.run(
        in_parallel(stack.url, lambda http, number: open_table(http, GAMES[number % 2], **options), count)
    )


def _watched(rig, pace):
    plan = {"tables": 100, "think": 1 / pace, "seconds": rig.seconds}
    with rig.full_stack() as stack:
        alone = stack.load(**plan)
        watching = stack.start_load(given=open_tables(stack, 1), watchers=WATCHERS, seconds=rig.seconds)
        watching.stdout.readline()
        others = stack.start_load(**plan)
        others.stdout.readline()
        print(file=watching.stdin, flush=True)
        return {"alone": alone["p99"], "beside": result_of(others)["p99"] / alone["p99"], **result_of(watching)}


def watchers(rig):
    for pace in PACES:
        found = repeated(rig, partial(_watched, rig, pace))
        line(f"p99 of 100 other tables that move {pace} a second, alone", found["alone"], "ms")
        line("  beside the watchers", found["beside"], "×", most=2)
        line(f"  the slowest move to reach {WATCHERS:,} watchers", found["slowest"], "ms", most=250)
        line("  the gateway's memory for each", found["each"], "KB", most=30)


def _at_rest(stack, seconds):
    usage = Usage(stack.processes)
    time.sleep(seconds)
    elapsed, spent = usage.since()
    return {name: 100 * cpu / elapsed for name, cpu in spent.items() if name != "load"}


def idle(rig):
    """Each table has been dealt, looked at and moved at, so that every service holds it."""

    async def use(http, number):
        table, tokens = await open_table(http, "basic")
        view = (await http.get(f"/v1/tables/{table}")).json()
        bearer = {"Authorization": f"Bearer {tokens[view['to_move']]}"}
        move = await http.post(f"/v1/tables/{table}/moves", json={"after": view["seq"], "move": "draw"}, headers=bearer)
        move.raise_for_status()

    with rig.full_stack() as stack:
        empty = repeated(rig, partial(_at_rest, stack, rig.seconds))
        asyncio.run(in_parallel(stack.url, use, OPEN_TABLES))
        full = repeated(rig, partial(_at_rest, stack, rig.seconds))
        memory = Usage(stack.processes).memory()
    ours = {service.name: memory[service.name] for service in stack.services.all}
    line(f"the largest process with {OPEN_TABLES:,} open tables", max(ours.values()), "MB", most=300)
    each("MB", ours)
    for what, cpu in [("no table", empty), ("those tables", full)]:
        line(f"CPU of all processes at rest, with {what}", sum(cpu.values()), "% core")
        each("% core", cpu)


def _overloaded(rig):
    """The machine's own speed drifts, so a stack that was spared runs beside the one that has recovered."""
    with rig.full_stack() as stack, rig.full_stack() as spared:
        usual = {"tables": 500, "seconds": rig.seconds / 2}
        offered = 2 * stack.load(**usual)["rate"]
        during = stack.load(tables=OVERLOAD_TABLES, think=OVERLOAD_TABLES / offered, seconds=rig.seconds, warm_up=4)
        first, *others, last = [each.load(**usual)["rate"] for each in (stack, spared, spared, stack)]
    return during | {"offered": offered, "afterwards": (first + last) / sum(others)}


def overload(rig):
    found = repeated(rig, lambda: _overloaded(rig))
    line(f"wanted by {OVERLOAD_TABLES:,} tables", found["offered"], "/s")
    line("answered", found["rate"], "/s")
    line("  p99", found["p99"], "ms")
    line("told to try again (503)", found["shed"], "/s")
    line("  p99", found["shed_p99"], "ms")
    line("the gateway's memory meanwhile", found["memory"]["gateway"], "MB")
    line("speed afterwards, against a stack that was spared", found["afterwards"], "×", least=0.9)
