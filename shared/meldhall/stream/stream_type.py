"""A type of stream: how its entries become a state, who must act next on it, and how it is listed and verified."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Role, Secret
from meldhall.stream.verifier import StreamVerifier

PlayedBy = Literal["people", "bots"]

Now = Callable[[], int]  # milliseconds since 1970
State = TypeVar("State")


def read_secret(text: str | None) -> Secret | None:
    return msgspec.json.decode(text, type=Secret) if text else None


class Debt(Struct, frozen=True, gc=False):
    """What a stream is waiting for: the worker that must act next, and from when. A `due` of None means at once."""

    role: Role
    due: int | None = None


def listed_kind(noun: str, unlisted: bool) -> str:
    """An unlisted stream is of a kind of its own, so that no search for the ordinary kind can find it."""
    return f"unlisted {noun}" if unlisted else noun


def account_key(account: str) -> str:
    """What an account's streams are found by. No name has such a key, since those have no capitals."""
    return f"A:{account}"


class Listing(Struct, frozen=True, gc=False):
    """A stream's line in the lobby: what it is found by, and the JSON that is shown."""

    kind: str  # from `listed_kind`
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
    """All that generic code may know of a stream. Every function is pure; the state before the first entry is None."""

    noun: str  # such as "table"
    events: tuple[type[Event], ...]  # the first is the one that starts a stream
    evolve: Callable[[State | None, Event, Entry, Secret | None], State]
    owed: Callable[[State], Debt | None]
    summary: Callable[[State], object]  # what the listing shows. While it stays the same, so does the listing
    listing: Callable[[State], Listing]
    verifier: Callable[[Entry, Any], StreamVerifier]  # made from the first entry and its event
    # What its first entry names in `requires`, so that a verifier without this type says `unsupported`. Only tables and
    # tournaments, which every verifier knows, have none.
    feature: str | None
    parts: Callable[[State], Iterable[str]] = lambda _: ()  # the streams that are exported with it
    part_prefix: str | None = None  # follows this stream's id in theirs, by which they are found if it is damaged
    parts_have_parts: bool = False
    never_exported: tuple[str, ...] = ()  # keys of the first entry's secret, which are looked for in all the others too
    # Once its listing says that it has ended, it gets a leaf in the ledger, to which this adds its own fields.
    leaf_fields: Callable[[State], dict[str, Any]] = lambda _: {}
    # What the ids of a private type start with, which tells even a damaged one. It has no leaf and no public log.
    private_ids: str | None = None
    clock_keeper: Role | None = None  # the worker that is told of an outage when a commit to such a stream was slow
    followed_by_all: bool = False  # every gateway keeps something of such streams in memory, and so hears their entries

    def event(self, entry: Entry) -> Event:
        """The event in an entry. Raises `UnknownEvent`, or msgspec's error if the data has the wrong shape."""
        try:
            decode = self._decoders[entry.type, entry.v]
        except KeyError:
            raise UnknownEvent(f"a {self.noun} has no event {entry.type!r} of version {entry.v}") from None
        return decode(entry.data)

    @property
    def in_ledger(self) -> bool:
        return self.private_ids is None

    @cached_property
    def authors(self) -> tuple[Role, ...]:
        """The workers that append to such a stream."""
        return tuple(dict.fromkeys(event.by for event in self.events))

    @cached_property
    def with_secrets(self) -> frozenset[str]:
        """The types of the entries that cannot be applied without reading their secret from the store."""
        return frozenset(event.name() for event in self.events if event.has_secret)

    @cached_property
    def _decoders(self) -> dict[tuple[str, int], Callable[[msgspec.Raw], Event]]:
        return {(event.name(), event.v): msgspec.json.Decoder(event).decode for event in self.events}
