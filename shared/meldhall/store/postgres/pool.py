"""A pool of Postgres connections. Every use has a time-out, and the driver's errors become the store's own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

import asyncpg

from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.migrations import PROJECTION_MISSING
from meldhall.store.postgres.connector import PASSING, SHARED_SESSIONS, Connector
from meldhall.store.postgres.url import DatabaseUrl

if TYPE_CHECKING:
    Session = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

CONNECTIONS = 8
CALL_SECONDS = 5.0
UPKEEP_SECONDS = 3600.0  # for migrations and rebuilds, which read whole tables

# A wrong password, database or schema; no permission.
_LASTING = ("28", "3D", "3F", "42501")
# A prepared statement is missing, or another client's is in its place.
_NOT_OUR_SESSION = ("26000", "42P05")


class Pool:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]", connector: Connector, address: str) -> None:
        self._pool = pool
        self._connector = connector
        self.address = address

    @classmethod
    async def open(cls, url: str, writing: bool = False) -> "Pool":
        """The URL is only checked here. The first `session` connects: with `writing`, never to a standby."""
        database = DatabaseUrl.read(url)
        connector = Connector(database, writing)
        pool = await asyncpg.create_pool(
            connect=connector.connect, min_size=0, max_size=CONNECTIONS, max_queries=1_000_000, reset=_leave_as_is
        )
        return cls(pool, connector, database.address)

    @asynccontextmanager
    async def session(self, seconds: float = CALL_SECONDS) -> AsyncIterator["Session"]:
        try:
            async with asyncio.timeout(seconds + self._connector.extra_seconds):
                session = await self._pool.acquire()
                try:
                    yield session
                except BaseException:
                    # Closing the connection rolls back at once. Returning it to the pool open would wait for a
                    # server that may never answer.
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

    def _explained(self, error: Exception) -> Exception:
        """Turn trouble with the server into `StoreUnavailable` or `StoreUnusable`. Other errors are bugs, and stay."""
        state = getattr(error, "sqlstate", None) or ""
        if isinstance(error, asyncpg.UndefinedTableError):
            return StoreUnavailable(PROJECTION_MISSING)
        if state.startswith(_LASTING):
            return StoreUnusable(f"Postgres at {self.address} refuses: {error}")
        if state in _NOT_OUR_SESSION:
            return StoreUnusable(f"Postgres at {self.address} {SHARED_SESSIONS}")
        if state and not state.startswith(PASSING):
            return error
        return StoreUnavailable(f"Postgres at {self.address} is unavailable: {str(error) or 'no answer in time'}")


async def _leave_as_is(_: object) -> None:
    """Replaces the pool's reset of a returned connection, a wasted round trip since no caller leaves state in one."""
