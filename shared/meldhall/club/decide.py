"""What may be asked of a club, and when the registrar agrees."""

from typing import ClassVar

from msgspec import UNSET
from msgspec.structs import replace

from meldhall.club import events, people
from meldhall.club.entries import creation
from meldhall.club.state import Club, Planned
from meldhall.log.entry import FORMAT, StreamId
from meldhall.names.spelling import checked_name, checked_words
from meldhall.season.events import MOST_EVENTS
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Event, Nonce, Role
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.tournament.decide import director
from meldhall.tournament.events import REASON_LENGTH, Created
from meldhall.tournament.plan import TITLE_LENGTH, ClubEvent

MOST_SEASONS = 200
MOST_OPEN_SEASONS = 10
MOST_CLUB_EVENTS = 5_000


class FoundClub(Command, frozen=True, tag="found_club"):
    """`account` is the first secretary's, if they are signed in."""

    role: ClassVar[Role] = "registrar"
    title: str
    secretary: str
    account: StreamId | None
    nonce: Nonce = UNSET


class ChangeClub(Command, frozen=True, tag="change_club"):
    """Append this event, tidied, if it fits."""

    role: ClassVar[Role] = "registrar"
    change: events.AnyChange


COMMANDS = (FoundClub, ChangeClub)


def decide(club: Club | None, command: Command, moment: Moment) -> Decision:
    if club is None:
        if not isinstance(command, FoundClub):
            raise unknown("club")
        founded = events.ClubFounded(FORMAT, (events.FEATURE,), checked_name(command.title, TITLE_LENGTH))
        first = events.PeopleAdded("secretary", (events.Newcomer(checked_name(command.secretary)),), command.nonce)
        taken = [events.LinkTaken("secretary", 1, 0, command.account)] if command.account else []
        return Decision((founded, first, *taken))
    if isinstance(command, FoundClub):
        raise Refusal("club_exists", "That club has been founded already")
    return Decision((_fitted(club, command.change, moment),)) if isinstance(command, ChangeClub) else Decision()


def _fitted(club: Club, change: events.AnyChange, moment: Moment) -> Event:
    match change:
        case events.ClubRenamed(title):
            return events.ClubRenamed(checked_name(title, TITLE_LENGTH))
        case events.SeasonAnnounced():
            return _announced(club, change)
        case events.SeasonEnded(season, count):
            _require_running(club, season)
            if count != len(club.season(season).events):
                raise Refusal("events_in_play", "An event has just been added to this season")
        case events.EventPlanned():
            return _planned(club, change, moment)
        case events.EventWithdrawn(event, _, reason):
            _changeable(club, event)
            return replace(change, reason=checked_words("The reason", reason, REASON_LENGTH))
        case events.GuestIdentified(event, player, member):
            if any(each.player == player for each in _changeable(club, event).guests):
                raise Refusal("no_guest", "That guest has been counted as a member already")
            return replace(change, member=club.member(member).number)
        case _:
            return people.fitted(club, change)
    return change


def _announced(club: Club, change: events.SeasonAnnounced) -> Event:
    scoring = change.scoring
    if len(club.seasons) >= MOST_SEASONS:
        raise Refusal("too_many_seasons", f"A club may have {MOST_SEASONS} seasons")
    if sum(not each.ended for each in club.seasons.values()) >= MOST_OPEN_SEASONS:
        raise Refusal("too_many_seasons", f"A club may run {MOST_OPEN_SEASONS} seasons at once; end one first")
    faults = (
        (scoring.by == "match" and scoring.places, "A season that is scored by match has no points for places"),
        (scoring.by == "place" and scoring.win != 1, "A season that is scored by place has no points for a win"),
        (list(scoring.places) != sorted(scoring.places, reverse=True), "No place may be worth more than one above it"),
    )
    for fault, message in faults:
        if fault:
            raise Refusal("bad_scoring", message)
    return replace(change, title=checked_name(change.title, TITLE_LENGTH))


def _planned(club: Club, change: events.EventPlanned, moment: Moment) -> Event:
    """The director is asked here, so that it cannot refuse the event once the club has it."""
    number = None
    if len(club.events) >= MOST_CLUB_EVENTS:
        raise Refusal("too_many_events", f"A club may have {MOST_CLUB_EVENTS:,} events")
    if change.season:
        _require_running(club, change.season)
        if (number := len(club.season(change.season).events) + 1) > MOST_EVENTS:
            raise Refusal("too_many_events", f"A season may have {MOST_EVENTS} events")
    for member in map(club.member, change.members):
        if member.left:
            raise Refusal("member_left", f"Member {member.number} has left the club")
    change = replace(change, plan=replace(change.plan, club=ClubEvent(club.id, change.season, number)))
    created = director.decide(None, creation(club, change), replace(moment, stream=change.event)).events[0]
    assert isinstance(created, Created)
    return replace(change, plan=created.plan)


def _require_running(club: Club, season: str) -> None:
    if club.season(season).ended:
        raise Refusal("season_ended", "That season has ended, and cannot be changed")


def _changeable(club: Club, event: str) -> Planned:
    found = club.event(event)
    if found.withdrawn:
        raise Refusal("event_dropped", "That event has been dropped")
    if found.planned.season:
        _require_running(club, found.planned.season)
    return found
