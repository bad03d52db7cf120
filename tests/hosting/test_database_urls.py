"""libpq's parameters in the database URL: each works, or ends in a sentence."""

import asyncio
import os
import socket
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import asyncpg
import psutil
import pytest

from infra.postgres import Postgres
from infra.process import free_port
from infra.scratch import scratch_folder
from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.postgres.connector import set_up
from meldhall.store.postgres.pool import Pool
from meldhall.store.snapshot import read_snapshot
from tests.cli.running import meldhall
from tests.hosting.manual import example
from tests.infra.certificates import Certificates
from tests.infra.relay import Relay
from tests.store.appends import append, backed_up


@asynccontextmanager
async def session_at(url):
    pool = await Pool.open(url)
    try:
        async with pool.session() as session:
            yield session
    finally:
        await pool.close()


async def is_encrypted(url):
    async with session_at(url) as session:
        return await session.fetchval("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")


@pytest.fixture(scope="module")
def with_tls():
    """A server's URL by the name on its certificate, and the authority's file."""
    with scratch_folder() as folder:
        made = Certificates(folder)
        with Postgres(
            folder / "postgres", {"ssl": "on", "ssl_cert_file": made.server, "ssl_key_file": made.server}
        ) as server:
            yield server.url.replace("127.0.0.1", "localhost"), made.root


async def test_a_store_and_its_backup_take_the_parameters_that_hosts_hand_out(database_url):
    url = (
        f"{database_url}?connect_timeout=10&pgbouncer=true&channel_binding=prefer&gssencmode=disable&keepalives=1"
        "&sslcompression=0&sslsni=1&client_encoding=LATIN1&load_balance_hosts=disable&sslrootcert="
    )
    store = await open_store(url)
    await store.append([append("a", by="Žofie")])
    await store.close()
    assert [entry for _, _, entry, _, _ in await backed_up(url)] == ['{"seq":1,"by":"Žofie"}']


@pytest.mark.parametrize(
    ("parameters", "setting", "value"),
    [
        ("", "application_name", "meldhall"),
        ("application_name=club&fallback_application_name=other", "application_name", "club"),
        ("fallback_application_name=other", "application_name", "other"),
        ("search_path=rummy", "search_path", "rummy"),
        ("options=-c%20work_mem%3D9MB", "work_mem", "9MB"),
        ("options=-c%20synchronous_commit%3Doff", "synchronous_commit", "on"),
        ("synchronous_commit=off", "synchronous_commit", "on"),
        ("", "client_connection_check_interval", "1s"),
    ],
)
async def test_a_parameter_sets_the_session_but_never_its_durability(database_server, parameters, setting, value):
    async with session_at(f"{database_server}?{parameters}") as session:
        assert await session.fetchval(f"SHOW {setting}") == value


async def test_keepalives_are_set_on_the_socket(database_server):
    def sockets():
        ours = psutil.Process().net_connections("tcp")
        return {each for each in ours if each.raddr and each.raddr.port == urlsplit(database_server).port}

    before = sockets()
    async with session_at(f"{database_server}?keepalives_interval=7&keepalives_count=4"):
        with socket.socket(fileno=os.dup((sockets() - before).pop().fd)) as link:
            assert link.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 7
            assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 4


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("channel_binding=require", "cannot do channel_binding=require.*sslmode=verify-full"),
        ("gssencmode=require", "gssencmode asks: it may only be disable or prefer"),
        ("require_auth=scram-sha-256", "require_auth asks: remove it"),
        ("sslcertmode=require", "sslcertmode"),
        ("oauth_client_secret=s3cret", "oauth_client_secret"),
        ("connect_timeout=soon", "connect_timeout must be a whole number"),
        ("keepalives_count=99999999", "keepalives_count is more than this system allows"),
        ("target_session_attrs=best", "target_session_attrs must be one of"),
        ("sslmode=require", "offers no TLS"),
        ("ssl=true", "offers no TLS"),
        ("sslrootcert=system", "offers no TLS"),
        ("sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
        ("sslmode=verify-ca&sslrootcert=/absent/root.pem", "sslrootcert file /absent/root.pem cannot be read"),
        ("sslcert=/absent/me.pem", "sslcert file /absent/me.pem cannot be read"),
        (f"sslmode=verify-ca&sslrootcert={os.devnull}", "no certificate"),
        ("connection_limit=5", 'unrecognized configuration parameter "connection_limit"'),
        ("options=--nonsense", "nonsense"),
        ("work_mem=lots", "work_mem"),
    ],
)
async def test_what_cannot_work_is_refused_in_one_sentence(database_server, parameters, cause):
    url = f"{database_server}?{parameters}"
    for attempt in (lambda: open_store(url), lambda: read_snapshot(url, print)):
        with pytest.raises(StoreUnusable, match=cause) as raised:
            await attempt()
        assert not any(part in str(raised.value) for part in ("\n", "s3cret", urlsplit(url).password + "@"))


async def test_a_demand_in_a_variable_or_a_service_file_is_not_passed_over(database_server, monkeypatch, tmp_path):
    (tmp_path / "services").write_text("[club]\nrequire_auth=scram-sha-256\n")
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    with pytest.raises(StoreUnusable, match="require_auth"):
        await open_store(f"{database_server}?service=club")
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(StoreUnusable, match="channel_binding"):
        await open_store(database_server)


def test_a_server_that_can_never_connect_ends_and_does_not_wait(database_url, tmp_path):
    done = meldhall("serve", "--port", 0, home=tmp_path, database_url=f"{database_url}?sslrootcert=system")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "offers no TLS" in done.stderr


async def test_the_systems_authorities_are_trusted_and_no_others(with_tls, monkeypatch):
    url, root = with_tls
    url += "?" + urlsplit(example("text").partition("=")[2].strip().strip("'")).query
    with pytest.raises(StoreUnusable, match="certificate verify failed"):
        await is_encrypted(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(root))  # where OpenSSL looks for the system's
    assert await is_encrypted(url)
    assert await is_encrypted(url.partition("?")[0] + "?sslrootcert=system")
    with pytest.raises(StoreUnusable, match="mismatch"):
        await is_encrypted(url.replace("localhost", "127.0.0.1"))


async def test_an_authority_may_be_named_by_its_file(with_tls):
    url, root = with_tls
    assert await is_encrypted(f"{url}?sslmode=verify-full&sslrootcert={root}")


async def test_a_setting_that_the_server_refuses_or_lacks_is_done_without(database_server):
    """A server that cannot check on its client refuses the setting as it does a value out of range."""
    connection = await asyncpg.connect(database_server)
    await set_up(connection, {"client_connection_check_interval": "-1", "not_yet_invented": "1", "work_mem": "9MB"})
    assert await connection.fetchval("SELECT current_setting('work_mem') || current_setting('jit')") == "9MBoff"
    await connection.close()


async def test_a_silent_host_and_a_closed_one_are_passed_over(database_url):
    real = urlsplit(database_url)
    login, closed = real.netloc.rpartition("@")[0], free_port()
    async with Relay(database_url) as silent:
        silent.stall()
        first = urlsplit(silent.url).port
        in_front = f"postgresql://{login}@127.0.0.1:{first},127.0.0.1:{closed},{real.hostname}:{real.port}{real.path}?"
        behind = f"postgresql://{login}@{real.path}?host=127.0.0.1,{real.hostname}&port={closed},{real.port}&"
        for url in in_front, behind:
            async with session_at(f"{url}connect_timeout=2") as session:
                assert await session.fetchval("SELECT current_database()") == real.path[1:]


@pytest.mark.soak
async def test_of_two_hosts_the_one_that_takes_writes_is_used_before_and_after_a_takeover(server_folder):
    with Postgres(server_folder / "primary") as primary:
        await (await open_store(primary.url)).close()
        with primary.standby(server_folder / "standby") as standby:
            both = standby.url.replace("/postgres", f",127.0.0.1:{primary.port}/postgres")
            await (await open_store(both)).close()
            store = await open_store(both, writing=True)
            assert await store.append([append("a")]) == {"a"}
            with pytest.raises(StoreUnavailable, match="it is a standby"):
                await open_store(standby.url, writing=True)
            with pytest.raises(StoreUnusable, match="target_session_attrs=standby"):
                await open_store(f"{both}?target_session_attrs=standby", writing=True)

            await asyncio.to_thread(primary.stop)  # which first sends the standby all that it has
            while not await backed_up(both):
                pass
            with pytest.raises(StoreUnavailable):
                await store.append([append("a", 2)])
            async with session_at(standby.url) as session:
                await session.execute("SELECT pg_promote()")
            assert await store.append([append("a", 2)]) == {"a"}
            await store.close()
