"""A tournament behind a delay: it shows no result before the table's broadcast at that delay has shown it."""

from collections.abc import Set

from cachetools import LRUCache

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import Entry, read_entry
from meldhall.reading.rows import pages
from meldhall.store.interface import Store
from meldhall.stream.history import History
from meldhall.stream.stream_type import Now
from meldhall.table.events import Dealt, HandScored
from meldhall.throttle.cpu_share import CpuShare
from meldhall.tournament.events import ResultRecorded
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT

MOST_POSITIONS = 32  # each of one tournament at one delay
MOST_TABLES = 4_096


class DelayedTournaments:
    def __init__(self, store: Store, now: Now, share: CpuShare) -> None:
        self._store = store
        self._now = now
        self._share = share
        self._positions: LRUCache[tuple[str, int], History] = LRUCache(MOST_POSITIONS)
        self._longest_hands: LRUCache[str, int] = LRUCache(MOST_TABLES)

    def reached(self, tournament: str, delay: int) -> int:
        return self._positions.get((tournament, delay), empty_history(tournament)).seq

    def forget(self, tournaments: Set[str]) -> None:
        for key in [key for key in self._positions if key[0] in tournaments]:
            del self._positions[key]

    async def on_air(self, latest: Tournament, delay: int, client: str | None) -> Tournament:
        """The tournament as far as it may be shown at this delay.

        Entries are shown in order, so a result that must wait holds back those recorded after it.
        """
        key = latest.id, delay
        history = self._positions.get(key, empty_history(latest.id))
        if history.seq >= latest.seq and history.hash != latest.hash:  # the store has been restored
            history = empty_history(latest.id)
        async for rows in pages(self._store, latest.id, history.seq, latest.seq):
            for row in rows:
                entry = read_entry(row.entry)
                if history.seq and not await self._is_due(history.of(TOURNAMENT), entry, delay * 1000, client):
                    return history.of(TOURNAMENT)
                async with self._share.turn(client):
                    history = self._positions[key] = history.after([row])
        return history.of(TOURNAMENT)

    async def _is_due(self, before: Tournament, entry: Entry, delay_ms: int, client: str | None) -> bool:
        if not before.rounds:  # there is nothing to give away yet
            return True
        age = self._now() - entry.at
        if age < delay_ms:
            return False
        event = TOURNAMENT.event(entry)
        # No hand is longer than its round, so the table of an old result need not be read.
        if not isinstance(event, ResultRecorded) or age >= entry.at - before.rounds[-1].started_at:
            return True
        return age >= await self._longest_hand(event.table, client)

    async def _longest_hand(self, table: str, client: str | None) -> int:
        """The milliseconds that an ended table's longest hand took. Its broadcast ends at least that far behind."""
        if table in self._longest_hands:
            return self._longest_hands[table]
        if await self._store.erasures.among([table]):  # it has no broadcast to wait for
            return 0
        longest = dealt_at = 0
        async for rows in pages(self._store, table):
            for entry in await self._share.mapper(client)(lambda row: read_entry(row.entry), rows):
                if entry.type == Dealt.name():
                    dealt_at = entry.at
                elif entry.type == HandScored.name():
                    longest = max(longest, entry.at - dealt_at)
        self._longest_hands[table] = longest
        return longest
