"""The server, `meldhall pack`, `meldhall erase` and Postgres are killed in the middle of their work, for real."""

import asyncio
import subprocess
from contextlib import ExitStack, suppress
from random import Random
from time import monotonic

import pytest

from infra.postgres import Postgres
from infra.services import MELDHALL
from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable
from meldhall.stream.history import tombstone_in
from meldhall_services.runtime.settings import Installation
from tests.cli.running import environment
from tests.gateway.scenes import Evening
from tests.ledger.scenes import club, command, finish, proof
from tests.packing.scenes import flags, rows_of

pytestmark = [pytest.mark.soak, pytest.mark.timeout(900)]

KILLS = 8  # of each program, at most


async def filled(home, url):
    """The id of a tournament whose erasure takes many commits, beside other tables."""
    async with club(home, url, rate_limits=False) as hall:
        await finish(hall, 300)
        bots = [{"name": f"Bot {number}", "bot": "greedy"} for number in range(160)]
        plan = {"rules": "gin", "options": {"max_hands": 1}, "settings": {"auto_start": True, "auto_close": True}}
        evening = await Evening.open(hall, bots, format="swiss", rounds=3, **plan)
        await evening.direct("start", {"round": 1})
        await proof(hall, evening.id, "tournaments")
    return evening.id


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_nothing_is_lost_and_nothing_is_half_done(kind, tmp_path, server_folder):
    random, home, killed = Random(1), tmp_path / "home", []
    with ExitStack() as servers:
        postgres = servers.enter_context(Postgres(server_folder / "postgres")) if kind == "postgres" else None
        url = postgres and postgres.url
        tournament = await filled(home, url)
        written, _ = await rows_of(home, url)
        doomed = {stream for stream in written if stream.startswith(tournament)}
        store = await open_store(Installation(home, url).store_location)

        async def done():
            query = "SELECT (SELECT count(*) FROM packed_streams), (SELECT count(*) FROM leaves)"
            while True:
                with suppress(StoreUnavailable):  # a connection from before the kill
                    return tuple((await store.ledger._sql.fetch(query))[0])

        async def kill_at_work(*arguments):
            """A moment after its first commit. False if it got to its end first."""
            before = await done()
            program = [*MELDHALL, *map(str, (*arguments, *flags(home, url)))]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            child = await asyncio.create_subprocess_exec(*program, env=environment(), **quiet)
            until = monotonic() + 60
            while child.returncode is None and monotonic() < until:
                if await done() != before:
                    break
                await asyncio.sleep(0.002)
            await asyncio.sleep(random.uniform(0, 0.02))
            was_at_work = child.returncode is None
            if kills_database := was_at_work and postgres and len(killed) % 2:
                await asyncio.to_thread(postgres.kill)
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
            if kills_database:
                await asyncio.to_thread(postgres.start)
            killed.extend([arguments[0]] * was_at_work)
            await done()
            now, erased = (await rows_of(home, url))[0], await store.erasures.among(written)
            assert erased <= doomed
            assert all(len(now[stream]) == 1 and tombstone_in(now[stream][0]) for stream in erased)
            assert [stream for stream in written.keys() - erased if now[stream] != written[stream]] == []
            return was_at_work

        erase = "erase", tournament, "--reason", "A demand", "--yes"
        serve = "serve", "--port", 0, "--pack-after", 0, "--limits", "packing_share=100"
        for arguments in (serve, ("pack", "--older-than", 0), erase):
            for _ in range(KILLS):
                if not await kill_at_work(*arguments):
                    break
        for arguments in (erase, ("pack", "--older-than", 0), ("rebuild",), ("verify", "--store")):
            await command(*arguments, *flags(home, url))
        now, packed = await rows_of(home, url)
        assert await store.erasures.among(written) == doomed
        await store.close()
    print(f"{kind}: killed at work: {[(each, killed.count(each)) for each in dict.fromkeys(killed)]}")
    assert {stream: now[stream] for stream in packed} == {s: written[s] for s in written.keys() - doomed}
    assert min(killed.count(each) for each in ("serve", "pack", "erase")) >= 3
