"""The commands that put a club's members into one of its events."""

from collections.abc import Sequence

from meldhall.club.events import EventPlanned
from meldhall.club.state import Club, Person
from meldhall.tournament.commands import CreateForClub, EnterMembers
from meldhall.tournament.plan import Applicant


def creation(club: Club, event: EventPlanned) -> CreateForClub:
    """The command that creates the event's tournament. Members who have been merged meanwhile are entered once."""
    members = {each.number: each for each in map(club.member, event.members)}
    applicants = tuple(as_applicant(event, each) for each in members.values())
    return CreateForClub(event.plan, event.settings, applicants, tuple(members))


def entry(club: Club, event: EventPlanned, applicants: Sequence[Applicant]) -> EnterMembers:
    """Whoever has a member's name, or one very like it, is that member."""
    names = club.names("member")
    members = [None if each.bot else names.like(each.name) for each in applicants]
    spelt = (
        as_applicant(event, member, each.rating) if member else each
        for each, member in zip(applicants, members, strict=True)
    )
    return EnterMembers(tuple(spelt), members=tuple(member.number if member else None for member in members))


def as_applicant(event: EventPlanned, member: Person, rating: int | None = None) -> Applicant:
    """A `rating` that the director gives always counts."""
    return Applicant(member.name, member.rating if rating is None and event.seeded else rating)
