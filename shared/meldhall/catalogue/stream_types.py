"""The kinds of stream, told apart by their first entry."""

from typing import Any

from meldhall.log.entry import Entry
from meldhall.stream.stream_type import Kind, UnknownEvent
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT

KINDS: tuple[Kind[Any], ...] = (TABLE, TOURNAMENT)


def kind_of(first: Entry) -> Kind[Any]:
    for kind in KINDS:
        if kind.events[0].name() == first.type:
            return kind
    raise UnknownEvent(f"no stream starts with {first.type!r}")
