"""Streams that cannot be replayed, as far as they must be known to be exported and audited."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from meldhall.catalogue.stream_types import type_of
from meldhall.log.entry import read_entry
from meldhall.reading.histories import Histories, Unreadable
from meldhall.reading.rows import PAGE
from meldhall.store.interface import Store
from meldhall.stream.history import History, unknown
from meldhall.stream.stream_type import StreamType, UnknownEvent


class Damaged(Struct, frozen=True):
    """`kind` is None if not even the first entry can be read."""

    stream: str
    stream_type: StreamType[Any] | None
    seq: int
    parts: tuple[str, ...]


StoredStream = History | Damaged


async def stored_stream(
    store: Store, histories: Histories, stream: str, stream_type: StreamType[Any] | None = None
) -> StoredStream:
    """The stream as the store has it now. With `kind`, one that is absent or of another kind is refused."""
    found: StoredStream
    try:
        found = await histories.current(stream)
    except Unreadable:
        seq = (await store.heads([stream])).get(stream, 0)
        found = Damaged(stream, await _stream_type(store, stream), seq, await _tables_named_after(store, stream))
    if stream_type and (not found.seq or found.stream_type not in (stream_type, None)):
        raise unknown(stream_type)
    return found


def parts_of(stream: StoredStream) -> tuple[str, ...]:
    if isinstance(stream, Damaged):
        return stream.parts
    return tuple(stream.stream_type.parts(stream.state)) if stream.stream_type else ()


async def _stream_type(store: Store, stream: str) -> StreamType[Any] | None:
    for row in (await store.read({stream: 0}, 1)).get(stream, ()):
        with suppress(msgspec.DecodeError, RecursionError, UnknownEvent):
            return type_of(read_entry(row.entry))
    return None


async def _tables_named_after(store: Store, stream: str) -> tuple[str, ...]:
    """A table's id starts with its tournament's, which holds even when the entries that name it are lost."""
    start = last = f"{stream}-r"
    tables: list[str] = []
    while page := [each for each in await store.streams(last, PAGE) if each.startswith(start)]:
        tables += page
        last = page[-1]
    return tuple(tables)
