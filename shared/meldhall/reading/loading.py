"""Putting whole streams into a store, as a restore and an import do, and a backup's ledger."""

from collections.abc import AsyncIterator, Iterable

from meldhall.ledger.tree import TreeEdge
from meldhall.reading.backup import EraLine, LeafLine
from meldhall.store.interface import Append, Store
from meldhall.store.ledger import StoredLeaf

ROWS_A_COMMIT = 2_000


async def load(store: Store, appends: Iterable[Append]) -> AsyncIterator[tuple[Append, bool]]:
    """Store each stream whole. Yields it with True once it is committed, or with False if its id is already taken."""
    remaining = iter(appends)
    while batch := _batch(remaining):
        stored = await store.append(batch)
        for append in batch:
            yield append, append.projection.stream in stored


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


def _batch(appends: Iterable[Append]) -> list[Append]:
    batch, rows = [], 0
    for append in appends:
        batch.append(append)
        rows += len(append.rows)
        if rows >= ROWS_A_COMMIT:
            break
    return batch
