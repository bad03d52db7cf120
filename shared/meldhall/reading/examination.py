"""Every stream of a store as a log to be audited, with the secrets of hands in play. It is not for export."""

from collections.abc import AsyncIterator

from meldhall.log.entry import is_entry_of
from meldhall.reading.export import with_secret
from meldhall.reading.histories import CachedStream, Histories
from meldhall.reading.rows import every_stream, pages
from meldhall.store.interface import Store
from meldhall.stream.stream_type import Now
from meldhall.tournament.events import Created


async def stored_logs(store: Store, now: Now) -> AsyncIterator[tuple[str, bytes]]:
    """Each stream's lines, with its id; a tournament's tables follow it, with the tournament's id."""
    covered: set[str] = set()  # a table's id starts with its tournament's, so it comes up soon after
    async for stream in every_stream(store):
        if stream in covered:
            covered.remove(stream)
            continue
        log = await _log(store, stream)
        held = CachedStream(stream)
        if is_entry_of(log.partition(b"\n")[0], Created) and not await Histories(store, now).catch_up([held]):
            log = await _log(store, stream, held.history.seq)  # it may have gone on, and must name no other tables
        yield stream, log
        for part in held.history.stream_type.parts(held.history.state) if held.history.stream_type else ():
            covered.add(part)
            yield stream, await _log(store, part)


async def _log(store: Store, stream: str, until: int | None = None) -> bytes:
    """The root, on a table's first entry, is never part of a log."""
    lines = [
        with_secret(row) if row.secret and row.seq > 1 else row.entry + "\n"
        async for rows in pages(store, stream, until=until)
        for row in rows
    ]
    return "".join(lines).encode()
