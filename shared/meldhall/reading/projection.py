"""What the store keeps of a stream besides its entries, and rebuilding it from them."""

from collections.abc import AsyncIterator

from meldhall.reading.histories import CachedStream, Histories
from meldhall.store.interface import Projection, Store
from meldhall.stream.history import History
from meldhall.stream.stream_type import Now

# When the next worker must act at once, the one that appended wakes it. The stored due time is this much later, so that
# the timekeeper sends a second wake only if the first was lost.
GRACE_MS = 1_000
STREAMS_A_STEP = 50


def projection(history: History, stored: History | None = None) -> Projection:
    """The listing is left out if it is the same as that of `stored`, the stream as it was last projected."""
    if history.tombstone:
        return Projection(history.stream, history.seq, history.hash, None, None, None)
    stream_type, state = history.stream_type, history.state
    assert stream_type
    debt = stream_type.owed(state)
    unchanged = stored and stored.seq and stream_type.summary(stored.state) == stream_type.summary(state)
    listing = None if unchanged else stream_type.listing(state)
    if debt is None:
        ended_at = history.at if listing and listing.ended and stream_type.in_ledger else None
        return Projection(history.stream, history.seq, history.hash, None, None, listing, ended_at)
    due = history.at + GRACE_MS if debt.due is None else debt.due
    return Projection(history.stream, history.seq, history.hash, debt.role, due, listing)


async def rebuild(store: Store, now: Now) -> AsyncIterator[tuple[int, set[str]]]:
    """Refill every projection, safely beside running workers. Yields each step's count and its unreadable streams."""
    await store.reset_projections()
    last = ""
    while streams := await store.streams(last, STREAMS_A_STEP):
        step = [CachedStream(stream) for stream in streams]
        unreadable = await Histories(store, now).catch_up(step)
        await store.project([projection(cached.history) for cached in step if cached.history.stream not in unreadable])
        yield len(streams), unreadable
        last = streams[-1]
