"""What anyone may read of a club."""

import unicodedata
from typing import Annotated

from litestar import Response, get
from litestar.params import QueryParameter
from msgspec import Struct
from msgspec.structs import replace

from meldhall.club import views
from meldhall.club.stream_type import CLUB, ClubSummary
from meldhall.log.entry import STREAM_ID
from meldhall.tournament.plan import MOST_MEMBERS
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import OPTIONAL_TOKEN, Asking, bearer, context_of
from meldhall_services.gateway.routes import downloads, lobby
from meldhall_services.gateway.routes.clubs import access
from meldhall_services.gateway.routes.clubs.access import ABSENT, ClubId, Limit, Offset, PersonNumber, ShortLimit
from meldhall_services.gateway.routes.clubs.links import entered
from meldhall_services.gateway.routes.tournaments.access import page_link

OfSeason = Annotated[str | None, QueryParameter(pattern=f"^{STREAM_ID}$", description="Only this season's")]
Live = Annotated[
    bool,
    QueryParameter(description="Only those yet to close, oldest first. Of friendlies, the latest ten are looked at."),
]
AsMember = Annotated[int | None, QueryParameter(ge=1, le=MOST_MEMBERS, description="Say which have this member")]
Find = Annotated[str, QueryParameter(max_length=100, description="A part of the name, in any case and without accents")]
Game = Annotated[
    str | None, QueryParameter(pattern="^[a-z0-9]{1,40}$", description="Left out, the first of its `games`")
]


class EventList(Struct, frozen=True):
    """A page of the `total`, newest first."""

    total: int
    items: list[views.EventSummary]


class MemberList(Struct, frozen=True):
    """A page of the `total`, by number. It has those who have left too."""

    total: int
    items: list[views.MemberLine]


class RatingList(Struct, frozen=True):
    """A page of the `total`, best first."""

    total: int
    items: list[views.RatingLine]


@get("/v1/clubs", summary="The clubs, newest first", responses=documented())
async def find_clubs(
    request: Asking, before: lobby.Before = None, limit: lobby.PageSize = 20
) -> lobby.Page[ClubSummary]:
    context = context_of(request)
    page = await lobby.find(context, CLUB.noun, ClubSummary, None, None, None, before, limit)
    shown = context.backend.moderation.shown
    items = [replace(each, name=shown(each.name), season=each.season and shown(each.season)) for each in page.items]
    return replace(page, items=items)


@get("/v1/clubs/{club:str}", summary="A club", responses=ABSENT)
async def view_club(request: Asking, club: ClubId) -> views.ClubView:
    backend = context_of(request).backend
    records = await backend.clubs.records(club)
    return views.club_view(records.club, records.members, records.results, backend.moderation.shown)


@get("/v1/clubs/{club:str}/events", summary="Its events", responses=documented(403, 404, 409), security=OPTIONAL_TOKEN)
async def club_events(
    request: Asking,
    club: ClubId,
    season: OfSeason = None,
    live: Live = False,
    member: AsMember = None,
    offset: Offset = 0,
    limit: ShortLimit = 10,
) -> EventList:
    """With a secretary's token, each has the link to its director's console."""
    context = context_of(request)
    asker = await access.require_secretary(request, club) if bearer(request) else None
    records = await context.backend.clubs.records(club)
    state, shown = records.club, context.backend.moderation.shown
    ids = state.season(season).events[::-1] if season else records.newest
    if live:
        friendlies = [each for each in records.unsettled if each not in records.awaited]
        over = {
            id_ for id_, each in (await context.backend.clubs.tournaments(state, friendlies)).items() if each.closed
        }
        over.update(each for each in friendlies if each in context.backend.erasures)
        ids = [each for each in records.unsettled if each not in over and season in (None, records.awaited.get(each))]
    events = [state.event(each) for each in ids[offset : offset + limit]]
    tables = [records.tables.get(each.planned.season or "") for each in events]
    legs = [
        table.season.legs.get(each.planned.event) if table else None for each, table in zip(events, tables, strict=True)
    ]
    uncounted = [each.planned.event for each, leg in zip(events, legs, strict=True) if not (leg and leg.counted)]
    found = await context.backend.clubs.tournaments(state, uncounted)
    items = [
        views.event_summary(state, each, leg, found.get(each.planned.event), shown)
        for each, leg in zip(events, legs, strict=True)
    ]
    items = [
        replace(each, erased=True, status="dropped" if each.dropped_because else "closed")
        if each.id in context.backend.erasures
        else each
        for each in items
    ]
    if member:
        person = state.member(member)
        own = {id_ for id_, each in found.items() if not each.closed and entered(state, each, person)}
        items = [replace(each, entered=each.id in own) for each in items]
    if asker:
        items = [
            replace(
                each,
                console=page_link(context, "direct", asker.director(each.id)),
                guests=views.event_guests(leg, shown),
            )
            for each, leg in zip(items, legs, strict=True)
        ]
    return EventList(len(ids), items)


@get("/v1/clubs/{club:str}/members", summary="Its members", responses=ABSENT)
async def club_members(
    request: Asking, club: ClubId, find: Find = "", offset: Offset = 0, limit: Limit = 50
) -> MemberList:
    backend = context_of(request).backend
    members = [each for each in (await backend.clubs.club(club)).members if not each.merged]
    if sought := _folded(find):
        downloads.charge_reading(request, len(members))
        members = [each for each in members if sought in _folded(backend.moderation.shown(each.name))]
    page = members[offset : offset + limit]
    downloads.charge_reading(request, len(page))
    return MemberList(len(members), [views.member_line(each, backend.moderation.shown) for each in page])


@get("/v1/clubs/{club:str}/members/{number:int}", summary="A member's record", responses=ABSENT)
async def view_member(
    request: Asking,
    club: ClubId,
    number: PersonNumber,
    offset: Offset = 0,
    limit: ShortLimit = 10,
    opponents: Limit = 10,
) -> views.MemberView:
    """`offset` and `limit` are for the history. A member who has been merged leads to the one who was kept."""
    backend = context_of(request).backend
    downloads.charge_reading(request, opponents)
    found = await backend.clubs.records(club)
    pages = slice(offset, offset + limit), slice(opponents)
    return views.member_view(found.club, found.tables, found.results, number, *pages, backend.moderation.shown)


@get("/v1/clubs/{club:str}/ratings", summary="Its own ratings in one game", responses=ABSENT)
async def club_ratings(
    request: Asking, club: ClubId, rules: Game = None, offset: Offset = 0, limit: Limit = 20
) -> RatingList:
    """Over the matches between members in all its seasons, online and with real cards."""
    backend = context_of(request).backend
    records = await backend.clubs.records(club)
    rules = rules or next(iter(records.results.games()), "")
    board = records.results.board(rules) if rules in records.results.ratings else []
    page, shown = board[offset : offset + limit], backend.moderation.shown
    downloads.charge_reading(request, len(page))
    lines = [views.rating_line(records.club, records.results, rules, member, shown) for member, _ in page]
    return RatingList(len(board), lines)


@get("/v1/clubs/{club:str}/ratings.csv", summary="Its ratings as CSV", media_type="text/csv", responses=ABSENT)
async def club_ratings_csv(request: Asking, club: ClubId) -> Response[bytes]:
    backend = context_of(request).backend
    records = await backend.clubs.records(club)
    rows = list(views.ratings_sheet(records.club, records.results, backend.moderation.shown))  # the fold may move on
    return await downloads.sheet_download(request, f"{club}-ratings", rows)


def _folded(text: str) -> str:
    return "".join(
        each for each in unicodedata.normalize("NFKD", text.strip()) if not unicodedata.combining(each)
    ).casefold()


ROUTES = (find_clubs, view_club, club_events, club_members, view_member, club_ratings, club_ratings_csv)
