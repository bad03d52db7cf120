"""A secretary's seasons and events."""

from typing import Annotated

from litestar import post
from litestar.params import JSONBody
from msgspec import Meta, Struct
from msgspec.structs import asdict

from meldhall.club import events
from meldhall.log.entry import StreamId
from meldhall.season.events import EVENT_PREFIX, PREFIX, Scoring
from meldhall.season.preconditions import is_guest
from meldhall.stream.command import command_id
from meldhall.stream.refusal import Refusal
from meldhall.tournament.events import Number, Reason
from meldhall.tournament.plan import MOST_MEMBERS, TITLE_LENGTH, MemberNumber
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of, key_or_random
from meldhall_services.gateway.routes.clubs import access
from meldhall_services.gateway.routes.clubs.access import PROBLEMS, ClubId, EventId, SeasonId
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.routes.tournaments.create import TournamentCreated, TournamentRequest, created, planned

MOST_AWAITED = 60  # events of a club's seasons that have not closed: a year of weeks, and some to spare


class ScoringRequest(Scoring, frozen=True, forbid_unknown_fields=True):
    """By `place`, `places` has the points from first place down; if it is empty, last has 1 and each above it 1 more.

    By `match`, a win is worth `win`. `coming` is added either way. With `best`, only a member's best so many count.
    """


class SeasonRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Neither can be changed later."""

    name: str
    scoring: ScoringRequest = ScoringRequest()


class SeasonCreated(Struct, frozen=True):
    id: str
    page: str


class EventRequest(TournamentRequest, frozen=True, forbid_unknown_fields=True):
    """A tournament of the club's. Without a `season` it is a friendly, which counts for nothing.

    `members` are entered at once; null means all. If it is `open`, any other member may enter themselves. They are
    `seeded` by the ratings in the members' list, or else in the order of `members`.
    """

    season: StreamId | None = None
    members: Annotated[list[MemberNumber], Meta(max_length=MOST_MEMBERS)] | None = None
    open: bool = True
    seeded: bool = True


class DropRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The reason is public."""

    reason: Reason


class GuestRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The event's `player`, who was entered as a guest, is the club's `member`."""

    player: Number
    member: MemberNumber


@post("/v1/clubs/{club:str}/seasons", summary="Start a season", responses=PROBLEMS)
async def add_season(
    request: Asking, club: ClubId, data: JSONBody[SeasonRequest], key: IdempotencyKey = None
) -> SeasonCreated:
    context = context_of(request)
    await access.require_secretary(request, club)
    season = context.tokens.stream_id(PREFIX, command_id(club, data, key_or_random(key)))
    name, scoring = access.allowed_name(context, data.name, TITLE_LENGTH), Scoring(**asdict(data.scoring))
    await access.change(request, club, events.SeasonAnnounced(season, name, scoring), key)
    await context.backend.clubs.records(club, or_older=False)
    return SeasonCreated(season, f"{context.url}/seasons/{season}")


@post("/v1/clubs/{club:str}/seasons/{season:str}/end", status_code=200, summary="End a season", responses=PROBLEMS)
async def end_season(request: Asking, club: ClubId, season: SeasonId, key: IdempotencyKey = None) -> Stored:
    """Each of its events must have closed or been dropped. The final table is signed, and enters the ledger."""
    clubs = context_of(request).backend.clubs
    await access.require_secretary(request, club)
    records = await clubs.records(club, or_older=False)
    count = len(records.club.season(season).events)
    if left := list(records.awaited.values()).count(season):
        raise Refusal(
            "events_in_play", f"{left} of its events {'has' if left == 1 else 'have'} yet to be closed or dropped"
        )
    stored = await access.change(request, club, events.SeasonEnded(season, count), key)
    await clubs.records(club, or_older=False)
    return stored


@post("/v1/clubs/{club:str}/events", summary="Create an event", responses=PROBLEMS)
async def add_event(
    request: Asking, club: ClubId, data: JSONBody[EventRequest], key: IdempotencyKey = None
) -> TournamentCreated:
    """The director's token lasts as long as the secretary's. Any secretary gets one from the club's `events`."""
    context, asker = context_of(request), await access.require_secretary(request, club)
    clubs, event = context.backend.clubs, context.tokens.stream_id("e", command_id(club, data, key_or_random(key)))
    if data.season:
        asker.club.season(data.season)
        event = data.season + EVENT_PREFIX + event[-8:]
    if event not in asker.club.events:
        if data.season and len((await clubs.records(club, or_older=False)).awaited) >= MOST_AWAITED:
            raise Refusal("too_many_events", f"{MOST_AWAITED} events have yet to close; close or drop one first")
        access.allowed_name(context, data.name, TITLE_LENGTH)
        context.client_limits.club_events.spend(context.client(request) and club)
        members = [each.number for each in asker.club.present("member")] if data.members is None else data.members
        plan, settings = planned(context, data)
        change = events.EventPlanned(event, data.season, plan, settings, tuple(members), data.open, data.seeded)
        await access.change(request, club, change, key, event)
    await clubs.tournaments((await clubs.records(club, or_older=False)).club, [event])
    return created(context, asker.director(event))


@post("/v1/clubs/{club:str}/events/{event:str}/drop", status_code=200, summary="Drop an event", responses=PROBLEMS)
async def drop_event(
    request: Asking, club: ClubId, event: EventId, data: JSONBody[DropRequest], key: IdempotencyKey = None
) -> Stored:
    """It counts for nothing, and its season's audit flags that. It cannot be undone."""
    asker = await access.require_secretary(request, club)
    return await access.change(request, club, events.EventWithdrawn(event, asker.name, data.reason), key)


@post(
    "/v1/clubs/{club:str}/events/{event:str}/guests",
    status_code=200,
    summary="Count a guest as a member",
    responses=PROBLEMS,
)
async def count_guest(
    request: Asking, club: ClubId, event: EventId, data: JSONBody[GuestRequest], key: IdempotencyKey = None
) -> Stored:
    """For a guest who has joined since, or a member whose name was misspelt, once the event has closed."""
    asker = await access.require_secretary(request, club)
    records = await context_of(request).backend.clubs.records(club, or_older=False)
    state, table = records.club.event(event), records.tables.get(records.club.event(event).planned.season or "")
    if not any(each.player == data.player for each in state.guests):  # which the registrar answers
        if not table or not is_guest(table.season.leg(event), data.player):
            raise Refusal("no_guest", "That player did not come as a guest to an event that has closed and counts")
        if any(each.event == event for each in records.results.visits.get(records.club.member(data.member).number, ())):
            raise Refusal("two_people", "That member came to this event too, so they are two people")
    return await access.change(request, club, events.GuestIdentified(event, data.player, data.member, asker.name), key)


ROUTES = (add_season, end_season, add_event, drop_event, count_guest)
