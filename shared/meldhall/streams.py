"""What tables and tournaments have in common: a state folded from entries, what it owes, and how it is listed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from meldhall.event import Event

Role = Literal["dealer", "referee", "scoring", "director", "house"]
ROLES: tuple[Role, ...] = ("dealer", "referee", "scoring", "director", "house")

Secret = dict[str, Any]
Now = Callable[[], int]  # milliseconds since 1970
State = TypeVar("State")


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


@dataclass(frozen=True)
class Kind(Generic[State]):
    """How one kind of stream is read. Every function is pure; the state before the first entry is None."""

    events: tuple[type[Event], ...]
    evolve: Callable[[State | None, Event, int, int, Secret | None], State]  # (state, event, seq, at, secret)
    owed: Callable[[State], Debt | None]
    listing: Callable[[State], Listing]
