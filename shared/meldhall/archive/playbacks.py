"""Earlier points of stored tables, from a small cache of their playbacks."""

from cachetools import LRUCache

from meldhall.archive.rows import pages
from meldhall.history import History, entries_in
from meldhall.playback import Playback, Replay
from meldhall.store.interface import Row, Store

MOST_PLAYBACKS = 64


class Playbacks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: LRUCache[str, Playback] = LRUCache(MOST_PLAYBACKS)

    async def current(self, table: str) -> Playback:
        """Of a table that exists. It is kept before it is read, so that all who ask at once share the work."""
        return await self.catch_up(self._kept.setdefault(table, Playback(table)))

    def reached(self, table: str) -> int:
        return self._kept[table].latest.seq if table in self._kept else 0

    async def catch_up(self, playback: Playback) -> Playback:
        async for rows in pages(self._store, playback.latest.stream, playback.latest.seq):
            playback.add(entries_in(rows))
        return playback

    async def history_at(self, playback: Playback, seq: int) -> History:
        start, _ = playback.stretch(playback.hand_at(seq))
        return start.after(await self._rows(start, seq))

    async def replay(self, playback: Playback, hand: int) -> Replay:
        return playback.replay(hand, entries_in(await self._rows(*playback.replayable(hand))))

    async def _rows(self, start: History, until: int) -> list[Row]:
        return [row async for rows in pages(self._store, start.stream, start.seq, until) for row in rows]
