"""Pairing a large Swiss: `python -m tests.bench.pairing`.

First the search alone, as CPU time. Then a whole server in one process pairs 1,024 players after nine rounds while
another tournament and a table are given commands, whose answers are timed before and during the pairing.
"""

import asyncio
import time
from itertools import count
from random import Random
from statistics import median

from meldhall.log.entry import GENESIS, write_entry
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Row
from meldhall.stream.command import command_id, order
from meldhall.table.commands import Open, Rule
from meldhall.table.events import Player, TimeAdded
from meldhall.tournament import commands, events
from meldhall.tournament.pairing.swiss import pair_swiss
from meldhall.tournament.plan import MOST_ENTRANTS, Plan
from meldhall.tournament.schedule import swiss_field
from meldhall_services.cli.play.simulate import simulation_node
from meldhall_services.runtime.logs import start_logging
from meldhall_services.runtime.settings import Installation
from tests.tournament.evening import STREAM, Evening
from tests.tournament.fields import repeats, swiss_rounds

PLAYERS = 1_024
ROUNDS = 10
PAIRINGS = 5


def search(players, seats):
    """The slowest round's seconds, and the rematches of all rounds."""
    times = []

    def timed(field):
        started = time.process_time()
        pairing = pair_swiss(field)
        times.append(time.process_time() - started)
        return pairing

    rounds = swiss_rounds(players, ROUNDS, seats, Random(1), timed)
    rematches = sum(repeats(field, pairing.tables) for field, pairing in rounds)
    return max(times), rematches


def before_the_last_round():
    evening, chance = Evening(PLAYERS, rounds=ROUNDS), Random(1)
    for _ in range(ROUNDS - 1):
        evening.start()
        evening.do(commands.Propose(evening.state.basis, pair_swiss(swiss_field(evening.state))))
        evening.finish(lambda _: chance.random())
    rows = [Row(entry.seq, write_entry(entry).decode(), None, None) for entry, _, _ in evening.entries[STREAM]]
    return Append(GENESIS, rows, projection(evening.histories[STREAM]))


async def in_a_server():
    """The seconds from each request to its pairing, and those of the neighbours' commands before and meanwhile."""
    large, numbers = before_the_last_round(), count()
    async with simulation_node(Installation(), None) as node:

        async def ask(stream, command):
            started = time.perf_counter()
            await node.backend.caller.ask(order(stream, command, command_id(next(numbers))))
            return time.perf_counter() - started

        async def neighbours():
            await asyncio.sleep(0.002)
            more_time = Rule(TimeAdded(seconds=1, author="Bench", reason="Bench"))
            return await asyncio.gather(ask("e-other", commands.Configure({})), ask("t-other", more_time))

        async def offer():
            return (await node.backend.histories.current(STREAM)).state.offer

        await node.store.append([large])
        await ask("e-other", commands.Create(Plan(name="Other", format="swiss", rules="gin")))
        await ask("t-other", Open("gin", {}, (Player("Ann"), Player("Bo"))))
        await ask(STREAM, commands.Configure({}))  # so that the director and the gateway have read it
        await offer()
        quiet = [seconds for _ in range(200) for seconds in await neighbours()]
        pairings, busy = [], []
        for _ in range(PAIRINGS):
            started = time.perf_counter()
            await ask(STREAM, commands.RecordEvent(events.PairingAsked(ROUNDS)))
            while not await offer():
                busy += await neighbours()
            pairings.append(time.perf_counter() - started)
    return pairings, quiet, busy


def main():
    start_logging("warning")
    for players, seats in (PLAYERS, 2), (MOST_ENTRANTS, 2), (PLAYERS, 4), (MOST_ENTRANTS, 6):
        seconds, rematches = search(players, seats)
        print(f"{players:,} players at {seats} seats, {ROUNDS} rounds: {seconds:.3f} s at worst, {rematches} rematches")
    pairings, quiet, busy = asyncio.run(in_a_server())
    print(f"In a server, from request to stored pairing: {max(pairings):.2f} s at worst of {PAIRINGS} (target: 2 s)")
    for name, times in ("before", quiet), ("meanwhile", busy):
        print(f"Other commands {name}: median {median(times) * 1000:.1f} ms, longest {max(times) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
