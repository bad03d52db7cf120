"""Holding the stored ledger against the stored entries, for `verify --store`."""

from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec

from meldhall.ledger.fields import Malformed
from meldhall.ledger.leaves import read_leaf, subject_of, tag_of
from meldhall.ledger.tree import TreeEdge
from meldhall.log.entry import read_entry
from meldhall.moderation import acts
from meldhall.moderation.strikes import strike_leaf, strike_seq
from meldhall.store.erasures import PREFIX
from meldhall.store.interface import Row, Store
from meldhall.store.ledger import StoredLeaf
from meldhall.store.packing.packed_stream import LOST
from meldhall.stream.history import tombstone_in
from meldhall.stream.stream_type import UnknownEvent

PAGE = 500


async def ledger_faults(store: Store) -> AsyncIterator[tuple[str | None, str]]:
    """Each with the stream that it is about. A fault in the tree is the last, as all later hashes depend on it."""
    edge = TreeEdge()
    while leaves := await store.ledger.leaves(edge.size, PAGE):
        streams = [each.stream.removeprefix(PREFIX) for each in leaves if each.stream]
        heads = await store.heads(streams)
        ends = await store.read({stream: seq - 1 for stream, seq in heads.items()}, 1)
        erased = await store.erasures.among(streams)
        for each in leaves:
            if (index := edge.size) != each.index or edge.add(each.leaf.encode()) != each.hashes:
                yield None, f"Leaf {index:,} is missing, or is not the one that the tree was built with"
                return
            if each.stream and (seq := strike_seq(each.stream)):
                if not await _records_strike(store, each, seq):
                    yield acts.STREAM, f"The store does not have the strike that leaf {index:,} records"
            elif each.stream and (stream := each.stream.removeprefix(PREFIX)) in erased:
                if stream != each.stream and not any(map(tombstone_in, (await _first(store, stream)))):
                    yield stream, f"The store does not have the tombstone alone of what leaf {index:,} erases"
            elif each.stream and any(row.entry == LOST for row in ends.get(each.stream, ())):
                yield each.stream, f"The history that leaf {index:,} records is packed, and its row is damaged"
            elif each.stream and not any(_records(each, each.stream, row) for row in ends.get(each.stream, ())):
                yield each.stream, f"The store does not have the history that leaf {index:,} records"


async def _first(store: Store, stream: str) -> list[Row]:
    return (await store.read({stream: 0}, 1)).get(stream, [])


async def _records_strike(store: Store, stored: StoredLeaf, seq: int) -> bool:
    for row in (await store.read({acts.STREAM: seq - 1}, 1)).get(acts.STREAM, ()):
        with suppress(Malformed, msgspec.DecodeError, RecursionError, UnknownEvent):
            return read_leaf(stored.leaf) == strike_leaf(read_entry(row.entry))
    return False


def _records(stored: StoredLeaf, stream: str, last: Row) -> bool:
    with suppress(Malformed, msgspec.DecodeError, RecursionError):
        leaf = read_leaf(stored.leaf)
        return subject_of(leaf) == tag_of(stream) and leaf.get("hash") == read_entry(last.entry).hash
    return False
