"""The ledger and every entry of a store as they stood at one instant, read while play goes on."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from meldhall.store.interface import StoreUnusable
from meldhall.store.ledger import ERAS

Part = Literal["eras", "leaves", "entries"]
Take = Callable[[Part, list[tuple[Any, ...]]], None]

PAGE = 500
LONGEST_SECONDS = 86_400.0

# One transaction sees one instant, so no tournament is ahead of its tables, and no leaf ahead of its stream.
_QUERIES: dict[Part, str] = {
    "eras": ERAS,
    "leaves": "SELECT leaf, stream FROM leaves ORDER BY place",
    "entries": """
        SELECT stream, seq, entry, secret, command, NULL AS data FROM events
        UNION ALL SELECT stream, seq, NULL, NULL, NULL, data FROM packed_streams
        ORDER BY stream, seq
    """,
}


async def read_snapshot(location: str | Path, take: Take) -> None:
    """`take` is given the rows of each part in turn, a page at a time. Each stream's are together and in order.

    A row of `entries` ends with the data of a packed stream, if that is what it is, and otherwise with None.
    """
    if isinstance(location, Path):
        _from_sqlite(location, take)
    else:
        await _from_postgres(location, take)


def _from_sqlite(path: Path, take: Take) -> None:
    try:
        # Not `mode=ro`, which could not remove SQLite's side files on leaving.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as db:
            db.execute("BEGIN")
            for part, query in _QUERIES.items():
                cursor = db.execute(query)
                while rows := cursor.fetchmany(PAGE):
                    take(part, rows)
    except sqlite3.Error as error:
        raise StoreUnusable(f"the store {path} cannot be read: {error}") from None


async def _from_postgres(url: str, take: Take) -> None:
    from meldhall.store.postgres.access import stored_version
    from meldhall.store.postgres.pool import Pool

    pool, trouble = await Pool.open(url), None
    try:
        async with (
            pool.session(LONGEST_SECONDS) as session,
            session.transaction(isolation="repeatable_read", readonly=True),
        ):
            # `take` may write to a slow disk.
            await session.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            await stored_version(session)
            for part, query in _QUERIES.items():
                cursor = await session.cursor(query)
                while not trouble and (rows := await cursor.fetch(PAGE)):
                    try:
                        take(part, [tuple(row) for row in rows])
                    except OSError as error:  # raised later, or the session would report it as a database outage
                        trouble = error
    finally:
        await pool.close()
    if trouble:
        raise trouble
