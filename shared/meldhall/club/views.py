"""A club, its events, its members and its ratings as they are shown. `shown` gives what stands for a name."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from meldhall.club.results import Results, Visit
from meldhall.club.state import Club, Person, Planned
from meldhall.files.sheets import Cell
from meldhall.season.events import Meeting
from meldhall.season.state import Leg
from meldhall.season.views import SeasonTable, Shown, event_points
from meldhall.tournament.fixture import Source
from meldhall.tournament.plan import Format, Play
from meldhall.tournament.state import Tournament

Tables = Mapping[str, SeasonTable]  # by season
EventStatus = Literal["entering", "playing", "closed", "dropped"]


class SecretaryLine(Struct, frozen=True, gc=False):
    number: int
    name: str


class SeasonSummary(Struct, frozen=True, gc=False):
    id: str
    name: str
    events: int
    ended: bool


class ClubView(Struct, frozen=True, gc=False):
    """`seasons` are newest first. `games` are those in which members have ratings, the one with most first."""

    id: str
    name: str
    founded_at: int
    members: int
    events: int
    secretaries: list[SecretaryLine]
    seasons: list[SeasonSummary]
    games: list[str]


class EventGuest(Struct, frozen=True, gc=False):
    player: int
    name: str


class EventSummary(Struct, frozen=True, gc=False):
    """`id` is its tournament's. `players` counts the entrants, and once it is counted those who came.

    If it is `open`, members may enter themselves. `entered` is about the `member` who was asked about, until it
    closes. A secretary alone is given its `console`, and the `guests` who came and may yet be counted as members.
    If the operator has `erased` its tournament, what its season counted of it stands.
    """

    id: str
    name: str
    season: str | None
    number: int | None
    rules: str
    format: Format
    play: Play
    open: bool
    seeded: bool
    planned_at: int
    status: EventStatus
    players: int
    winners: list[str]
    dropped_because: str | None
    console: str | None = None
    entered: bool = False
    guests: list[EventGuest] = []
    erased: bool = False


class MemberLine(Struct, frozen=True, gc=False):
    """`rating` is the one that they were listed with."""

    number: int
    name: str
    rating: int | None
    left: bool


class RatingLine(Struct, frozen=True, gc=False):
    rules: str
    member: int
    name: str
    rating: int
    deviation: int
    matches: int


class Opponent(Struct, frozen=True, gc=False):
    member: int | None
    name: str
    total: int


class MatchLine(Struct, frozen=True, gc=False):
    round: int
    place: int
    total: int
    shared: bool  # an opponent has the same place
    source: Source
    opponents: list[Opponent]


class HistoryLine(Struct, frozen=True, gc=False):
    """`place` is among the `field` who came. `rating` is the member's in that game afterwards."""

    event: str
    name: str
    season: str
    at: int
    rules: str
    place: int
    field: int
    points: float
    counts: bool
    rating: int | None
    matches: list[MatchLine]


class OpponentRecord(Struct, frozen=True, gc=False):
    member: int
    name: str
    won: int
    drawn: int
    lost: int


class SeasonPlace(Struct, frozen=True, gc=False):
    id: str
    name: str
    ended: bool
    place: int
    points: float


class MemberView(Struct, frozen=True, gc=False):
    """`history` is a page of their `events`, newest first, and `head_to_head` one of their `opponents`, by matches."""

    number: int
    name: str
    left: bool
    ratings: list[RatingLine]
    seasons: list[SeasonPlace]
    events: int
    history: list[HistoryLine]
    opponents: int
    head_to_head: list[OpponentRecord]


def club_view(club: Club, members: int, results: Results, shown: Shown) -> ClubView:
    seasons = [
        SeasonSummary(id_, shown(each.announced.title), len(each.events), each.ended)
        for id_, each in reversed(list(club.seasons.items()))
    ]
    secretaries = [SecretaryLine(each.number, shown(each.name)) for each in club.present("secretary")]
    games = results.games()
    return ClubView(club.id, shown(club.name), club.founded_at, members, len(club.events), secretaries, seasons, games)


def event_summary(club: Club, event: Planned, leg: Leg | None, now: Tournament | None, shown: Shown) -> EventSummary:
    """An event that has been counted needs no tournament."""
    planned, plan = event.planned, event.planned.plan
    status: EventStatus = "entering"
    players, winners = len(now.contestants) if now else len(planned.members), []
    if leg and leg.counted:
        status, players = "closed", len(leg.counted.finishes)
        for finish in leg.counted.finishes:
            if finish.place > 1:
                break
            winners.append(_name(club, finish.member or leg.guests.get(finish.player), finish.name))
    elif now and now.closed:
        status, winners = "closed", [now.name(each.player) for each in now.closed.standings if each.place == 1]
    elif now and now.rounds:
        status = "playing"
    return EventSummary(
        id=planned.event,
        name=shown(plan.name),
        season=planned.season,
        number=plan.club.number if plan.club else None,
        rules=plan.rules,
        format=plan.format,
        play=plan.play or "online",
        open=planned.open,
        seeded=planned.seeded,
        planned_at=event.at,
        status="dropped" if event.withdrawn else status,
        players=players,
        winners=list(map(shown, winners)),
        dropped_because=shown(event.withdrawn.reason) if event.withdrawn else None,
    )


def event_guests(leg: Leg | None, shown: Shown) -> list[EventGuest]:
    finishes = leg.counted.finishes if leg and leg.counted and not leg.dropped else ()
    guests = (each for each in finishes if leg and not each.member and each.player not in leg.guests)
    return [EventGuest(each.player, shown(each.name)) for each in guests]


def member_line(member: Person, shown: Shown) -> MemberLine:
    return MemberLine(member.number, shown(member.name), member.rating, member.left)


def rating_line(club: Club, results: Results, rules: str, member: int, shown: Shown) -> RatingLine:
    rated, name = results.ratings[rules][member], shown(club.member(member).name)
    return RatingLine(rules, member, name, rated.skill.rating, rated.skill.deviation, rated.matches)


def ratings_sheet(club: Club, results: Results, shown: Shown) -> Iterator[list[Cell]]:
    yield ["game", "place", "member", "name", "rating", "deviation", "matches"]
    for rules in sorted(results.ratings):
        for place, (member, _) in enumerate(results.board(rules), 1):
            line = rating_line(club, results, rules, member, shown)
            yield [rules, place, member, line.name, line.rating, line.deviation, line.matches]


def member_view(
    club: Club, tables: Tables, results: Results, number: int, events: slice, opponents: slice, shown: Shown
) -> MemberView:
    member = club.member(number)
    number, met = member.number, results.met.get(member.number)
    visits = results.visits.get(number, [])
    places = [
        SeasonPlace(id_, shown(table.season.opened.title), bool(table.season.closed), row.place, row.hundredths / 100)
        for id_, table in reversed(list(tables.items()))
        if (row := table.by_member.get(number))
    ]
    records = []
    for other, matches in met.most_common()[opponents] if met else ():
        won, lost = results.beat[number][other], results.beat[other][number]
        records.append(OpponentRecord(other, shown(club.member(other).name), won, matches - won - lost, lost))
    return MemberView(
        number=number,
        name=shown(member.name),
        left=member.left,
        ratings=[
            rating_line(club, results, game, number, shown) for game, by in results.ratings.items() if number in by
        ],
        seasons=places,
        events=len(visits),
        history=[_history_line(club, tables[each.season], each, shown) for each in visits[::-1][events]],
        opponents=len(met or ()),
        head_to_head=records,
    )


def _history_line(club: Club, table: SeasonTable, visit: Visit, shown: Shown) -> HistoryLine:
    season, leg = table.season, table.season.leg(visit.event)
    points = event_points(table.by_member[season.merged.get(visit.entered_as, visit.entered_as)], leg.number)
    assert points
    return HistoryLine(
        event=leg.id,
        name=shown(leg.title),
        season=season.id,
        at=club.event(leg.id).at,
        rules=leg.rules,
        place=visit.place,
        field=len(visit.field),
        points=points.points,
        counts=points.counts,
        rating=visit.rating,
        matches=[_match_line(club, visit, meeting, shown) for meeting in visit.meetings],
    )


def _match_line(club: Club, visit: Visit, meeting: Meeting, shown: Shown) -> MatchLine:
    seat, opponents = meeting.players.index(visit.player), []
    for player, total in zip(meeting.players, meeting.totals, strict=True):
        if player != visit.player:
            member, name = visit.field[player]
            opponents.append(Opponent(member, shown(_name(club, member, name)), total))
    place = meeting.places[seat]
    return MatchLine(
        meeting.round, place, meeting.totals[seat], meeting.places.count(place) > 1, meeting.source, opponents
    )


def _name(club: Club, member: int | None, as_guest: str) -> str:
    return club.member(member).name if member else as_guest
