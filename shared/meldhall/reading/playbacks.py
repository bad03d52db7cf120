"""Earlier points of stored tables, from a small cache of their playbacks. All of it is done within a CPU share."""

from collections.abc import AsyncIterator, Callable, Set

from cachetools import LRUCache

from meldhall.moderation.masks import Masks
from meldhall.reading.corrections import correction_of
from meldhall.reading.histories import Histories
from meldhall.reading.rows import pages
from meldhall.store.interface import Row, Store
from meldhall.stream.history import History, entries_in
from meldhall.table.playback import Playback
from meldhall.throttle.cpu_share import CpuShare

MOST_PLAYBACKS = 64


class Playbacks:
    def __init__(self, store: Store, histories: Histories, share: CpuShare, masks: Callable[[], Masks]) -> None:
        self._masks = masks
        self._histories = histories
        self._store = store
        self._share = share
        self._kept: LRUCache[str, Playback] = LRUCache(MOST_PLAYBACKS)

    async def current(self, table: str, client: str | None) -> Playback:
        """The up-to-date playback of a table that exists.

        It is put in the cache before it is read, so that all who ask at once share the work.
        """
        return await self.catch_up(self._kept.setdefault(table, Playback(table)), client)

    def reached(self, table: str) -> int:
        return self._kept[table].latest.seq if table in self._kept else 0

    def forget(self, tables: Set[str]) -> None:
        for table in tables & self._kept.keys():
            del self._kept[table]

    async def catch_up(self, playback: Playback, client: str | None) -> Playback:
        async for rows in pages(self._store, playback.latest.stream, playback.latest.seq):
            await self._share.mapper(client)(lambda row: playback.add(entries_in([row])), rows)
        playback.correction = await correction_of(self._histories, playback.table, self._masks())
        playback.shown = lambda table: self._masks().table(table)
        return playback

    async def history_at(self, playback: Playback, seq: int, client: str | None) -> History:
        history, _ = playback.stretch(playback.hand_at(seq))

        def step(row: Row) -> None:
            nonlocal history
            history = history.after([row])

        async for rows in pages(self._store, history.stream, history.seq, seq):
            await self._share.mapper(client)(step, rows)
        return history

    async def replay_json(self, playback: Playback, hand: int, client: str | None) -> AsyncIterator[bytes]:
        """The store is read before this returns, so that nothing can fail once the answer has begun."""
        start, last = playback.replayable(hand)
        rows: list[Row] = []
        async for page in pages(self._store, start.stream, start.seq, last):
            rows += await self._share.mapper(client)(lambda row: row, page)  # the reading alone takes its turns too
        return (
            b"".join(made) async for made in self._share.slices(client, playback.replay_json(hand, entries_in(rows)))
        )
