"""A club's state, and what can be read off it."""

from collections.abc import Mapping

from msgspec import Struct

from meldhall.club.events import DuplicateMerged, EventPlanned, EventWithdrawn, GuestIdentified, Office, SeasonAnnounced
from meldhall.names.likeness import TakenNames
from meldhall.stream.refusal import Refusal


class Person(Struct, frozen=True, gc=False):
    """A member or a secretary."""

    number: int
    name: str
    rating: int | None
    nonce: str  # that their link holds
    generation: int = 0
    account: str | None = None
    left: bool = False
    merged: int | None = None  # the number that they have now


class ClubSeason(Struct, frozen=True, gc=False):
    announced: SeasonAnnounced
    events: tuple[str, ...] = ()
    ended: bool = False


class Planned(Struct, frozen=True, gc=False):
    """One of the club's events."""

    planned: EventPlanned
    at: int
    withdrawn: EventWithdrawn | None = None
    guests: tuple[GuestIdentified, ...] = ()


class Club(Struct, frozen=True, gc=False):
    id: str
    name: str
    founded_at: int
    hash: str
    members: tuple[Person, ...] = ()
    secretaries: tuple[Person, ...] = ()
    seasons: Mapping[str, ClubSeason] = {}  # oldest first, as are the events
    events: Mapping[str, Planned] = {}
    mergers: tuple[DuplicateMerged, ...] = ()

    def people(self, office: Office) -> tuple[Person, ...]:
        return self.members if office == "member" else self.secretaries

    def present(self, office: Office) -> list[Person]:
        """Those who have neither left nor been merged."""
        return [each for each in self.people(office) if not each.left and not each.merged]

    def person(self, office: Office, number: int) -> Person:
        if not 1 <= number <= len(self.people(office)):
            raise Refusal("unknown_member", f"This club has no {office} {number}")
        return self.people(office)[number - 1]

    def member(self, number: int) -> Person:
        """Whoever has that number, or has taken it over in a merger."""
        found = self.person("member", number)
        return self.members[found.merged - 1] if found.merged else found

    def holder(self, office: Office, number: int, generation: int) -> Person:
        """The person, if their link is of that generation and still good."""
        found = self.person(office, number)
        if found.left:
            raise Refusal("link_replaced", f"This link is of a {office} who has left the club")
        if found.merged or generation != found.generation:
            raise Refusal("link_replaced", "This link has been replaced; ask a secretary for the new one")
        return found

    def names(self, office: Office) -> TakenNames[Person]:
        """Those who have left keep theirs, so that they come back as themselves."""
        taken = TakenNames[Person]()
        for each in self.people(office):
            if not each.merged:
                taken.add(each.name, each)
        return taken

    def season(self, season: str) -> ClubSeason:
        if season not in self.seasons:
            raise Refusal("unknown_season", "That is not one of this club's seasons")
        return self.seasons[season]

    def event(self, event: str) -> Planned:
        if event not in self.events:
            raise Refusal("unknown_event", "That is not one of this club's events")
        return self.events[event]
