"""The store in one SQLite file, which several processes may have open."""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import starmap
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any, cast

from meldhall.store.derived import DerivedTables
from meldhall.store.erasures import ErasureTables
from meldhall.store.interface import Append, ClockSetting, Listed, Overdue, Projection, Row, Search, StoreUnusable
from meldhall.store.ledger import LedgerTables
from meldhall.store.lobby import search_sql
from meldhall.store.migrations import OF_STREAMS, PROJECTIONS, STORE_ID, orphans_sql, projection_script, upgrade
from meldhall.store.packing.packed_stream import PackedStream
from meldhall.store.packing.tables import HAS_COMMANDS, LAST_SEQ, PackedTables
from meldhall.store.seeks import SeekTables
from meldhall.store.sqlite.file import SqliteFile
from meldhall.store.sqlite.shared_sql import SqliteSql
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Now
from meldhall.system.clocks import wall_clock

_LAST_SEQ = LAST_SEQ.format("?1")
_START = f"INSERT OR REPLACE INTO heads SELECT ?1, ?2, ?3, ?4, ?5 WHERE {_LAST_SEQ} IS NULL"
_ADVANCE = "UPDATE heads SET seq = ?2, hash = ?3, owed_by = ?4, due = ?5 WHERE stream = ?1 AND seq = ?6 AND hash = ?7"
_OVERWRITE = f"INSERT OR REPLACE INTO heads SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?2 = {_LAST_SEQ}"
_AWAIT_LEAF = "INSERT OR IGNORE INTO unentered SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM leaves WHERE stream = ?1)"
# A packed stream comes first, as a row without an entry.
_READ = """
    SELECT seq, NULL, NULL, data FROM packed_streams WHERE stream = ?1 AND seq > ?2
    UNION ALL SELECT seq, entry, secret, command FROM events WHERE stream = ?1 AND seq > ?2
    ORDER BY seq LIMIT ?3
"""
_OVERDUE = """
    SELECT stream, seq, owed_by, due FROM heads
    WHERE owed_by = ? AND due <= ? AND (due, stream) > (?, ?) ORDER BY due, stream LIMIT ?
"""
# One index seek a stream, where DISTINCT would read every entry.
_STREAMS = """
    WITH RECURSIVE found (stream) AS (
        SELECT min(stream) FROM events WHERE stream > ?1
        UNION ALL
        SELECT (SELECT min(stream) FROM events WHERE stream > found.stream) FROM found WHERE stream IS NOT NULL
        LIMIT ?2
    )
    SELECT stream FROM found WHERE stream IS NOT NULL
    UNION SELECT * FROM (SELECT stream FROM packed_streams WHERE stream > ?1 ORDER BY stream LIMIT ?2)
    ORDER BY stream LIMIT ?2
"""


class SqliteStore:
    def __init__(self, file: SqliteFile, wall: Now = wall_clock) -> None:
        self._file = file
        self._wall = wall
        sql = SqliteSql(file)
        self.ledger, self.derived, self.seeks = LedgerTables(sql), DerivedTables(sql), SeekTables(sql)
        self.packed, self.erasures = PackedTables(sql), ErasureTables(sql)

    @classmethod
    async def open(cls, path: Path) -> "SqliteStore":
        return cls(await SqliteFile.open(path, lambda db: _migrate(db, path)))

    async def append(self, appends: Sequence[Append]) -> set[str]:
        return await self._file.write(lambda db: {each.projection.stream for each in appends if _append(db, each)})

    async def read(self, after: Mapping[str, int], limit: int) -> dict[str, list[Row]]:
        return await self._file.read(
            lambda db: {stream: rows for stream, seq in after.items() if (rows := self._read(db, stream, seq, limit))}
        )

    async def heads(self, streams: Sequence[str]) -> dict[str, int]:
        query = f"SELECT {_LAST_SEQ}"
        return await self._file.read(
            lambda db: {stream: seq for stream in streams if (seq := db.execute(query, (stream,)).fetchone()[0])}
        )

    async def overdue(
        self, roles: Collection[Role], now: int, limit: int, after: Overdue | None = None
    ) -> list[Overdue]:
        start = (after.due, after.stream) if after else (-1, "")
        found = await self._file.read(
            lambda db: [Overdue(*row) for role in roles for row in db.execute(_OVERDUE, (role, now, *start, limit))]
        )
        return sorted(found, key=attrgetter("due", "stream"))[:limit]

    async def search(self, search: Search) -> list[Listed]:
        query, arguments = search_sql(search, "?")
        return list(starmap(Listed, await self._fetch(query, *arguments)))

    async def streams(self, after: str, limit: int) -> list[str]:
        return [stream for (stream,) in await self._fetch(_STREAMS, after, limit)]

    async def reset_projections(self) -> None:
        for table in PROJECTIONS:
            await self._file.write(partial(_run_script, script=projection_script("sqlite", table)))
        for table in OF_STREAMS:
            await self._update(orphans_sql(table))

    async def project(self, projections: Sequence[Projection]) -> None:
        def overwrite(db: Connection) -> None:
            for each in projections:
                if db.execute(_OVERWRITE, _head(each)).rowcount:
                    _list(db, each)

        await self._file.write(overwrite)

    async def shards(self) -> int:
        [(count,)] = await self._fetch("SELECT shards FROM settings")
        return int(count)

    async def set_shards(self, count: int) -> None:
        await self._update("UPDATE settings SET shards = ?", count)

    async def clock(self) -> tuple[int, ClockSetting]:
        query = "SELECT clock_offset, clock_since FROM settings"
        return await self._file.read(lambda db: (self._wall(), ClockSetting(*db.execute(query).fetchone())))

    async def set_clock(self, old: ClockSetting, new: ClockSetting) -> bool:
        query = "UPDATE settings SET clock_offset = ?, clock_since = ? WHERE clock_offset = ? AND clock_since = ?"
        return await self._update(query, new.offset, new.since, old.offset, old.since)

    async def key_fingerprint(self) -> str | None:
        [(fingerprint,)] = await self._fetch("SELECT key_fingerprint FROM settings")
        return cast(str | None, fingerprint)

    async def set_key_fingerprint(self, old: str | None, new: str) -> bool:
        return await self._update("UPDATE settings SET key_fingerprint = ? WHERE key_fingerprint IS ?", new, old)

    async def has_commands(self) -> bool:
        return bool(await self._fetch(HAS_COMMANDS))

    async def reclaim(self, rewrite: bool) -> None:
        if rewrite:  # SQLite uses free pages again by itself
            await self._file.rewrite()

    async def close(self) -> None:
        await self._file.close()

    def _read(self, db: Connection, stream: str, after: int, limit: int) -> list[Row]:
        """Another process may pack or erase the stream between two statements, so one sees both tables."""
        found = db.execute(_READ, (stream, after, limit)).fetchall()
        if not found or found[0][1] is not None:
            return list(starmap(Row, found))
        seq, _, _, data = found[0]
        return [*self.packed.rows(PackedStream(stream, seq, data), after, limit), *starmap(Row, found[1:])][:limit]

    async def _fetch(self, query: str, *arguments: object) -> list[Any]:
        return await self._file.read(lambda db: db.execute(query, arguments).fetchall())

    async def _update(self, query: str, *arguments: object) -> bool:
        return await self._file.write(lambda db: db.execute(query, arguments).rowcount > 0)


def _head(projection: Projection) -> tuple[object, ...]:
    return projection.stream, projection.seq, projection.hash, projection.owed_by, projection.due


def _append(db: Connection, append: Append) -> bool:
    projection, expected = append.projection, append.rows[0].seq - 1
    if expected:
        claimed = db.execute(_ADVANCE, (*_head(projection), expected, append.previous))
    else:
        claimed = db.execute(_START, _head(projection))
    if not claimed.rowcount:
        return False
    for row in append.rows:
        db.execute(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
            (projection.stream, row.seq, row.entry, row.secret, row.command),
        )
    _list(db, projection)
    return True


def _list(db: Connection, projection: Projection) -> None:
    stream, listing = projection.stream, projection.listing
    if listing is None:
        return
    if projection.ended_at is not None:
        db.execute(_AWAIT_LEAF, (stream, projection.ended_at))
    found_by = (listing.kind, listing.rules, listing.ended, listing.opened_at)
    db.execute(
        "INSERT OR REPLACE INTO listings VALUES (?, ?, ?, ?, ?, ?, ?)",
        (stream, *found_by, listing.summary, listing.played_by),
    )
    stored = set(db.execute("SELECT * FROM players WHERE stream = ?", (stream,)))
    wanted = {(stream, player, *found_by) for player in listing.players}
    db.executemany("DELETE FROM players WHERE stream = ? AND player = ?", [row[:2] for row in stored - wanted])
    db.executemany("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?)", wanted - stored)


def _migrate(db: Connection, path: Path) -> None:
    """Check the version first without the write lock, so that a store which is up to date opens however busy it is."""
    for begin in ("BEGIN", "BEGIN IMMEDIATE"):
        with db:
            db.execute(begin)
            [(owner,)] = db.execute("PRAGMA application_id")
            if owner != STORE_ID and db.execute("SELECT 1 FROM sqlite_master").fetchall():
                raise StoreUnusable(f"{path} is a database of some other program, not a Meldhall store")
            [(version,)] = db.execute("PRAGMA user_version")
            script, version = upgrade("sqlite", version)
            if not script:
                return
            if begin == "BEGIN IMMEDIATE":
                _run_script(db, f"{script}\nPRAGMA user_version = {version}; PRAGMA application_id = {STORE_ID};")


def _run_script(db: Connection, script: str) -> None:
    """Run a script inside the open transaction, which `executescript` would commit first."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
