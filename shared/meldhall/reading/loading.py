"""Putting whole streams into a store, as a restore and an import do, and a backup's ledger."""

from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

from meldhall.ledger.tree import TreeEdge
from meldhall.log.entry import GENESIS
from meldhall.reading.backup import EraLine, LeafLine, Restorable
from meldhall.store.interface import Append, Store
from meldhall.store.ledger import StoredLeaf

ROWS_A_COMMIT = 2_000

Stream = TypeVar("Stream")


async def load(store: Store, appends: Iterable[Append]) -> AsyncIterator[tuple[Append, bool]]:
    """Store each stream whole. Yields it with True once it is committed, or with False if its id is already taken."""
    remaining = iter(appends)
    while batch := _batch(remaining, lambda append: len(append.rows)):
        stored = await store.append(batch)
        for append in batch:
            yield append, append.projection.stream in stored


async def put_back(store: Store, streams: Iterable[Restorable]) -> AsyncIterator[tuple[Restorable, bool]]:
    """`load` for a backup's streams. One that is packed or erased has no first row, so it cannot be appended."""
    remaining = iter(streams)
    while batch := _batch(remaining, lambda each: each.entries):
        ordinary = [each for each in batch if not each.packed and each.rows[0].seq == 1]
        others = [each for each in batch if each.packed or each.rows[0].seq != 1]
        stored = await store.append([Append(GENESIS, each.rows, each.projection) for each in ordinary])
        if others and not await store.heads(ids := [each.projection.stream for each in others]):
            rows = [(each.projection.stream, row) for each in others for row in each.rows]
            await store.packed.put_back([each.packed for each in others if each.packed], rows)
            await store.project([each.projection for each in others])
            stored.update(ids)
        for each in batch:
            yield each, each.projection.stream in stored


async def load_ledger(store: Store, lines: Iterable[EraLine | LeafLine]) -> bool:
    """False if the store has leaves already. Load it before the streams, or they would all wait for leaves."""
    edge, leaves = TreeEdge(), []
    for line in lines:
        if isinstance(line, EraLine):
            await store.ledger.add_era(len(await store.ledger.eras()), line)
            continue
        leaves.append(StoredLeaf(edge.size, line.leaf, edge.add(line.leaf.encode()), line.stream))
        if len(leaves) == ROWS_A_COMMIT:
            if not await store.ledger.append(leaves):
                return False
            leaves = []
    return await store.ledger.append(leaves)


def _batch(streams: Iterable[Stream], length: Callable[[Stream], int]) -> list[Stream]:
    batch, rows = [], 0
    for stream in streams:
        batch.append(stream)
        rows += length(stream)
        if rows >= ROWS_A_COMMIT:
            break
    return batch
