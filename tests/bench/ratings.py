"""A profile and a leaderboard with a million rated matches, against the same with a tenth of them; and their fold."""

import asyncio
from contextlib import ExitStack
from hashlib import sha256
from random import Random
from statistics import median
from time import monotonic, process_time, sleep, time

from meldhall.ratings.projection import RATINGS
from meldhall.reading.folding import fold_a_step
from meldhall.store.connect import open_store
from tests.bench.sheet import line
from tests.ledger.padding import pad

LARGE = 1_000_000
MATCHES_A_PLAYER = 500  # of the ledger; each player is in twice as many, so the players grow tenfold too
YEARS = 2 * 365 * 86_400_000
ASKS = 300
MOST = 1.5


def _sign_up(http, count):
    body = {"login": "ab" * 32}
    return [
        http.post("/v1/players", json=body | {"handle": _handle(n)}).raise_for_status().json()["id"]
        for n in range(count)
    ]


def _handle(number):
    return f"Player {sha256(b'%d' % number).hexdigest()[:10]}"


async def _fill(location, ids, size):
    """Returns the seconds that the fold took: by the clock, and of this process's CPU.

    The first player is in a tenth of all matches. The stronger half of the others stop after the first year, so they
    have lapsed, and would be on top.
    """
    random, now = Random(size), int(time() * 1000)
    strength = {player: random.gauss(0, 0.6) + (2 * number >= len(ids)) for number, player in enumerate(ids)}
    others, lasting = ids[1:], ids[1 : len(ids) // 2]

    def fields(index):
        players = random.sample(others if 2 * index < size else lasting, 2)
        players[0] = players[0] if index % 10 else ids[0]
        won = strength[players[0]] - strength[players[1]] > random.gauss(0, 1.7)
        at = now - YEARS * (size - index) // size
        return {
            "rules": "gin",
            "places": [2 - won, 1 + won],
            "players": players,
            "bots": [None, None],
            "rated": True,
            "at": at,
        }

    store = await open_store(location)
    await pad(store, size, fields)
    began, cpu = monotonic(), process_time()
    while await fold_a_step(store, RATINGS):
        pass
    took = monotonic() - began, process_time() - cpu
    await store.close()
    return took


def _prepared(stack, size):
    """The server is stopped meanwhile, so that the fold is timed alone."""
    with stack.http() as http:
        ids = _sign_up(http, size // MATCHES_A_PLAYER)
    stack.stop()
    took = asyncio.run(_fill(stack.store_location, ids, size))
    stack.restart()
    with stack.http() as http:
        while sum(http.get("/v1/ledger").json()["matches"].values()) < size:
            sleep(0.5)
        board = http.get("/v1/leaderboards/gin").json()
        assert (board["size"], len(board["items"])) == (size, 50)
        assert http.get(f"/v1/players/{ids[0]}").json()["ratings"]["gin"]["games"] == size // 10
    return took


def _times(stacks, path):
    """Each one's median in milliseconds. They are asked in turn, so that a busy moment slows both."""
    times = [[] for _ in stacks]
    with ExitStack() as closing:
        clients = [closing.enter_context(stack.http()) for stack in stacks]
        for _ in range(ASKS):
            for http, own in zip(clients, times, strict=True):
                began = monotonic()
                http.get(path).raise_for_status()
                own.append((monotonic() - began) * 1000)
    return [median(own) for own in times]


def run(rig):
    for name, start in [("embedded", rig.embedded), ("full", rig.full_stack)]:
        with start() as small, start() as large:
            _prepared(small, LARGE // 10)
            seconds, cpu = _prepared(large, LARGE)
            line(f"{name} a fold of {LARGE:,} rated matches, {cpu:,.0f} s of it CPU", seconds, "s")
            for what, path in [
                ("the busiest profile", f"/v1/players/{_handle(0)}"),
                ("a leaderboard", "/v1/leaderboards/gin"),
            ]:
                few, many = _times([small, large], path)
                line(f"  {what}, {many:.2f} ms against {few:.2f} with a tenth", many / few, "×", most=MOST)
