"""Every entry of a store as it stood at one instant, read while play goes on."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from meldhall.store.interface import StoreUnusable

SnapshotRow = tuple[str, int, str, str | None, str | None]  # stream, seq, entry, secret, command
Take = Callable[[list[SnapshotRow]], None]

PAGE = 2_000
LONGEST_SECONDS = 86_400.0

# One statement sees one instant, so no tournament is ahead of its tables or behind them.
_EVERY_ROW = "SELECT stream, seq, entry, secret, command FROM events ORDER BY stream, seq"


async def read_snapshot(location: str | Path, take: Take) -> None:
    """`take` is given the rows a page at a time, each stream's together and in order."""
    if isinstance(location, Path):
        _from_sqlite(location, take)
    else:
        await _from_postgres(location, take)


def _from_sqlite(path: Path, take: Take) -> None:
    try:
        # Not `mode=ro`, which could not remove SQLite's side files on leaving.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as db:
            cursor = db.execute(_EVERY_ROW)
            while rows := cursor.fetchmany(PAGE):
                take(rows)
    except sqlite3.Error as error:
        raise StoreUnusable(f"the store {path} cannot be read: {error}") from None


async def _from_postgres(url: str, take: Take) -> None:
    from meldhall.store.postgres.access import stored_version
    from meldhall.store.postgres.pool import Pool

    pool, trouble = await Pool.open(url), None
    try:
        async with pool.session(LONGEST_SECONDS) as session, session.transaction(readonly=True):
            await session.execute(
                "SET LOCAL idle_in_transaction_session_timeout = 0"
            )  # `take` may write to a slow disk
            await stored_version(session)
            cursor = await session.cursor(_EVERY_ROW)
            while not trouble and (rows := await cursor.fetch(PAGE)):
                try:
                    take([tuple(row) for row in rows])
                except OSError as error:  # raised later, or the session would report it as a database outage
                    trouble = error
    finally:
        await pool.close()
    if trouble:
        raise trouble
