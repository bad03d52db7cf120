"""What can be learnt of a stream that cannot be replayed: its type, length and parts, enough to export and audit it."""

from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from meldhall.catalogue.stream_types import STREAM_TYPES
from meldhall.log.entry import read_entry
from meldhall.reading.histories import Histories, Unreadable
from meldhall.reading.rows import PAGE
from meldhall.store.interface import Store
from meldhall.stream.erasure import Tombstone
from meldhall.stream.history import History, tombstone_in, type_of, unknown
from meldhall.stream.stream_type import StreamType, UnknownEvent


class Damaged(Struct, frozen=True):
    """`stream_type` is None if not even the first entry can be read."""

    stream: str
    stream_type: StreamType[Any] | None
    seq: int
    parts: tuple[str, ...]


StoredStream = History | Damaged


async def stored_stream(
    store: Store, histories: Histories, stream: str, stream_type: StreamType[Any] | None = None
) -> StoredStream:
    """The stream as it is now. With `stream_type`, one that is absent, erased or of another type is refused."""
    found: StoredStream
    try:
        found = await histories.current(stream)
    except Unreadable:
        seq = (await store.heads([stream])).get(stream, 0)
        known = await stored_type(store, stream)
        found = Damaged(stream, known, seq, await parts_by_id(store, stream, types_of(known)))
    if stream_type and (tombstone := tombstone_of(found)):
        raise tombstone.refusal()
    if stream_type and (not found.seq or (found.stream_type is not stream_type and not _may_be_public(found))):
        raise unknown(stream_type.noun)
    return found


def _may_be_public(stream: StoredStream) -> bool:
    """Whether its type is unknown, and its id is not that of a private one."""
    private = tuple(each.private_ids for each in STREAM_TYPES if each.private_ids)
    return stream.stream_type is None and not stream.stream.startswith(private)


def tombstone_of(stream: StoredStream) -> Tombstone | None:
    return stream.tombstone if isinstance(stream, History) else None


def parts_of(stream: StoredStream) -> tuple[str, ...]:
    if isinstance(stream, Damaged):
        return stream.parts
    return tuple(stream.stream_type.parts(stream.state)) if stream.stream_type else ()


async def with_parts(store: Store, histories: Histories, stream: StoredStream) -> AsyncIterator[StoredStream]:
    """The stream and all that is exported with it, in order. A damaged one's parts include those of its parts."""
    yield stream
    for part in parts_of(stream):
        found = await stored_stream(store, histories, part)
        if _is_nested(stream):
            async for each in with_parts(store, histories, found):
                yield each
        else:
            yield found


async def parents_in(store: Store, histories: Histories, stream: StoredStream) -> list[StoredStream]:
    """Those of its parts that can have parts of their own."""
    return [await stored_stream(store, histories, part) for part in parts_of(stream)] if _is_nested(stream) else []


def _is_nested(stream: StoredStream) -> bool:
    return isinstance(stream, History) and bool(stream.stream_type and stream.stream_type.parts_have_parts)


async def stored_type(store: Store, stream: str) -> StreamType[Any] | None:
    """By its first entry alone. An erased stream is refused."""
    for row in (await store.read({stream: 0}, 1)).get(stream, ()):
        if tombstone := tombstone_in(row):
            raise tombstone.refusal()
        with suppress(msgspec.DecodeError, RecursionError, UnknownEvent):
            return type_of(read_entry(row.entry), STREAM_TYPES)
    return None


def types_of(known: StreamType[Any] | None) -> tuple[StreamType[Any], ...]:
    """The types that a stream may have: the known one, or all of them if not even its first entry can be read."""
    return (known,) if known else STREAM_TYPES


async def parts_by_id(store: Store, stream: str, types: Iterable[StreamType[Any]]) -> tuple[str, ...]:
    """A part's id starts with its parent's, which holds even when the entries that name it are lost."""
    parts: list[str] = []
    for start in (stream + each.part_prefix for each in types if each.part_prefix):
        last = start
        while page := [each for each in await store.streams(last, PAGE) if each.startswith(start)]:
            parts += page
            last = page[-1]
    return tuple(parts)
