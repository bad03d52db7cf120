"""How each event changes a club. Facts are applied and never judged again."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from meldhall.club import events
from meldhall.club.state import Club, ClubSeason, Person, Planned
from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Secret


def evolve(club: Club | None, event: Event, entry: Entry, secret: Secret | None) -> Club:
    if club is None:
        if not isinstance(event, events.ClubFounded):
            raise ValueError(f"a club cannot start with {entry.type}")
        return Club(entry.stream, event.title, entry.at, entry.hash)
    club = replace(club, hash=entry.hash)
    match event:
        case events.ClubRenamed(title):
            return replace(club, name=title)
        case events.PeopleAdded(office, people, nonce):
            numbered = enumerate(people, len(club.people(office)) + 1)
            new = (Person(number, each.name, each.rating, nonce or "") for number, each in numbered)
            return _with_people(club, office, (*club.people(office), *new))
        case events.PersonRenamed(office, number, called):
            return _amended(club, office, number, name=called)
        case events.PersonLeft(office, number):
            return _amended(club, office, number, left=True, account=None)
        case events.LinkRenewed(office, number, nonce):
            generation = club.person(office, number).generation + 1
            return _amended(club, office, number, generation=generation, nonce=nonce or "", account=None, left=False)
        case events.LinkTaken(office, number, _, account):
            return _amended(club, office, number, account=account)
        case events.DuplicateMerged():
            return _merged(club, event)
        case events.SeasonAnnounced(season):
            return replace(club, seasons={**club.seasons, season: ClubSeason(event)})
        case events.SeasonEnded(season):
            return _with_season(club, season, ended=True)
        case events.EventPlanned(id_, season):
            club = replace(club, events={**club.events, id_: Planned(event, entry.at)})
            return _with_season(club, season, events=(*club.season(season).events, id_)) if season else club
        case events.EventWithdrawn(id_):
            return _with_event(club, id_, withdrawn=event)
        case events.GuestIdentified(id_):
            return _with_event(club, id_, guests=(*club.event(id_).guests, event))
    raise ValueError(f"{event.name()} cannot happen now")


def _merged(club: Club, merger: events.DuplicateMerged) -> Club:
    """The kept member's link stays. If no account has claimed it, the other's account takes it over."""
    kept, gone = club.member(merger.kept), club.member(merger.merged)
    club = _amended(club, "member", kept.number, account=kept.account or (None if kept.left else gone.account))
    members = (
        replace(each, merged=kept.number, account=None) if gone.number in (each.number, each.merged) else each
        for each in club.members
    )
    return replace(club, members=tuple(members), mergers=(*club.mergers, merger))


def _amended(club: Club, office: events.Office, number: int, **changes: Any) -> Club:
    people = list(club.people(office))
    people[number - 1] = replace(people[number - 1], **changes)
    return _with_people(club, office, people)


def _with_people(club: Club, office: events.Office, people: Iterable[Person]) -> Club:
    return replace(club, members=tuple(people)) if office == "member" else replace(club, secretaries=tuple(people))


def _with_season(club: Club, season: str, **changes: Any) -> Club:
    return replace(club, seasons={**club.seasons, season: replace(club.season(season), **changes)})


def _with_event(club: Club, event: str, **changes: Any) -> Club:
    return replace(club, events={**club.events, event: replace(club.event(event), **changes)})
