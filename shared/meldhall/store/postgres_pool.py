"""Connections to Postgres: their settings, a time-out on every use, and their errors told as the store's own."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlsplit

import asyncpg

from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.migrations import PROJECTION_MISSING

if TYPE_CHECKING:
    Session = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

CONNECTIONS = 8
CALL_SECONDS = 5.0
UPKEEP_SECONDS = 3600.0  # for migrations and rebuilds, which read whole tables

_SETTINGS = {
    "application_name": "meldhall",
    "synchronous_commit": "on",
    "default_transaction_isolation": "read committed",  # under a stricter one a rival's write would fail the batch
    "idle_in_transaction_session_timeout": "10s",  # a frozen process must not keep its locks
    "client_connection_check_interval": "1s",  # nor a statement run on after its caller has given up
    # Planning a batch costs more than running it, so each statement is planned once. A plan made while the tables
    # are small must still suit them when they are large.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "jit": "off",
}
# By SQLSTATE class: connection, rolled back, out of disk or memory, shutting down, I/O; a standby; a lock.
_PASSING = ("08", "40", "53", "57", "58", "25006", "25P03", "55P03")
# A wrong password, database or schema; no permission.
_LASTING = ("28", "3D", "3F", "42501")


class Pool:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]", address: str) -> None:
        self._pool = pool
        self.address = address

    @classmethod
    async def open(cls, url: str) -> "Pool":
        """The URL is only checked here. The first `session` connects."""
        address = _address(url)
        pool = await asyncpg.create_pool(
            url,
            min_size=0,
            max_size=CONNECTIONS,
            max_queries=1_000_000,
            reset=_leave_as_is,
            server_settings=_SETTINGS,
        )
        return cls(pool, address)

    @asynccontextmanager
    async def session(self, seconds: float = CALL_SECONDS) -> AsyncIterator["Session"]:
        try:
            async with asyncio.timeout(seconds):
                session = await self._acquire()
                try:
                    yield session
                except BaseException:
                    # Hanging up rolls back. Handing it back would wait for a server that may never answer.
                    with suppress(asyncpg.InterfaceError):  # it is gone already
                        session.terminate()
                    raise
                finally:
                    await self._pool.release(session)
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            raise self._explained(error) from None

    async def close(self) -> None:
        with suppress(TimeoutError, OSError):  # the pool then cuts its connections
            await asyncio.wait_for(self._pool.close(), CALL_SECONDS)

    async def _acquire(self) -> "Session":
        try:
            return await self._pool.acquire()
        except (ssl.SSLCertVerificationError, asyncpg.ClientConfigurationError) as error:
            raise StoreUnusable(f"cannot connect to Postgres at {self.address}: {error}") from None
        except (ValueError, OverflowError):  # the driver's words may quote the URL
            raise StoreUnusable(_MALFORMED) from None

    def _explained(self, error: Exception) -> Exception:
        """The store's own error for trouble with the server. Anything else is a fault in the program, and stays."""
        state = getattr(error, "sqlstate", None) or ""
        if isinstance(error, asyncpg.UndefinedTableError):
            return StoreUnavailable(PROJECTION_MISSING)
        if state.startswith(_LASTING):
            return StoreUnusable(f"Postgres at {self.address} refuses: {error}")
        if state and not state.startswith(_PASSING):
            return error
        return StoreUnavailable(f"Postgres at {self.address} is unavailable: {str(error) or 'no answer in time'}")


_MALFORMED = (
    "the database URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? # or % in the password percent-encoded"
)


def _address(url: str) -> str:
    """Host, port and database, without the password. One with a stray delimiter would spill into those parts."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise StoreUnusable(_MALFORMED) from None
    stray = "@" in parts.path or any("@" in name for name, _ in parse_qsl(parts.query, keep_blank_values=True))
    if stray or parts.fragment or parts.netloc.count("@") > 1:
        raise StoreUnusable(_MALFORMED)
    return parts.netloc.rpartition("@")[2] + parts.path


async def _leave_as_is(_: object) -> None:
    """No use leaves anything behind in a session, so the pool's own reset would be a wasted round trip."""
