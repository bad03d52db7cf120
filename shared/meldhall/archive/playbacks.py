"""Earlier points of stored tables, from a small cache of their playbacks."""

from collections import OrderedDict

from meldhall.archive.rows import pages
from meldhall.history import History, entries_in
from meldhall.playback import Playback, Replay
from meldhall.store.interface import Row, Store
from meldhall.table.kind import TABLE

MOST_PLAYBACKS = 64


class Playbacks:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: OrderedDict[str, Playback] = OrderedDict()

    async def current(self, table: str) -> Playback:
        playback = await self.catch_up(self._kept.get(table) or Playback(table))
        playback.latest.of(TABLE)
        self._kept[table] = playback
        self._kept.move_to_end(table)
        if len(self._kept) > MOST_PLAYBACKS:
            self._kept.popitem(last=False)
        return playback

    async def catch_up(self, playback: Playback) -> Playback:
        async for rows in pages(self._store, playback.latest.stream, playback.latest.seq):
            playback.add(entries_in(rows))
        return playback

    async def history_at(self, playback: Playback, seq: int) -> History:
        start, _ = playback.stretch(playback.hand_at(seq))
        return start.after(await self._rows(start, seq))

    async def replay(self, playback: Playback, hand: int) -> Replay:
        return playback.replay(hand, entries_in(await self._rows(*playback.stretch(hand))))

    async def _rows(self, start: History, until: int) -> list[Row]:
        return [row async for rows in pages(self._store, start.stream, start.seq, until) for row in rows]
