"""What the ledger costs moves, and a ledger of a million leaves beside an empty one."""

import asyncio
import sys
from collections import defaultdict
from statistics import mean, median
from time import monotonic, sleep

from meldhall.ledger.proofs import read_proof
from meldhall.store.connect import open_store
from tests.bench.intermittent import ledger_is_on
from tests.bench.sheet import line, medians
from tests.bench.usage import percentile
from tests.ledger.padding import pad
from tests.ledger.scenes import BOT

INTERMITTENT = (sys.executable, "-m", "tests.bench.intermittent")
TABLES = 50
LEAVES = 1_000_000
STOPS, GAMES_A_STOP = 20, 10  # the real games among those leaves
NOISE = 1.1  # by which two starts of the same server may differ


def _cost(rig, start):
    """A second with the ledger on does two seconds' work, so a server's true rate is the mean of the two kinds."""
    with start(program=INTERMITTENT) as stack, stack.http() as http:
        found = stack.load(seconds=6 * rig.seconds, tables=TABLES, warm_up=5, one_hand=True)
        leaves = http.get("/v1/ledger").json()["size"]
    rates = defaultdict(list)
    for second, moves in found["by_second"]:
        rates[ledger_is_on(second)].append(moves)
    on, off = mean(rates[True]), mean(rates[False])
    return {"off": off, "cost": 100 * (1 - mean((on, off)) / off), "leaves": leaves / (6 * rig.seconds + 5)}


async def _pad(location, size):
    store = await open_store(location)
    await pad(store, size)
    await store.close()


def _wait_for(http, holds):
    while not holds(http.get("/v1/ledger").json()):
        sleep(0.1)


def _fill(stack):
    """Returns the ids of the real games, once the projection has caught up."""
    tables, body = [], {"rules": "vegas", "seats": [BOT], "options": {"max_hands": 1}}
    with stack.http() as http:
        for size in range(LEAVES // STOPS, LEAVES + 1, LEAVES // STOPS):
            asyncio.run(_pad(stack.store_location, size - GAMES_A_STOP))
            tables += [http.post("/v1/tables", json=body).raise_for_status().json()["id"] for _ in range(GAMES_A_STOP)]
            _wait_for(http, lambda ledger, size=size: ledger["size"] == size)
        _wait_for(http, lambda ledger: sum(ledger["matches"].values()) == LEAVES)
    return tables


def _proofs(stack, tables):
    """Milliseconds. Each is asked for once, of a server that has just started."""
    times = []
    with stack.http() as http:
        for table in tables:
            began = monotonic()
            answer = http.get(f"/v1/tables/{table}/proof").raise_for_status()
            times.append((monotonic() - began) * 1000)
            proof = read_proof(answer.content)
            assert (proof.leads_to_root, proof.checkpoint.size) == (True, LEAVES)
    return {"p50": median(times), "p99": percentile(times, 99)}


def _million(rig, start):
    """The machine's speed drifts, so each ratio is to a start of the empty one just before and one just after."""
    with start() as large, start() as empty:
        tables, runs = _fill(large), []
        for _ in range(rig.repeats):
            before, full, after = empty.restart(), large.restart(), empty.restart()
            runs.append({"start": full, "ratio": full / mean((before, after))} | _proofs(large, tables))
    return medians(runs)


def run(rig):
    for name, start in [("full", rig.full_stack), ("embedded", rig.embedded)]:
        runs = [_cost(rig, start) for _ in range(rig.repeats)]
        found = medians(runs)
        line(f"{name} {TABLES} tables of one hand each, without the ledger", found["off"], "/s")
        line("  leaves", found["leaves"], "/s")
        each_run = ", ".join(f"{run['cost']:.1f}" for run in runs)
        line(f"  the ledger's cost, the median of {each_run}", found["cost"], "%", most=3)
        found = _million(rig, start)
        line(f"{name} {LEAVES:,} leaves, a proof's p50", found["p50"], "ms")
        line("  p99", found["p99"], "ms", most=20)
        line(f"  start-up, {found['start']:,.0f} ms, against an empty ledger's", found["ratio"], "×", most=NOISE)
