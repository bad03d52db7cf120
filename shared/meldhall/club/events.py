"""The events of a club, which are all that its secretaries decide. Its seasons' public streams follow from these."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, Struct

from meldhall.log.entry import StreamId
from meldhall.season.events import Scoring
from meldhall.stream.event import Event, Nonce, Role
from meldhall.tournament.events import Number, Reason, RulingAuthor
from meldhall.tournament.plan import MOST_MEMBERS, MemberNumber, Plan, Rating, Settings

PREFIX = "club"
FEATURE = "club-records"

Office = Literal["member", "secretary"]  # each has its own numbers, from 1
Members = Annotated[tuple[MemberNumber, ...], Meta(max_length=MOST_MEMBERS)]


class ClubChange(Event, frozen=True):
    by: ClassVar[Role] = "registrar"


class ClubFounded(ClubChange, frozen=True, tag="club_founded"):
    format: int
    requires: tuple[str, ...]
    title: str


class ClubRenamed(ClubChange, frozen=True, tag="club_renamed"):
    title: str


class Newcomer(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """`rating` seeds them in the club's events."""

    name: str
    rating: Rating | None = None


class PeopleAdded(ClubChange, frozen=True, tag="people_added"):
    """They get the next numbers."""

    office: Office
    people: Annotated[tuple[Newcomer, ...], Meta(max_length=MOST_MEMBERS)]
    nonce: Nonce = UNSET


class PersonRenamed(ClubChange, frozen=True, tag="person_renamed"):
    office: Office
    number: MemberNumber
    called: str


class PersonLeft(ClubChange, frozen=True, tag="person_left"):
    """Their link stops working, and their results stay."""

    office: Office
    number: MemberNumber


class LinkRenewed(ClubChange, frozen=True, tag="link_renewed"):
    """The old link and any account's claim to it end. Somebody who had left is back."""

    office: Office
    number: MemberNumber
    nonce: Nonce = UNSET


class LinkTaken(ClubChange, frozen=True, tag="link_taken"):
    """From now on the link is good only together with the account."""

    office: Office
    number: MemberNumber
    generation: int
    account: StreamId


class DuplicateMerged(ClubChange, frozen=True, tag="duplicate_merged"):
    kept: MemberNumber
    merged: MemberNumber
    author: RulingAuthor


class SeasonAnnounced(ClubChange, frozen=True, tag="season_announced"):
    season: StreamId
    title: str
    scoring: Scoring


class SeasonEnded(ClubChange, frozen=True, tag="season_ended"):
    """`events` is how many the season had when all were found to be over."""

    season: StreamId
    events: int


class EventPlanned(ClubChange, frozen=True, tag="event_planned"):
    """All that is needed to create its tournament, so that whoever finds that absent can do it.

    `members` are entered at once. If it is `open`, the others may enter themselves. Unless it is `seeded`,
    they are entered without the ratings in the members' list.
    """

    event: StreamId
    season: StreamId | None
    plan: Plan
    settings: Settings
    members: Members
    open: bool
    seeded: bool = True


class EventWithdrawn(ClubChange, frozen=True, tag="event_withdrawn"):
    event: StreamId
    author: RulingAuthor
    reason: Reason


class GuestIdentified(ClubChange, frozen=True, tag="guest_identified"):
    event: StreamId
    player: Number
    member: MemberNumber
    author: RulingAuthor


AnyChange = (
    ClubRenamed | PeopleAdded | PersonRenamed | PersonLeft | LinkRenewed | LinkTaken | DuplicateMerged
    | SeasonAnnounced | SeasonEnded | EventPlanned | EventWithdrawn | GuestIdentified
)  # fmt: skip

EVENTS: tuple[type[Event], ...] = (ClubFounded, *AnyChange.__args__)
