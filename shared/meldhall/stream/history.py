"""A stream as far as it has been read: its state and its head."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Protocol

from msgspec import DecodeError, Struct

from meldhall.log.entry import GENESIS, Entry, read_entry
from meldhall.stream.erasure import ERASED, Tombstone
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import State, StreamType, UnknownEvent, read_secret


class StoredRow(Protocol):
    """An entry's JSON, and its secret's."""

    @property
    def entry(self) -> str: ...
    @property
    def secret(self) -> str | None: ...


class History(Struct, frozen=True, gc=False):
    stream: str
    stream_type: StreamType[Any] | None = None
    state: Any = None
    seq: int = 0
    hash: str = GENESIS
    at: int = 0
    candidates: tuple[StreamType[Any], ...] = ()  # the types that it may have, until its first entry tells which
    tombstone: Tombstone | None = None  # if it has been erased, and so has neither a type nor a state

    def of(self, stream_type: StreamType[State]) -> State:
        """The state, if this stream exists and is of that type."""
        if self.stream_type is not stream_type:
            raise self.tombstone.refusal() if self.tombstone else unknown(stream_type.noun)
        state: State = self.state
        return state

    def then(self, entry: Entry, secret: Secret | None = None, event: Event | None = None) -> "History":
        """After one more entry. A caller that has the entry's event passes it, to save decoding it again."""
        if entry.type == ERASED:
            return History(self.stream, None, None, entry.seq, entry.hash, entry.at, (), Tombstone.read(entry, secret))
        if entry.seq != self.seq + 1:
            raise ValueError(f"entry {entry.seq} of {self.stream} cannot follow entry {self.seq}")
        stream_type = self.stream_type or type_of(entry, self.candidates)
        state = stream_type.evolve(self.state, event or stream_type.event(entry), entry, secret)
        return History(self.stream, stream_type, state, entry.seq, entry.hash, entry.at)

    def after(self, rows: Iterable[StoredRow]) -> "History":
        history = self
        for row in rows:  # not through `entries_in`, whose generator slows every replay
            history = history.then(read_entry(row.entry), read_secret(row.secret) if row.secret else None)
        return history


def entries_in(rows: Iterable[StoredRow]) -> Iterator[tuple[Entry, Secret | None]]:
    return ((read_entry(row.entry), read_secret(row.secret)) for row in rows)


def tombstone_in(row: StoredRow) -> Tombstone | None:
    """None if the row is any other entry, or is damaged."""
    if f'"type":"{ERASED}"' in row.entry:
        with suppress(DecodeError, RecursionError, LookupError, TypeError):
            if (entry := read_entry(row.entry)).type == ERASED:
                return Tombstone.read(entry, read_secret(row.secret))
    return None


def type_of(first: Entry, candidates: Iterable[StreamType[Any]]) -> StreamType[Any]:
    for stream_type in candidates:
        if stream_type.events[0].name() == first.type:
            return stream_type
    raise UnknownEvent(f"no stream starts with {first.type!r}")


def unknown(noun: str) -> Refusal:
    return Refusal(f"unknown_{noun}", f"There is no {noun} with that id")
