"""A tournament plays on through one fault of each kind. Each outage that is longer than a turn times nobody out."""

import asyncio
import sys

import pytest

from tests.faults import stack
from tests.faults.crowd import playing
from tests.faults.reckoning import reckon, require_clean_logs

TURN = 3  # seconds
SMALL = {"players": 6, "rounds": 2, "options": {"max_hands": 1, "max_turns": 12}, "turn": TURN}


async def test_the_full_stack_loses_nothing_and_times_nobody_out(tmp_path, database_url, broker_url):
    async with stack.relayed(tmp_path, database_url, broker_url) as (services, database, broker):
        others = [service for service in services.all if service.kind not in ("gateway", "referee")]
        async with playing([services.url], stack.OPERATOR, **SMALL) as crowd:
            await stack.survive(crowd, stack.kill(*services["gateway"], seconds=TURN))
            await stack.survive(crowd, stack.kill(*services["referee"], *others, seconds=TURN))
            await stack.survive(crowd, stack.cut(broker, TURN + 0.5))
            await stack.survive(crowd, stack.cut(database, 0.3))
        assert (await asyncio.to_thread(reckon, services.url, crowd))["clock_restarted"]
    require_clean_logs(services.all)
    assert [service.exit_code for service in services.all] == [0] * len(services.all)


@pytest.mark.skipif(sys.platform != "linux", reason="the disk is filled by a limit that only Linux can set")
async def test_the_embedded_server_survives_a_kill_and_a_full_disk(tmp_path):
    server = stack.Embedded(tmp_path)
    await stack.start(server)
    try:
        async with playing([server.url], stack.OPERATOR, **SMALL) as crowd:
            await stack.survive(crowd, stack.kill(server))
            await stack.survive(crowd, stack.fill_disk(server, 1))
        reckon(server.url, crowd)
    finally:
        server.stop()
    assert "The database is back" in server.output()
    require_clean_logs([server])
