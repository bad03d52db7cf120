"""The commands that put a club's members into one of its events."""

from collections.abc import Sequence

from meldhall.club.events import EventPlanned
from meldhall.club.state import Club, Person
from meldhall.tournament.commands import CreateForClub, EnterMembers
from meldhall.tournament.plan import Applicant


def creation(club: Club, event: EventPlanned) -> CreateForClub:
    """The command that creates the event's tournament. Members who have been merged meanwhile are entered once."""
    members = {each.number: each for each in map(club.member, event.members)}
    applicants = tuple(Applicant(each.name, each.rating) for each in members.values())
    return CreateForClub(event.plan, event.settings, applicants, tuple(members))


def entry(club: Club, applicants: Sequence[Applicant]) -> EnterMembers:
    """Whoever has a member's name, or one very like it, is that member."""
    names = club.names("member")
    members = [None if each.bot else names.like(each.name) for each in applicants]
    spelt = (_as_member(each, member) if member else each for each, member in zip(applicants, members, strict=True))
    return EnterMembers(tuple(spelt), members=tuple(member.number if member else None for member in members))


def _as_member(applicant: Applicant, member: Person) -> Applicant:
    return Applicant(member.name, member.rating if applicant.rating is None else applicant.rating)
