"""A stream as far as it has been read: its state and its head."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from msgspec import Struct

from meldhall.catalogue.stream_types import type_of
from meldhall.log.entry import GENESIS, Entry, read_entry
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Secret, State, StreamType, read_secret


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

    def of(self, stream_type: StreamType[State]) -> State:
        """The state, if this stream exists and is of that kind."""
        if self.stream_type is not stream_type:
            raise unknown(stream_type)
        state: State = self.state
        return state

    def then(self, entry: Entry, secret: Secret | None = None, event: Event | None = None) -> "History":
        """After one more entry. A caller that has the entry's event passes it, to save decoding it again."""
        if entry.seq != self.seq + 1:
            raise ValueError(f"entry {entry.seq} of {self.stream} cannot follow entry {self.seq}")
        stream_type = self.stream_type or type_of(entry)
        state = stream_type.evolve(self.state, event or stream_type.event(entry), entry, secret)
        return History(self.stream, stream_type, state, entry.seq, entry.hash, entry.at)

    def after(self, rows: Iterable[StoredRow]) -> "History":
        history = self
        for row in rows:  # not through `entries_in`, whose generator slows every replay
            history = history.then(read_entry(row.entry), read_secret(row.secret) if row.secret else None)
        return history


def entries_in(rows: Iterable[StoredRow]) -> Iterator[tuple[Entry, Secret | None]]:
    return ((read_entry(row.entry), read_secret(row.secret)) for row in rows)


def unknown(stream_type: StreamType[Any]) -> Refusal:
    return Refusal(f"unknown_{stream_type.noun}", f"There is no {stream_type.noun} with that id")
