"""Who can read the store in a database that grants each new table to others, and whose owner is no superuser."""

import re
import secrets
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg
import pytest

from meldhall.store.connect import open_store
from meldhall.store.interface import Search, StoreUnavailable, StoreUnusable
from meldhall.store.migrations import PROJECTIONS
from meldhall.store.snapshot import read_snapshot
from tests.cli.running import meldhall
from tests.hosting.manual import ROOT, example
from tests.store.appends import append, backed_up, listing, projection

RELEASED = (ROOT / "tests/release/format-1/postgres.sql").read_text("utf-8")
ROLES = {"owner": "LOGIN", "app": "LOGIN", "reporter": "LOGIN", "anon": "NOLOGIN"}


@pytest.fixture
async def host(database_url):
    """The roles' `names` and `urls`, and `run`, which runs SQL as one. New tables go to `anon` and `reporter`."""
    admin, real, suffix = await asyncpg.connect(database_url), urlsplit(database_url), secrets.token_hex(6)
    names = {role: f"{role}_{suffix}" for role in ROLES}
    urls = {
        role: real._replace(netloc=f"{name}:{suffix}@{real.hostname}:{real.port}").geturl()
        for role, name in names.items()
    }

    async def run(role, script):
        await admin.execute(f"SET ROLE {names[role]}")
        try:
            return await admin.execute(re.sub(r"<(\w+)>", lambda found: names[found[1]], script))
        finally:
            await admin.execute("RESET ROLE; RESET search_path")

    async def readable_by(role):
        found = []
        for (table,) in await admin.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"):
            try:
                found += [table] * (await run(role, f"SELECT FROM {table}") != "SELECT 0")
            except asyncpg.InsufficientPrivilegeError:
                continue
        return found

    for role, name in names.items():
        await admin.execute(f"CREATE ROLE {name} {ROLES[role]} PASSWORD '{suffix}'")
    await admin.execute(f"GRANT CREATE ON SCHEMA public TO {names['owner']}")
    await run("owner", "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO <anon>, <reporter>")
    yield SimpleNamespace(names=names, urls=urls, run=run, readable_by=readable_by, admin=admin)
    for name in names.values():
        await admin.execute(f"DROP OWNED BY {name} CASCADE; DROP ROLE {name}")
    await admin.close()


async def plays(url, stream):
    store = await open_store(url)
    try:
        assert await store.append([append(stream, listing=listing(1, "Ann"))]) == {stream}
        assert await store.append([append(stream, 2, listing=listing(1, "Bo"))]) == {stream}
        await store.reset_projections()
        await store.project([projection(stream, 2, listing=listing(1, "Bo"))])
        assert stream in [each.stream for each in await store.search(Search(kind="table", player="Bo", limit=9))]
    finally:
        await store.close()
    assert [seq for name, seq, *_ in await backed_up(url) if name == stream] == [1, 2]


async def test_default_grants_give_nothing_in_a_new_store_and_other_programs_tables_keep_theirs(host):
    await host.run("owner", "CREATE TABLE members AS SELECT 'Ann' AS name")
    await plays(host.urls["owner"], "a")
    assert await host.readable_by("anon") == await host.readable_by("reporter") == ["members"]
    assert await host.admin.fetchval(
        "SELECT array_agg(tablename::text) FROM pg_tables WHERE schemaname = 'public' AND NOT rowsecurity"
    ) == ["members"]
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        await host.run("anon", "TRUNCATE heads")


async def test_a_released_store_is_closed_when_its_owner_opens_it(host):
    await host.run("owner", RELEASED)
    assert "events" in await host.readable_by("anon")
    await plays(host.urls["owner"], "a")
    assert await host.readable_by("anon") == await host.readable_by("reporter") == []


async def test_granting_every_table_again_does_not_let_in_a_role_that_cannot_log_in(host):
    await plays(host.urls["owner"], "a")
    await host.run("owner", "GRANT ALL ON ALL TABLES IN SCHEMA public TO <anon>")
    assert await host.readable_by("anon") == []
    with pytest.raises(asyncpg.InsufficientPrivilegeError, match="row-level security"):
        await host.run("anon", "INSERT INTO events VALUES ('b', 1, '')")


async def test_a_role_that_ran_a_released_store_without_owning_it_goes_on_and_gets_each_new_table(host):
    await host.run("owner", RELEASED)
    await host.run("owner", example("sql").replace("meldhall_app", "<app>"))
    owner = await open_store(host.urls["owner"])
    await plays(host.urls["app"], "a")

    await host.run("owner", f"DROP TABLE {', '.join(PROJECTIONS)}")
    await owner.reset_projections()
    await owner.close()
    await plays(host.urls["app"], "b")
    assert await host.readable_by("anon") == await host.readable_by("reporter") == []


async def test_a_role_that_may_not_make_the_tables_is_told_that_the_owner_must(host, tmp_path):
    await host.run("owner", "CREATE TABLE schema_version AS SELECT 0 AS version")
    await host.run("owner", example("sql").replace("meldhall_app", "<app>"))
    with pytest.raises(StoreUnusable, match="only the tables' owner can bring"):
        await open_store(host.urls["app"])
    assert meldhall("shards", home=tmp_path, database_url=host.urls["owner"]).returncode == 0
    await host.run("owner", example("sql").replace("meldhall_app", "<app>"))
    await plays(host.urls["app"], "a")


async def test_closing_a_store_gives_way_to_a_long_reader_and_is_done_afterwards(host):
    await plays(host.urls["owner"], "a")
    await host.run("owner", "ALTER TABLE events DISABLE ROW LEVEL SECURITY; GRANT SELECT ON events TO PUBLIC")
    assert await host.readable_by("anon") == ["events"]
    async with host.admin.transaction():
        await host.admin.execute("SELECT FROM events")
        with pytest.raises(StoreUnavailable, match="lock timeout"):
            await open_store(host.urls["owner"])
    await plays(host.urls["owner"], "b")
    assert await host.readable_by("anon") == []


async def test_a_role_that_is_shut_out_is_told_so_and_sees_no_empty_store(host):
    await plays(host.urls["owner"], "a")
    for attempt in open_store, lambda url: read_snapshot(url, print):
        with pytest.raises(StoreUnusable, match="permission denied for table"):
            await attempt(host.urls["reporter"])
    await host.run("owner", example("sql").replace("meldhall_app", "<reporter>, <anon>"))
    await plays(host.urls["reporter"], "b")

    await host.admin.execute(f"GRANT {host.names['anon']} TO {host.names['app']}")
    for attempt in open_store, lambda url: read_snapshot(url, print):
        with pytest.raises(StoreUnusable, match="row-level security hides the store from the role anon"):
            await attempt(f"{host.urls['app']}?role={host.names['anon']}")
