"""What only a server can suffer: a wrong address, cut and stalled connections, and restarts."""

import asyncio
import traceback
from contextlib import suppress
from urllib.parse import urlsplit

import asyncpg
import pytest

from infra.postgres import Postgres
from infra.process import free_port
from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.postgres.pool import CONNECTIONS, Pool
from tests.infra.relay import Relay
from tests.store.appends import append


@pytest.fixture
def location(database_url):
    return database_url


@pytest.mark.parametrize(
    ("url", "kind", "cause"),
    [
        ("postgresql://{user}:s3cret@{server}/postgres", StoreUnusable, "password authentication failed"),
        ("postgresql://{user}:{password}@{server}/absent", StoreUnusable, '"absent" does not exist'),
        ("postgresql://{user}:s3cret@{closed}/postgres", StoreUnavailable, "Postgres at 127.0.0.1"),
        ("postgresql://{closed}/postgres?user=a@b&password=s3cret", StoreUnavailable, "Postgres at 127.0.0.1"),
        ("postgresql://{user}:s3cret@127.0.0.1:port/postgres", StoreUnusable, "malformed"),
        ("postgresql://127.0.0.1:s3cret/x@{server}/postgres", StoreUnusable, "percent-encoded"),
        ("postgresql://127.0.0.1:s3cret?x@{server}/postgres", StoreUnusable, "percent-encoded"),
        ("postgresql://{user}:x@s3cret@{server}/postgres", StoreUnusable, "percent-encoded"),
        ("postgresql://{user}:s3cret@{server}/postgres?sslmode=perhaps", StoreUnusable, "sslmode"),
        ("postgresql://{user}:s3cret@{server}/postgres?sslmode", StoreUnusable, "malformed"),
        ("postgresql://{user}@{server}/postgres", StoreUnusable, "password"),
        ("mysql://{user}:s3cret@{server}/postgres", StoreUnusable, "must start with postgresql://"),
        ("host=127.0.0.1 password=s3cret", StoreUnusable, "must start with postgresql://"),
    ],
)
async def test_a_wrong_url_is_explained_without_its_password(database_server, url, kind, cause):
    real = urlsplit(database_server)
    server, closed = f"{real.hostname}:{real.port}", f"127.0.0.1:{free_port()}"
    with pytest.raises(kind, match=cause) as raised:
        await open_store(url.format(user=real.username, password=real.password, server=server, closed=closed))
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


async def test_commits_wait_for_the_disk_whatever_the_databases_default(location, by_hand):
    await by_hand(f"ALTER DATABASE {urlsplit(location).path[1:]} SET synchronous_commit = off")
    pool = await Pool.open(location)
    async with pool.session() as session:
        assert await session.fetchval("SHOW synchronous_commit") == "on"
    await pool.close()


async def test_a_stalled_server_times_out_and_uses_up_no_connection(location):
    async def ask(seconds):
        async with pool.session(seconds) as session:
            return await session.fetchval("SELECT 7")

    async with Relay(location) as relay:
        pool = await Pool.open(relay.url)
        await asyncio.gather(*(ask(30) for _ in range(CONNECTIONS)))
        relay.stall()
        failures = await asyncio.gather(*(ask(0.1) for _ in range(3 * CONNECTIONS)), return_exceptions=True)
        assert all(isinstance(each, StoreUnavailable) and "no answer in time" in str(each) for each in failures)
        relay.resume()
        assert await ask(30) == 7
        await pool.close()


async def test_an_append_cut_off_in_flight_is_unavailable_and_the_next_succeeds(location, store):
    await store.append([append("a")])
    holder = await asyncpg.connect(location)
    await holder.execute("BEGIN; SELECT FROM heads FOR UPDATE")
    waiting = asyncio.create_task(store.append([append("a", 2)]))
    end_waiter = """
        SELECT pg_terminate_backend(pid) FROM pg_locks
        WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))
    """
    while not await holder.fetchval(end_waiter):
        assert not waiting.done()
    with pytest.raises(StoreUnavailable):
        await waiting
    await holder.close()
    assert await store.append([append("a", 2)]) == {"a"}


async def test_no_answered_append_is_lost_when_the_server_is_killed_or_stopped(server_folder):
    answered, progress = {}, asyncio.Event()

    async def write(stream):
        while True:
            with suppress(StoreUnavailable):
                seq = (await store.heads([stream])).get(stream, 0)
                assert seq >= answered.get(stream, 0)
                if await store.append([append(stream, seq + 1)]):
                    answered[stream] = seq + 1
                    progress.set()
                continue
            await asyncio.sleep(0.02)

    async def all_have_written_more():
        before = dict(answered)
        while any(answered.get(stream, 0) < before.get(stream, 0) + 5 for stream in "abc"):
            progress.clear()
            await progress.wait()

    with Postgres(server_folder / "postgres") as server:
        store = await open_store(server.url)
        async with asyncio.TaskGroup() as group:
            writers = [group.create_task(write(stream)) for stream in "abc"]
            for fault in (server.kill, server.stop):
                await all_have_written_more()
                await asyncio.to_thread(fault)
                await asyncio.to_thread(server.start)
            await all_have_written_more()
            for writer in writers:
                writer.cancel()
        await store.close()
