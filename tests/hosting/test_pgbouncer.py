"""The store behind a real PgBouncer, in each of its modes."""

import asyncio
from urllib.parse import urlsplit

import asyncpg
import pytest

from infra.pgbouncer import pgbouncer
from infra.services import Services
from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.postgres.connector import SETTINGS
from meldhall.store.postgres.pool import Pool
from tests.cli.running import meldhall
from tests.hosting.manual import example

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]

AS_IN_THE_MANUAL = example("ini").removeprefix("[pgbouncer]\n")


def test_in_session_mode_all_services_run_and_a_game_is_played_backed_up_and_verified(
    server_folder, database_url, broker_url, tmp_path
):
    with (
        pgbouncer(server_folder / "pooler", database_url, AS_IN_THE_MANUAL) as url,
        Services(tmp_path / "home", f"{url}?pgbouncer=true", broker_url, logs=tmp_path) as services,
    ):
        services.meldhall("simulate", "--rules", "gin", "--option", "max_hands=2")
        services.meldhall("rebuild")
        services.meldhall("backup", str(tmp_path / "backup"))
    assert meldhall("restore", tmp_path / "backup", home=tmp_path / "restored").returncode == 0
    assert '"verdict": "verified"' in meldhall("verify", "--store", "--json", home=tmp_path / "restored").stdout


async def test_in_session_mode_every_setting_holds(server_folder, database_url):
    direct = await asyncpg.connect(database_url)
    await direct.execute(f"ALTER DATABASE {urlsplit(database_url).path[1:]} SET synchronous_commit = off")
    await direct.close()
    with pgbouncer(server_folder / "pooler", database_url, AS_IN_THE_MANUAL) as url:
        for _ in range(2):  # the second is given a session that the pooler has reset
            pool = await Pool.open(url, writing=True)
            async with pool.session() as session:
                assert {name: await session.fetchval(f"SHOW {name}") for name in SETTINGS} == SETTINGS
            await pool.close()


@pytest.mark.parametrize("busy", [0, 2, 5])
@pytest.mark.parametrize("more", ["", "server_round_robin = 1", "default_pool_size = 1"])
@pytest.mark.parametrize("mode", ["transaction", "statement"])
async def test_shared_sessions_are_refused_and_left_as_they_were(server_folder, database_url, mode, more, busy):
    async def keep_busy(client):
        while not refused.is_set():
            await client.execute("SELECT pg_sleep(0.001)")

    with pgbouncer(server_folder / "pooler", database_url, f"pool_mode = {mode}\n{more}") as url:
        clients, refused = [await asyncpg.connect(url) for _ in range(busy + 1)], asyncio.Event()
        others = asyncio.gather(*map(keep_busy, clients[1:]))
        for _ in range(10):
            with pytest.raises(StoreUnusable, match=r"transaction mode.*session mode"):
                await open_store(url)
        refused.set()
        await others
        for left in "pg_prepared_statements", "pg_settings WHERE name = 'jit' AND source = 'session'":
            assert await clients[0].execute(f"SELECT FROM {left}") == "SELECT 0"
        await asyncio.gather(*(client.close() for client in clients))


def test_in_transaction_mode_a_command_ends_in_one_sentence(server_folder, database_url, tmp_path):
    assert meldhall("keys", "create", home=tmp_path).returncode == 0
    with pgbouncer(server_folder / "pooler", database_url, "pool_mode = transaction") as url:
        for command in ["serve", "--port", 0], ["backup", tmp_path / "backup"]:
            done = meldhall(*command, home=tmp_path, database_url=url)
            assert (done.returncode, done.stderr.count("\n")) == (1, 1)
            assert "transaction mode" in done.stderr


async def test_the_poolers_own_refusals_are_not_waited_out(server_folder, database_url):
    with pgbouncer(server_folder / "pooler", database_url, AS_IN_THE_MANUAL) as url:
        for wrong, cause in [
            (f"{url}?search_path=rummy", "unsupported startup parameter: search_path"),
            (f"{url}_absent", "no such database"),
            (url.replace("@", "x@"), "authentication failed"),
        ]:
            with pytest.raises(StoreUnusable, match=cause):
                await open_store(wrong)


async def test_a_full_pool_is_named(server_folder, database_url):
    with (
        pgbouncer(server_folder / "pooler", database_url, "pool_mode = session\ndefault_pool_size = 1") as url,
        pytest.raises(StoreUnavailable, match="pool is full"),
    ):
        await open_store(f"{url}?connect_timeout=2")
