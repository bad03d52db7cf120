"""People's moves on a default `meldhall serve`, while one anonymous client takes all that it may."""

import asyncio
from collections import Counter
from time import monotonic

import httpx

from tests.bench.rig import result_of
from tests.bench.sheet import line, repeated
from tests.hall import Visitor

TABLES = 20  # of people, each moving once a second
TURN = 10
FLOODER = "127.0.0.2"  # another client than the people
REPLAYS_AT_ONCE = 20
STRONG = [{"name": f"Bot {number}", "bot": "strong"} for number in range(6)]
RANDOM = [{"name": f"Bot {number}", "bot": "random"} for number in range(2)]


def _client(url, address=None):
    transport = httpx.AsyncHTTPTransport(local_address=address, verify=False)
    return httpx.AsyncClient(base_url=url, transport=transport, trust_env=False, timeout=120)


async def _long_hand(url):
    """A table whose one hand is nearly as long as may be replayed."""
    async with _client(url, FLOODER) as http:
        visitor = Visitor(http)
        table = (await visitor.create("indian", RANDOM, options={"max_hands": 1, "max_turns": 2_400}))["id"]
        while (view := await visitor.view(table))["status"] != "ended":  # noqa: ASYNC110
            await asyncio.sleep(0.5)
    return table if view["seq"] > 4_000 else await _long_hand(url)


async def _flood(url, table, seconds):
    """Opens bot tables until it is refused, and asks for the replay, the record and the audit without a pause."""
    answers, until = Counter(), monotonic() + seconds

    async def open_tables():
        body = {"rules": "indian", "seats": STRONG, "options": {"format": "deals", "max_hands": 1_000}}
        async with _client(url, FLOODER) as http:
            while monotonic() < until and (await http.post("/v1/tables", json=body)).is_success:
                answers["tables"] += 1

    async def read(route):
        async with _client(url, FLOODER) as http:
            while True:
                async with http.stream("GET", f"/v1/tables/{table}/{route}") as answer:
                    async for chunk in answer.aiter_raw():
                        answers[route] += len(chunk) / 1e6
                await asyncio.sleep(0 if answer.is_success else 0.2)

    readers = [asyncio.create_task(read(route)) for route in ["replay"] * REPLAYS_AT_ONCE + ["record", "audit", "log"]]
    await asyncio.gather(*(open_tables() for _ in range(32)), asyncio.sleep(seconds))
    for reader in readers:
        reader.cancel()
    await asyncio.gather(*readers, return_exceptions=True)
    return answers


async def _lateness(url):
    """Of a time-out, in milliseconds after the deadline that the deal set."""
    async with _client(url) as http:
        visitor = Visitor(http)
        table, _ = await visitor.seated(clock={"turn": TURN})
        deadline = (await visitor.until(table, lambda view: view["stage"] == "move"))["deadline"]
        async for frame in visitor.frames(f"/v1/tables/{table}/feed"):
            for entry in frame["entries"]:
                if entry["type"] == "timed_out":
                    return entry["at"] - deadline
    raise AssertionError("the turn never ran out")


def _flooded(rig):
    seconds = 6 * rig.seconds
    plan = {"tables": TABLES, "think": 1}

    async def beside(url, table):
        return await asyncio.gather(_flood(url, table, seconds), asyncio.wait_for(_lateness(url), seconds + TURN))

    with rig.embedded(rate_limits="on") as stack:
        table = asyncio.run(_long_hand(stack.url))
        alone = stack.load(**plan, seconds=rig.seconds)
        people = stack.start_load(**plan, seconds=seconds)
        people.stdout.readline()
        answers, late = asyncio.run(beside(stack.url, table))
        return result_of(people) | {
            "alone": alone["p99"],
            "late": late,
            "flood": {k: answers[k] for k in ("tables", "replay")},
        }


def run(rig):
    found = repeated(rig, lambda: _flooded(rig))
    line("bot tables that the client opened", found["flood"]["tables"])
    line(f"sent to it, of {REPLAYS_AT_ONCE} replays at once of over 4,000 entries", found["flood"]["replay"], "MB")
    line(f"p99 of {TABLES} tables of people, alone", found["alone"], "ms")
    line("  beside that client", found["p99"], "ms", most=100)
    line("  p50", found["p50"], "ms")
    line("  told to try again (503)", found["shed"], "/s", most=0)
    line(f"a turn of {TURN} s ran out late by", found["late"], "ms", most=1_000)
