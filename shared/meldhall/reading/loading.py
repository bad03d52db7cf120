"""Putting whole streams into a store, as a restore and an import do."""

from collections.abc import AsyncIterator, Iterable

from meldhall.store.interface import Append, Store

ROWS_A_COMMIT = 2_000


async def load(store: Store, appends: Iterable[Append]) -> AsyncIterator[tuple[Append, bool]]:
    """Store each stream whole. Yields it with True once it is committed, or with False if its id is already taken."""
    remaining = iter(appends)
    while batch := _batch(remaining):
        stored = await store.append(batch)
        for append in batch:
            yield append, append.projection.stream in stored


def _batch(appends: Iterable[Append]) -> list[Append]:
    batch, rows = [], 0
    for append in appends:
        batch.append(append)
        rows += len(append.rows)
        if rows >= ROWS_A_COMMIT:
            break
    return batch
