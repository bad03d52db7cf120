"""Every stream of a store as a log, for `verify --store`. These logs show hands in play, so never export them."""

from collections.abc import AsyncIterator

from meldhall.catalogue.stream_types import STREAM_TYPES
from meldhall.reading.export import with_secret
from meldhall.reading.histories import CachedStream, Histories
from meldhall.reading.rows import every_stream, pages
from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import is_entry_of
from meldhall.stream.stream_type import Now


async def stored_logs(store: Store, now: Now) -> AsyncIterator[tuple[str, bytes]]:
    """Yields each stream's id and log. The logs of its parts come next, under that same id."""
    covered: set[str] = set()  # a part's id starts with its parent's, so it comes up soon after
    async for stream in every_stream(store):
        if stream in covered:
            covered.remove(stream)
            continue
        async for part, log in _with_parts(store, now, stream):
            if part != stream:
                covered.add(part)
            yield stream, log


async def _with_parts(store: Store, now: Now, stream: str) -> AsyncIterator[tuple[str, bytes]]:
    try:
        log = await _log(store, stream)
    except Refusal:  # it has been erased
        return
    cached = CachedStream(stream)
    if _may_have_parts(log.partition(b"\n")[0]) and not await Histories(store, now).catch_up([cached]):
        log = await _log(store, stream, cached.history.seq)  # it may have gone on, and must name no other parts
    yield stream, log
    for part in cached.history.stream_type.parts(cached.history.state) if cached.history.stream_type else ():
        async for each in _with_parts(store, now, part):
            yield each


def _may_have_parts(first: bytes) -> bool:
    """Whether a stream with this first entry can have parts. Only such a stream is replayed, to list them."""
    return any(each.part_prefix and is_entry_of(first, each.events[0]) for each in STREAM_TYPES)


async def _log(store: Store, stream: str, until: int | None = None) -> bytes:
    """The secret of a first entry is never part of a log."""
    lines = [
        with_secret(row) if row.secret and row.seq > 1 else row.entry + "\n"
        async for rows in pages(store, stream, until=until)
        for row in rows
    ]
    return "".join(lines).encode()
