"""The stored ledger as a Merkle tree: its roots, proofs and tiles. Each takes one read of a few rows."""

from collections.abc import Iterable

from meldhall.ledger.tiles import Tile, write_leaves
from meldhall.ledger.tree import Span, TreeEdge, consistency_spans, inclusion_spans, joined
from meldhall.store.interface import Store, StoreUnavailable


async def edge_of(store: Store, size: int) -> TreeEdge:
    return TreeEdge(size, await _hashes(store, Span(0, size).complete_parts()))


async def root_of(store: Store, size: int) -> bytes:
    return (await edge_of(store, size)).root


async def inclusion_path(store: Store, index: int, size: int) -> tuple[bytes, ...]:
    return await _hashes(store, inclusion_spans(index, size))


async def consistency_path(store: Store, old: int, size: int) -> tuple[bytes, ...]:
    return await _hashes(store, consistency_spans(old, size))


async def tile_bytes(store: Store, tile: Tile) -> bytes | None:
    """None if the ledger does not reach that far."""
    spans = tile.spans
    if spans[-1].end > await store.ledger.size():
        return None
    if tile.level is None:
        return write_leaves(each.leaf.encode() for each in await store.ledger.leaves(spans[0].start, tile.width))
    return b"".join(await _hashes(store, spans))


async def _hashes(store: Store, spans: Iterable[Span]) -> tuple[bytes, ...]:
    parts = [span.complete_parts() for span in spans]
    wanted = {part.end - 1 for each in parts for part in each}
    stored = await store.ledger.hashes(wanted)
    if len(stored) < len(wanted):
        raise StoreUnavailable("the ledger has lost leaves that it had a moment ago")
    return tuple(joined([part.hash_in(stored[part.end - 1]) for part in each]) for each in parts)
