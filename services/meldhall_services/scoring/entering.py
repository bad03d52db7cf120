"""Giving each stream that has ended its leaf in the ledger. Rival workers may do it at once: one append wins."""

import structlog
from prometheus_client import Counter

from meldhall.ledger.leaves import Leaf, leaf_of, unlisted_leaf
from meldhall.log.canonical import jcs
from meldhall.reading.histories import CachedStream
from meldhall.reading.ledger import edge_of
from meldhall.store.ledger import StoredLeaf, Unentered
from meldhall.stream.history import History
from meldhall.stream.stream_type import listed_kind
from meldhall.worker.spec import WorkerContext

STREAMS_A_COMMIT = 100

LEAVES = Counter("meldhall_leaves", "Leaves added to the ledger")
log = structlog.get_logger()


async def enter_some(context: WorkerContext) -> int:
    """Enter the streams that have waited longest. Returns how many were waiting, up to one commit's worth."""
    store = context.store
    if not await store.ledger.waiting(1):
        return 0
    # The size is read first. A stream that a rival enters after that moves the size on, and this append then fails.
    edge = await edge_of(store, await store.ledger.size())
    waiting, leaves = await store.ledger.waiting(STREAMS_A_COMMIT), []
    for each in waiting:
        if each.needs_leaf and (history := await _ended(context, each)):
            leaf = jcs(_leaf(history))
            leaves.append(StoredLeaf(edge.size, leaf.decode(), edge.add(leaf), each.stream))
    if await store.ledger.append(leaves, [each.stream for each in waiting]):
        LEAVES.inc(len(leaves))
    return len(waiting)


def _leaf(history: History) -> Leaf:
    stream_type, state = history.stream_type, history.state
    assert stream_type
    if stream_type.listing(state).kind == listed_kind(stream_type.noun, unlisted=True):
        return unlisted_leaf(history.stream, history.hash, history.at)
    fields = stream_type.leaf_fields(state)
    return leaf_of(stream_type.noun, history.stream, history.seq, history.hash, history.at, fields)


async def _ended(context: WorkerContext, waiting: Unentered) -> History | None:
    """A table that this process has just ended is in its cache. Any other stream is replayed outside that."""
    history = context.cache.get(waiting.stream).history
    # A stream whose first entry is damaged has the hash of an empty one, and so does one that is not in the cache.
    if history.hash == waiting.hash and _has_ended(history):
        return history
    cached, histories = CachedStream(waiting.stream), context.new_cache()
    if not await histories.read_the_rest(cached) or not _has_ended(cached.history):
        log.error("A damaged stream gets no leaf until it is mended and `rebuild` is run", stream=waiting.stream)
        return None
    return cached.history


def _has_ended(history: History) -> bool:
    return history.stream_type is not None and history.stream_type.listing(history.state).ended
