"""The kinds of stream, told apart by their first entry."""

from typing import Any

from meldhall.log.entry import Entry
from meldhall.stream.stream_type import StreamType, UnknownEvent
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT

STREAM_TYPES: tuple[StreamType[Any], ...] = (TABLE, TOURNAMENT)


def type_of(first: Entry) -> StreamType[Any]:
    for stream_type in STREAM_TYPES:
        if stream_type.events[0].name() == first.type:
            return stream_type
    raise UnknownEvent(f"no stream starts with {first.type!r}")
