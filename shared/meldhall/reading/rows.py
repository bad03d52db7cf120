"""Reading a stretch of one stream, a page at a time."""

from collections.abc import AsyncIterator

from meldhall.store.interface import Row, Store
from meldhall.stream.history import tombstone_in

PAGE = 500


async def pages(store: Store, stream: str, after: int = 0, until: int | None = None) -> AsyncIterator[list[Row]]:
    """The rows after one seq, up to and including another or to the stream's end. An erased stream is refused."""
    while until is None or after < until:
        wanted = PAGE if until is None else min(PAGE, until - after)
        rows = (await store.read({stream: after}, wanted)).get(stream, [])
        if rows:
            if tombstone := tombstone_in(rows[-1]):
                raise tombstone.refusal()
            yield rows
        if len(rows) < wanted:
            return
        after = rows[-1].seq


async def every_stream(store: Store) -> AsyncIterator[str]:
    """The ids, in byte order."""
    last = ""
    while streams := await store.streams(last, PAGE):
        for last in streams:
            yield last
