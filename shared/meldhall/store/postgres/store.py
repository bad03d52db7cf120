"""The store in Postgres, which any number of processes may share. A batch of appends is one statement."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, starmap
from operator import itemgetter
from typing import cast

import asyncpg
from msgspec import json, structs

from meldhall.store.derived import DerivedTables
from meldhall.store.erasures import ErasureTables
from meldhall.store.interface import Append, ClockSetting, Listed, Overdue, Projection, Row, Search, StoreUnusable
from meldhall.store.ledger import LedgerTables
from meldhall.store.lobby import search_sql
from meldhall.store.migrations import OF_STREAMS, PROJECTIONS, STORE_ID, orphans_sql, projection_script, upgrade
from meldhall.store.packing.packed_stream import PackedStream
from meldhall.store.packing.tables import HAS_COMMANDS, PackedTables
from meldhall.store.postgres import sql
from meldhall.store.postgres.access import guard_tables, stored_version
from meldhall.store.postgres.pool import UPKEEP_SECONDS, Pool
from meldhall.store.postgres.shared_sql import PostgresSql
from meldhall.store.seeks import SeekTables
from meldhall.stream.event import Role

# Held while the schema or the projections are being rewritten, until the transaction ends.
_BEGIN_UPKEEP = f"BEGIN; SELECT pg_advisory_xact_lock({STORE_ID});"


class PostgresStore:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        shared = PostgresSql(pool)
        self.ledger, self.derived, self.seeks = LedgerTables(shared), DerivedTables(shared), SeekTables(shared)
        self.packed, self.erasures = PackedTables(shared), ErasureTables(shared)
        self._fetch = shared.fetch

    @classmethod
    async def open(cls, url: str, writing: bool = False) -> "PostgresStore":
        pool = await Pool.open(url, writing)
        try:
            await _migrate(pool)
        except BaseException:
            await pool.close()
            raise
        return cls(pool)

    async def append(self, appends: Sequence[Append]) -> set[str]:
        if not appends:
            return set()
        heads = _columns((*_head(each.projection), each.rows[0].seq - 1, each.previous) for each in appends)
        rows = _columns(
            (each.projection.stream, row.seq, row.entry, row.secret, row.command)
            for each in appends
            for row in each.rows
        )
        if any(each.projection.listing for each in appends):
            listings = _listings(each.projection for each in appends)
            [(written,)] = await self._fetch(sql.APPEND_AND_LIST, *heads, *rows, listings)
        else:
            [(written,)] = await self._fetch(sql.APPEND, *heads, *rows)
        return set(written)

    async def read(self, after: Mapping[str, int], limit: int) -> dict[str, list[Row]]:
        found = await self._fetch(sql.READ, list(after), list(after.values()), limit)
        pages = {}
        for stream, group in groupby(found, itemgetter(0)):
            stored = list(group)
            rows = [Row(seq, entry, secret, command) for _, seq, entry, secret, command, _ in stored]
            if (data := stored[0][-1]) is not None:
                rows[:1] = self.packed.rows(PackedStream(stream, rows[0].seq, data), after[stream], limit)
            pages[stream] = rows[:limit]
        return pages

    async def heads(self, streams: Sequence[str]) -> dict[str, int]:
        return {stream: seq for stream, seq in await self._fetch(sql.HEADS, streams) if seq}

    async def overdue(
        self, roles: Collection[Role], now: int, limit: int, after: Overdue | None = None
    ) -> list[Overdue]:
        start = (after.due, after.stream) if after else (-1, "")
        return list(starmap(Overdue, await self._fetch(sql.OVERDUE, now, *start, limit, list(roles))))

    async def search(self, search: Search) -> list[Listed]:
        if "\0" in f"{search.rules}{search.player}{search.before and search.before[1]}":
            return []  # Postgres can neither hold such text nor be asked for it
        query, arguments = search_sql(search, "$")
        async with self._pool.session() as session:
            # The best index depends on the values: nearly every table has ended.
            await session.execute("BEGIN; SET LOCAL plan_cache_mode = force_custom_plan")
            found = await session.fetch(query, *arguments)
            await session.execute("COMMIT")
        return list(starmap(Listed, found))

    async def streams(self, after: str, limit: int) -> list[str]:
        return [stream for (stream,) in await self._fetch(sql.STREAMS, after, limit)]

    async def reset_projections(self) -> None:
        async with self._pool.session(UPKEEP_SECONDS) as session:
            for table in PROJECTIONS:
                # CREATE INDEX IF NOT EXISTS holds up writers even where there is nothing to create.
                if not await session.fetchval("SELECT to_regclass($1)::text", table):
                    await session.execute(f"{_BEGIN_UPKEEP} {projection_script('postgres', table)}")
                    await guard_tables(session)
                    await session.execute("COMMIT")
            for table in OF_STREAMS:
                await session.execute(orphans_sql(table))

    async def project(self, projections: Sequence[Projection]) -> None:
        if not projections:
            return
        heads = _columns(map(_head, projections))
        async with self._pool.session() as session:
            await session.execute(_BEGIN_UPKEEP)
            # With these rows held, no append is under way that the next statement cannot see.
            await session.execute(sql.HOLD_HEADS, heads[0])
            await session.execute(sql.OVERWRITE_AND_LIST, *heads, _listings(projections))
            await session.execute("COMMIT")

    async def shards(self) -> int:
        [(count,)] = await self._fetch("SELECT shards FROM settings")
        return int(count)

    async def set_shards(self, count: int) -> None:
        await self._fetch("UPDATE settings SET shards = $1", count)

    async def clock(self) -> tuple[int, ClockSetting]:
        [(wall, *setting)] = await self._fetch(sql.CLOCK)
        return wall, ClockSetting(*setting)

    async def set_clock(self, old: ClockSetting, new: ClockSetting) -> bool:
        return bool(await self._fetch(sql.SET_CLOCK, new.offset, new.since, old.offset, old.since))

    async def key_fingerprint(self) -> str | None:
        [(fingerprint,)] = await self._fetch("SELECT key_fingerprint FROM settings")
        return cast(str | None, fingerprint)

    async def set_key_fingerprint(self, old: str | None, new: str) -> bool:
        return bool(await self._fetch(sql.SET_KEY_FINGERPRINT, new, old))

    async def has_commands(self) -> bool:
        async with self._pool.session(UPKEEP_SECONDS) as session:  # it reads past every imported entry
            return bool(await session.fetch(HAS_COMMANDS))

    async def reclaim(self, rewrite: bool) -> None:
        async with self._pool.session(UPKEEP_SECONDS) as session:
            if not rewrite:  # for a role that does not own the table it does nothing, and autovacuum does it later
                await session.execute("VACUUM (TRUNCATE false) events")
                return
            if not await session.fetchval(sql.MAY_REWRITE):
                raise StoreUnusable(f"only the tables' owner can rewrite the database {self._pool.address}")
            await session.execute("VACUUM FULL events, packed_streams, heads, listings, players, seeks")

    async def close(self) -> None:
        await self._pool.close()


def _columns(rows: Iterable[tuple[object, ...]]) -> list[tuple[object, ...]]:
    return list(zip(*rows, strict=True))


def _head(projection: Projection) -> tuple[object, ...]:
    return projection.stream, projection.seq, projection.hash, projection.owed_by, projection.due


def _listings(projections: Iterable[Projection]) -> str:
    listed = [
        {"stream": each.stream, "ended_at": each.ended_at, **structs.asdict(each.listing)}
        for each in projections
        if each.listing
    ]
    return json.encode(listed).decode()


async def _migrate(pool: Pool) -> None:
    async with pool.session() as session:
        encoding = session.get_settings().server_encoding
    if encoding != "UTF8":
        raise StoreUnusable(f"the database {pool.address} has the encoding {encoding}; create it with ENCODING 'UTF8'")
    async with pool.session(UPKEEP_SECONDS) as session:
        await session.execute(_BEGIN_UPKEEP)
        if not await session.fetchval("SELECT to_regclass('schema_version')::text"):
            await session.execute("CREATE TABLE schema_version AS SELECT 0 AS version")
        script, version = upgrade("postgres", await stored_version(session))
        if script:
            try:
                await session.execute(f"{script} UPDATE schema_version SET version = {version}")
            except asyncpg.DuplicateTableError as error:
                raise StoreUnusable(f"the database {pool.address} is in use by some other program: {error}") from None
            except asyncpg.InsufficientPrivilegeError as error:
                why = f"only the tables' owner can bring the database {pool.address} up to date: {error}"
                raise StoreUnusable(why) from None
        await guard_tables(session)
        await session.execute("COMMIT")
