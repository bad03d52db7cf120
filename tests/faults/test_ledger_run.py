"""Through faults and rival workers, every stream that ends gets one leaf, and followers see each once and in order."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
from random import Random

import pytest

from infra.postgres import Postgres
from infra.rabbitmq import RabbitMQ
from infra.services import NAMES
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.cli.running import meldhall
from tests.faults import stack
from tests.faults.crowd import playing
from tests.faults.followers import following
from tests.faults.reckoning import reckon, require_clean_logs
from tests.hall import eventually

pytestmark = [pytest.mark.soak, pytest.mark.timeout(900)]

LOAD = {"players": 8, "rounds": 2, "options": {"max_hands": 1, "max_turns": 6}, "turn": 60}
BRIEF = {"rules": "vegas", "seats": [{"name": "Bot", "bot": "greedy"}], "options": {"max_hands": 1}}
LEAVES_BETWEEN = 10  # two faults


@asynccontextmanager
async def brief_games(crowd):
    """One after another in several lanes, so that there are nearly always leaves to add."""
    enough = asyncio.Event()

    async def lane():
        while not enough.is_set():
            table = (await crowd.request("POST", "/v1/tables", body=BRIEF)).json()["id"]
            while (await crowd.request("GET", f"/v1/tables/{table}")).json()["status"] != "ended":  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async with asyncio.TaskGroup() as tasks:
        for _ in range(4):
            tasks.create_task(lane())
        yield
        enough.set()


async def weather(urls, store_location, faults, processes):
    """Each of `faults` is a function of the seconds that it lasts. No `rebuild` is run: it would mend a lost leaf."""
    random = Random(0)
    async with (
        following(urls, store_location) as followers,
        playing(urls, stack.OPERATOR, **LOAD) as crowd,
        brief_games(crowd),
    ):
        for fault in random.sample(faults, len(faults)):
            await asyncio.sleep(random.uniform(0, 0.5))  # or each would strike just after a commit of leaves
            await fault(random.uniform(0, 2))
            await eventually(partial(has_seen, followers[0], len(followers[0].seen) + LEAVES_BETWEEN), 90)
    print(f"{len(faults)} faults, {len(followers[0].seen):,} leaves, drops: {[each.drops for each in followers]}")
    assert all(follower.drops for follower in followers[1:])
    await asyncio.to_thread(reckon, urls[0], crowd)
    require_clean_logs(processes)


async def has_seen(follower, count):
    return len(follower.seen) >= count


async def require_monitor_passes(url, folder):
    done = await asyncio.to_thread(meldhall, "monitor", url, "--once", "--logs", "--state", folder / "monitor")
    assert done.returncode == 0, done.stdout + done.stderr


def killing(*services):
    return lambda seconds: stack.kill(*services, seconds=seconds)


async def test_the_full_stack_with_three_scorings_and_two_gateways(tmp_path, server_folder):
    kinds = [*NAMES, "gateway", "scoring", "scoring"]
    with Postgres(server_folder / "postgres") as postgres, RabbitMQ(server_folder / "rabbitmq") as rabbit:
        async with stack.running(tmp_path, postgres.url, rabbit.url, kinds) as services:
            scorings, gateways = services["scoring"], services["gateway"]
            faults = [
                *map(killing, scorings * 4 + gateways * 2),
                *(partial(stack.freeze, each) for each in scorings * 2 + gateways),
                *[killing(*scorings), killing(*gateways), partial(stack.restart, postgres, postgres.kill)] * 3,
                partial(stack.restart, rabbit, rabbit.kill),
                partial(stack.restart, rabbit, rabbit.wipe),
            ]
            await weather([gateway.url for gateway in gateways], postgres.url, faults, services.all)
            await require_monitor_passes(services.url, tmp_path)


async def test_the_embedded_server(tmp_path):
    server = stack.Embedded(tmp_path)
    await stack.start(server)
    try:
        await weather([server.url], tmp_path / "home" / SQLITE_FILE, [killing(server)] * 12, [server])
        await require_monitor_passes(server.url, tmp_path)
    finally:
        server.stop()
