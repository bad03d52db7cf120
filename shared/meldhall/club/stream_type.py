"""Clubs as a type of stream."""

import msgspec
from msgspec import Struct

from meldhall.club.events import EVENTS, FEATURE, PREFIX, ClubFounded
from meldhall.club.evolve import evolve
from meldhall.club.state import Club
from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Secret
from meldhall.stream.report import StreamReport
from meldhall.stream.stream_type import Listing, StreamType, account_key
from meldhall.stream.verifier import StreamVerifier


class ClubSummary(Struct, frozen=True, gc=False):
    """`season` is the name of the newest that is running."""

    id: str
    name: str
    founded_at: int
    members: int
    season: str | None = None


class ClubVerifier(StreamVerifier):
    """For `verify --store`, since no club's log is given out."""

    must_end = False

    def __init__(self, entry: Entry, founded: ClubFounded) -> None:
        super().__init__()
        self._club = evolve(None, founded, entry, None)

    @property
    def finished(self) -> bool:
        return False

    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        self._club = evolve(self._club, event, entry, None)

    def report(self, last: Entry) -> StreamReport:
        return StreamReport(last.stream, "club", self._club.name, last.seq, last.hash, False)


def listing(club: Club) -> Listing:
    """An account finds the clubs in which it has claimed a link."""
    accounts = {account_key(each.account) for each in (*club.members, *club.secretaries) if each.account}
    running = [each.announced.title for each in club.seasons.values() if not each.ended]
    summary = ClubSummary(club.id, club.name, club.founded_at, len(club.present("member")), *running[-1:])
    return Listing("club", "", False, club.founded_at, tuple(sorted(accounts)), msgspec.json.encode(summary).decode())


CLUB = StreamType(
    noun="club",
    events=EVENTS,
    evolve=evolve,
    owed=lambda _: None,
    summary=listing,
    listing=listing,
    verifier=ClubVerifier,
    feature=FEATURE,
    private_ids=f"{PREFIX}-",
)
