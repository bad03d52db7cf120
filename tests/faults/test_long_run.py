"""Tournaments play on through hundreds of faults. With `-s` each fault is printed, and then the figures."""

import asyncio
import os
import sys
from collections import defaultdict
from functools import partial
from random import Random
from statistics import median

import pytest

from infra.postgres import Postgres
from infra.rabbitmq import RabbitMQ
from tests.faults import stack
from tests.faults.crowd import playing
from tests.faults.reckoning import reckon, require_clean_logs

pytestmark = [pytest.mark.soak, pytest.mark.timeout(3600)]

RESUME_WITHIN = 5  # seconds
TURN = 6
LARGE = {"players": 32, "rounds": 5, "options": {"max_hands": 2, "max_turns": 30}, "turn": TURN, "think": 0.01}


async def weather(crowd, faults, moves):
    """Each of `faults` is a name, a function of the seconds that it lasts, and how many times it strikes.

    A fault's first strike outlasts a turn, and the broker's patience with a frozen process.
    """
    random, waits = Random(0), defaultdict(list)
    strikes = [(name, fault, random.uniform(0, 1) if n else 12) for name, fault, times in faults for n in range(times)]
    random.shuffle(strikes)
    for number, (name, fault, seconds) in enumerate(strikes, 1):
        waits[name].append(wait := await stack.survive(crowd, fault(seconds)))
        print(f"{number:3} {name}, {seconds:.1f} s: resumed in {wait:.2f} s", end="; ")
        print(f"{crowd.moves:,} moves, load {os.getloadavg()[0]:.1f}", flush=True)
        await asyncio.sleep(random.uniform(0, 0.5))
        while crowd.moves < moves * number / len(strikes):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    for name, each in sorted(waits.items()):
        print(f"{name:26} {len(each):3} times, resumed in {median(each):.2f} s (median), {max(each):.2f} s (worst)")
    return waits


def judge(url, crowd, processes, waits):
    tally = reckon(url, crowd)
    print(f"{sum(map(len, waits.values()))} faults, {len(crowd.tournaments)} tournaments, {dict(tally)}")
    require_clean_logs(processes)
    assert {name: max(each) for name, each in waits.items() if max(each) > RESUME_WITHIN} == {}


async def test_the_full_stack_through_200_faults_and_100_000_moves(tmp_path, server_folder):
    with Postgres(server_folder / "postgres") as postgres, RabbitMQ(server_folder / "rabbitmq") as rabbit:
        async with stack.relayed(tmp_path, postgres.url, rabbit.url) as (services, database, broker):
            faults = [
                ("restart Postgres", partial(stack.restart, postgres, postgres.stop), 10),
                ("kill Postgres", partial(stack.restart, postgres, postgres.kill), 12),
                ("restart RabbitMQ", partial(stack.restart, rabbit, rabbit.stop), 3),
                ("kill RabbitMQ", partial(stack.restart, rabbit, rabbit.kill), 5),
                ("wipe RabbitMQ", partial(stack.restart, rabbit, rabbit.wipe), 4),
                ("cut off the database", partial(stack.cut, database), 18),
                ("cut off the broker", partial(stack.cut, broker), 18),
                ("stall the database", partial(stack.stall, database), 8),
                ("stall the broker", partial(stack.stall, broker), 8),
            ]
            for service in services.all:
                faults += [
                    (f"kill the {service.kind}", lambda seconds, one=service: stack.kill(one, seconds=seconds), 13),
                    (f"freeze the {service.kind}", partial(stack.freeze, service), 4),
                    (f"SIGTERM the {service.kind}", partial(stack.terminate, service), 2),
                ]
            async with playing([services.url], stack.OPERATOR, **LARGE) as crowd:
                waits = await weather(crowd, faults, moves=100_000)
            await asyncio.to_thread(judge, services.url, crowd, services.all, waits)


@pytest.mark.skipif(sys.platform != "linux", reason="the disk is filled by a limit that only Linux can set")
async def test_the_embedded_server_through_30_faults_and_20_000_moves(tmp_path):
    server = stack.Embedded(tmp_path)
    await stack.start(server)
    faults = [
        ("kill the server", lambda seconds: stack.kill(server, seconds=seconds), 16),
        ("fill its disk", partial(stack.fill_disk, server), 8),
        ("freeze it", partial(stack.freeze, server), 3),
        ("SIGTERM it", partial(stack.terminate, server), 3),
    ]
    try:
        async with playing([server.url], stack.OPERATOR, **LARGE) as crowd:
            waits = await weather(crowd, faults, moves=20_000)
        judge(server.url, crowd, [server], waits)
    finally:
        server.stop()
