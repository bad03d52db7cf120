"""The luck at stored tables, worked out one table at a time in a side process, so that it never holds up play."""

import asyncio
from collections.abc import Sequence, Set
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from meldhall.luck.tables import TableLuck, exported_luck
from meldhall.reading.damaged import Damaged
from meldhall.reading.export import export_stream
from meldhall.reading.rows import PAGE
from meldhall.store.interface import Store
from meldhall.stream.stream_type import Now
from meldhall.table.stream_type import TABLE
from meldhall.throttle.cpu_share import CpuShare
from meldhall.worker.side_process import SideProcess

MOST_KEPT = 20_000  # tables
MOST_ENTRIES = 10_000  # the first of a table
PATIENCE = 3.0  # seconds that one request works for
FRESH_MS = 600_000  # for which a table that has moved on is not waited for, or a large hall would never be all read

_aside = SideProcess("checks luck").run


class _Kept(NamedTuple):
    seq: int
    at: int
    luck: TableLuck | None


class TableLucks:
    def __init__(self, store: Store, now: Now, share: CpuShare) -> None:
        self._store = store
        self._now = now
        self._mapper = share.mapper("luck")
        self._kept: LRUCache[str, _Kept] = LRUCache(MOST_KEPT)
        self._turn = asyncio.Lock()
        self._reading: asyncio.Task[None] | None = None

    async def of(self, tables: Sequence[str]) -> tuple[list[TableLuck | None], int]:
        """The luck at those that could be read in time, with None for an unsound one; and how many are left."""
        heads: dict[str, int] = {}
        for start in range(0, len(tables), PAGE):
            found = await self._store.heads(tables[start : start + PAGE])
            erased = await self._store.erasures.among(found)
            heads |= {table: min(seq, MOST_ENTRIES) for table, seq in found.items() if table not in erased}
        behind = [table for table, seq in heads.items() if self._is_behind(table, seq)]
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for table in sorted(behind, key=self._read_at):
                    await self._catch_up(table, heads[table])
        stale = self._now() - FRESH_MS
        pending = sum(self._is_behind(table, heads[table]) and self._read_at(table) < stale for table in behind)
        return [kept.luck for table in tables if table in heads and (kept := self._kept.get(table))], pending

    def forget(self, tables: Set[str]) -> None:
        for table in tables & self._kept.keys():
            del self._kept[table]

    def _is_behind(self, table: str, seq: int) -> bool:
        return (kept := self._kept.get(table)) is None or kept.seq < seq

    def _read_at(self, table: str) -> int:
        return kept.at if (kept := self._kept.get(table)) else 0

    async def _catch_up(self, table: str, seq: int) -> None:
        """A table that is begun is finished, even if whoever asked has gone, and no other is begun until then."""
        async with self._turn:
            if self._reading:
                await asyncio.wait([self._reading])
            if self._is_behind(table, seq):
                self._reading = asyncio.create_task(self._read(table, seq))
                await asyncio.shield(self._reading)

    async def _read(self, table: str, seq: int) -> None:
        # The side process gets the public log, which has no card of a hand in play. To export a table as if it were
        # damaged spares this process from replaying it.
        chunks = [chunk async for chunk in export_stream(self._store, Damaged(table, TABLE, seq, ()), self._mapper)]
        luck = await _aside(partial(exported_luck, b"".join(chunks)))
        self._kept[table] = _Kept(seq, self._now(), luck)
