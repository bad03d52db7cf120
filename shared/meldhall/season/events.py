"""The events of a season. All are the registrar's, so all are signed."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from meldhall.log.entry import Hex32, StreamId
from meldhall.stream.event import Event, Role
from meldhall.tournament.events import Number, Places, Players, Reason, RulingAuthor, Totals
from meldhall.tournament.fixture import Source
from meldhall.tournament.plan import MOST_ENTRANTS, MemberNumber

PREFIX = "season"
FEATURE = "seasons"
EVENT_PREFIX = "-e"  # follows a season's id in those of its events
MOST_EVENTS = 500
MOST_POINTS = 10_000

Points = Annotated[int, Meta(ge=0, le=MOST_POINTS)]
Hundredths = Annotated[int, Meta(ge=-(10**12), le=10**12)]


class Scoring(Struct, frozen=True, gc=False):
    """What an event is worth to each member who came to it.

    By `place`, `places` has the points from first place down; if it is empty, last has 1 and each above it 1 more.
    By `match`, a win is worth `win`. `coming` is added either way. With `best`, only a member's best so many count.
    """

    by: Literal["place", "match"] = "place"
    places: Annotated[tuple[Points, ...], Meta(max_length=100)] = ()
    win: Annotated[int, Meta(ge=1, le=MOST_POINTS)] = 1
    coming: Points = 0
    best: Annotated[int, Meta(ge=1, le=MOST_EVENTS)] | None = None


class SeasonEvent(Event, frozen=True):
    by: ClassVar[Role] = "registrar"


class SeasonOpened(SeasonEvent, frozen=True, tag="season_opened"):
    format: int
    requires: tuple[str, ...]
    club: StreamId
    club_name: str
    title: str
    scoring: Scoring


class EventAdded(SeasonEvent, frozen=True, tag="event_added"):
    """Events are numbered from 1 in this order, and each one's plan has its number."""

    event: StreamId
    title: str
    rules: str


class Finish(Struct, frozen=True, gc=False):
    """Somebody who came to an event. A guest has no `member`.

    `place` is among those who came. `wins` is their score over all rounds, less penalties, exactly: "3" or "7/2".
    """

    player: Number
    member: MemberNumber | None
    name: str
    place: Number
    wins: Annotated[str, Meta(pattern=r"^-?[0-9]{1,12}(/[1-9][0-9]{0,11})?$(?!\n)")]
    disqualified: bool


class Meeting(Struct, frozen=True, gc=False):
    """A match that was played, with only those who came to it."""

    round: Number
    players: Players
    places: Places
    totals: Totals
    source: Source


class EventCounted(SeasonEvent, frozen=True, tag="event_counted"):
    """`seq` and `hash` are those of the tournament's `closed`, and the rest follows from its log."""

    event: StreamId
    seq: int
    hash: Hex32
    finishes: Annotated[tuple[Finish, ...], Meta(max_length=MOST_ENTRANTS)]
    meetings: tuple[Meeting, ...]


class MemberNamed(SeasonEvent, frozen=True, tag="member_named"):
    """Until this, a member has the name under which they first came."""

    member: MemberNumber
    called: str


class Ruling(SeasonEvent, frozen=True, kw_only=True):
    """A secretary's decision that moves points, which the audit flags."""

    author: RulingAuthor


class EventDropped(Ruling, frozen=True, kw_only=True, tag="event_dropped"):
    """The event does not count, and is no longer a part of the season's log."""

    event: StreamId
    reason: Reason


class MembersMerged(Ruling, frozen=True, kw_only=True, tag="members_merged"):
    """The two are one person, who has the number `kept`."""

    kept: MemberNumber
    merged: MemberNumber


class GuestCounted(Ruling, frozen=True, kw_only=True, tag="guest_counted"):
    """That player of the event, who was entered as a guest, is this member."""

    event: StreamId
    player: Number
    member: MemberNumber


class FinalStanding(Struct, frozen=True, gc=False):
    member: MemberNumber
    place: int
    hundredths: Hundredths


class SeasonClosed(SeasonEvent, frozen=True, tag="season_closed"):
    standings: tuple[FinalStanding, ...]


EVENTS: tuple[type[Event], ...] = (
    SeasonOpened, EventAdded, EventCounted, MemberNamed, EventDropped, MembersMerged, GuestCounted, SeasonClosed,
)  # fmt: skip
