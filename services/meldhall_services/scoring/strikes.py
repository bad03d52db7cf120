"""Giving each strike among the operator's acts its leaf in the ledger. Rival workers may do it at once: one wins."""

from contextlib import suppress

import msgspec

from meldhall.log.canonical import jcs
from meldhall.log.entry import read_entry
from meldhall.moderation import acts
from meldhall.moderation.strikes import stored_as, strike_leaf
from meldhall.reading.ledger import edge_of
from meldhall.store.interface import Store
from meldhall.store.ledger import StoredLeaf
from meldhall.stream.stream_type import UnknownEvent

ACTS_A_STEP = 200


class Strikes:
    """It stores no position. After a start it looks at every act again, and the ledger says which are done."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._done = 0  # the seq up to which every strike has its leaf

    async def enter_some(self) -> int:
        """Returns how many leaves were added."""
        store, due = self._store, {}
        head = (await store.heads([acts.STREAM])).get(acts.STREAM, 0)
        if head <= self._done:
            self._done = head  # it is lower if the database has been put back
            return 0
        rows = (await store.read({acts.STREAM: self._done}, ACTS_A_STEP)).get(acts.STREAM, [])
        for row in rows:
            with suppress(msgspec.DecodeError, UnknownEvent):  # `verify --store` finds a damaged act
                if leaf := strike_leaf(read_entry(row.entry)):
                    due[stored_as(row.seq)] = jcs(leaf)
        leaves = await self._lacking(due) if due else []
        if not rows or (leaves and not await store.ledger.append(leaves)):
            return 0
        self._done = rows[-1].seq
        return len(leaves)

    async def _lacking(self, due: dict[str, bytes]) -> list[StoredLeaf]:
        # The size is read first. A strike that a rival enters after that moves the size on, and the append then fails.
        edge = await edge_of(self._store, await self._store.ledger.size())
        entered = await self._store.ledger.leaves_of(due)
        return [
            StoredLeaf(edge.size, leaf.decode(), edge.add(leaf), stream)
            for stream, leaf in due.items()
            if stream not in entered
        ]
