"""What the operator has erased, kept in memory so that pages can say so and caches can forget it.

No refusal depends on this: whoever reads an erased stream meets its tombstone in the store.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Set
from contextlib import suppress

from msgspec import DecodeError, Struct, json

from meldhall.store.interface import Store, StoreUnavailable

LOOK_EVERY = 1.0  # seconds; `meldhall erase` writes to the store, and announces nothing


class _Leaf(Struct):
    players: list[str | None] = []


class Erasures:
    def __init__(self, store: Store, forget: Callable[[Set[str]], None]) -> None:
        """`forget` is given the ids of the streams that have just been erased."""
        self._store = store
        self._forget = forget
        self._size = 0  # of the ledger when it was last read
        self._ids: set[str] = set()
        self._games = Counter[str | None]()

    def __contains__(self, stream: object) -> bool:
        return stream in self._ids

    def count(self, streams: Iterable[str]) -> int:
        return sum(stream in self._ids for stream in streams) if self._ids else 0

    def games_of(self, account: str) -> int:
        """How many of the erased tables have leaves that name it."""
        return self._games[account]

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            with suppress(StoreUnavailable):
                await self.refresh()

    async def refresh(self) -> None:
        size, found = await self._store.erasures.since(self._size)
        if size < self._size:  # the database has been put back under us
            self._size, self._ids, self._games = 0, set(), Counter()
            size, found = await self._store.erasures.since(0)
        leaves = await self._store.ledger.leaves_of(found) if found else {}
        self._size = size
        if new := set(found) - self._ids:
            self._ids |= new
            for stream in new & leaves.keys():
                with suppress(DecodeError):
                    self._games.update(json.decode(leaves[stream].leaf, type=_Leaf).players)
            self._forget(new)
