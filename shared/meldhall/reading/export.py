"""A stream's public log, a page at a time."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import msgspec

from meldhall.log.entry import follows, read_entry
from meldhall.reading.damaged import Damaged, StoredStream, tombstone_of, types_of, with_parts
from meldhall.reading.histories import Histories
from meldhall.reading.rows import PAGE, pages
from meldhall.store.interface import Row, Store
from meldhall.stream.event import Event
from meldhall.stream.sealing import is_entry_of
from meldhall.stream.stream_type import StreamType
from meldhall.throttle.cpu_share import Mapper, map_at_once

_LAST_FEW = 4  # rows, among which a finished stream has the entry that releases its last secrets


async def export_log(
    store: Store, histories: Histories, stream: StoredStream, mapper: Mapper = map_at_once
) -> AsyncIterator[bytes]:
    """JSON Lines up to the head of `stream`, followed by the streams that belong to it."""
    async for each in with_parts(store, histories, stream):
        async for chunk in export_stream(store, each, mapper):
            yield chunk


async def export_stream(store: Store, stream: StoredStream, mapper: Mapper = map_at_once) -> AsyncIterator[bytes]:
    """One stream's rows as they are stored, even if damaged, with those secrets that have been released."""
    if tombstone_of(stream):
        return
    types = types_of(stream.stream_type)
    releasing = [event for each in types for event in each.events if event.releases_secrets]
    released = await _last_release(store, stream, releasing, mapper) if releasing else 0
    kept_back = [f'"{key}"' for each in types for key in each.never_exported]
    async for rows in pages(store, stream.stream, until=stream.seq):
        yield "".join(await mapper(partial(_line, released, kept_back), rows)).encode()


def export_unreplayed(
    store: Store, stream: str, stream_type: StreamType[Any], seq: int, mapper: Mapper = map_at_once
) -> AsyncIterator[bytes]:
    """`export_stream` up to `seq`, for a caller that knows the type."""
    return export_stream(store, Damaged(stream, stream_type, seq, ()), mapper)


async def _last_release(store: Store, stream: StoredStream, releasing: Sequence[type[Event]], mapper: Mapper) -> int:
    """The seq before which every secret has been released, or 0.

    Any entry may have been altered, so only one whose hash holds releases a secret.
    """
    until, count = stream.seq, _LAST_FEW
    while until > 1:
        after = max(0, until - count)
        rows = (await store.read({stream.stream: after}, until - after)).get(stream.stream, [])
        if found := max(await mapper(partial(_sound_release, releasing), list(pairwise(rows))), default=0):
            return found
        until, count = after + 1, PAGE
    return 0


def _sound_release(releasing: Sequence[type[Event]], rows: tuple[Row, Row]) -> int:
    """The seq of the second row, if it is one of these events and follows from the first; else 0."""
    before, row = rows
    if not any(event.name() in row.entry and is_entry_of(row.entry, event) for event in releasing):
        return 0
    try:
        entry = read_entry(row.entry)
        return row.seq if entry.seq == row.seq and follows(entry, read_entry(before.entry).hash) else 0
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return 0


def _line(released: int, kept_back: Sequence[str], row: Row) -> str:
    """The first row's secret is never given out, even if a damaged store has moved it to another row."""
    if row.secret and 1 < row.seq < released and not any(key in row.secret for key in kept_back):
        return with_secret(row)
    return row.entry + "\n"


def with_secret(row: Row) -> str:
    return f'{row.entry[:-1]},"secret":{row.secret}}}\n'
