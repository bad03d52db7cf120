"""What tables and tournaments have in common: a state folded from entries, what it owes, and how it is listed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from meldhall.log.entry import Entry
from meldhall.stream.event import Event

Role = Literal["dealer", "referee", "scoring", "director", "house"]
ROLES: tuple[Role, ...] = ("dealer", "referee", "scoring", "director", "house")

PlayedBy = Literal["people", "bots"]

Secret = dict[str, Any]
Now = Callable[[], int]  # milliseconds since 1970
State = TypeVar("State")


def read_secret(text: str | None) -> Secret | None:
    return msgspec.json.decode(text, type=Secret) if text else None


class Debt(Struct, frozen=True, gc=False):
    """The service that must act next, and the time from which it must: None for at once."""

    role: Role
    due: int | None = None


class Listing(Struct, frozen=True, gc=False):
    """A stream's line in the lobby: what it is found by, and the JSON that is shown."""

    kind: Literal["table", "tournament"]
    rules: str
    ended: bool
    opened_at: int
    players: tuple[str, ...]  # distinct search keys
    summary: str
    played_by: PlayedBy | None = None  # None keeps a table off the lobby's page


class UnknownEvent(Exception):
    """An entry's type or version is not one that this program knows."""


@dataclass(frozen=True, eq=False)
class StreamType(Generic[State]):
    """How one kind of stream is read. Every function is pure; the state before the first entry is None."""

    noun: Literal["table", "tournament"]
    events: tuple[type[Event], ...]  # the first is the one that starts a stream
    evolve: Callable[[State | None, Event, Entry, Secret | None], State]
    owed: Callable[[State], Debt | None]
    summary: Callable[[State], object]  # what the listing shows. While it stays the same, so does the listing
    listing: Callable[[State], Listing]
    parts: Callable[[State], Iterable[str]] = lambda _: ()  # the streams that are exported with it

    def event(self, entry: Entry) -> Event:
        """The event in an entry. Raises `UnknownEvent`, or msgspec's error if the data has the wrong shape."""
        try:
            decode = self._decoders[entry.type, entry.v]
        except KeyError:
            raise UnknownEvent(f"a {self.noun} has no event {entry.type!r} of version {entry.v}") from None
        return decode(entry.data)

    @cached_property
    def _decoders(self) -> dict[tuple[str, int], Callable[[msgspec.Raw], Event]]:
        return {(event.name(), event.v): msgspec.json.Decoder(event).decode for event in self.events}
