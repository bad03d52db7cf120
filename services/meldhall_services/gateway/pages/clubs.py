"""The pages of clubs and seasons: for everyone, for members and for secretaries."""

from litestar import Response, Router, get

from meldhall.reading.damaged import Damaged
from meldhall.season.stream_type import SEASON
from meldhall.tournament.plan import USUAL_TIEBREAKS
from meldhall_services.gateway.pages import previews
from meldhall_services.gateway.pages.previews import Preview
from meldhall_services.gateway.pages.render import page
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes.clubs.access import ClubId, PersonNumber, SeasonId
from meldhall_services.gateway.routes.downloads import as_stored


@get("/clubs")
async def clubs(request: Asking) -> Response[str]:
    return page(request, "club/list.html", name="Clubs", part="list", founders=context_of(request).club_founders)


@get("/clubs/{club:str}")
async def public(request: Asking, club: ClubId) -> Response[str]:
    return await _page(request, club, "public")


@get("/clubs/{club:str}/members/{number:int}")
async def member(request: Asking, club: ClubId, number: PersonNumber) -> Response[str]:
    backend = context_of(request).backend
    preview = previews.of_member(await backend.clubs.club(club), number, backend.moderation)
    return await _page(request, club, "member", preview=preview)


@get("/clubs/{club:str}/manage")
async def manage(request: Asking, club: ClubId) -> Response[str]:
    return await _page(request, club, "manage")


@get("/clubs/{club:str}/links")
async def links(request: Asking, club: ClubId) -> Response[str]:
    return await _page(request, club, "links", "links")


@get("/clubs/{club:str}/new")
async def new_event(request: Asking, club: ClubId) -> Response[str]:
    return await _page(request, club, "new-event", "new-event", tiebreaks=USUAL_TIEBREAKS)


@get("/seasons/{season:str}")
async def season_page(request: Asking, season: SeasonId) -> Response[str]:
    """A season that was imported has no club here."""
    backend = context_of(request).backend
    table, club = await backend.clubs.season(season)
    name = backend.moderation.shown(table.season.opened.title)
    erased = backend.erasures.count(table.season.legs)
    preview = previews.of_season(table.season.opened, backend.moderation)
    return page(
        request, "club/shell.html", name=name, part="season", club=club and club.id, erased=erased, preview=preview
    )


@get("/seasons/{season:str}/audit")
async def season_audit(request: Asking, season: SeasonId) -> Response[str]:
    if isinstance(await as_stored(request, season, SEASON), Damaged):
        preview = Preview("A damaged season", "The record of this season cannot be read.", listed=False)
        return page(request, "club/audit.html", season=season, name="a season", preview=preview, damaged=True)
    backend = context_of(request).backend
    opened = (await backend.histories.current(season)).of(SEASON).opened
    preview = previews.of_season(opened, backend.moderation)
    return page(request, "club/audit.html", season=season, name=backend.moderation.shown(opened.title), preview=preview)


def club_pages() -> Router:
    handlers = [clubs, public, member, manage, links, new_event, season_page, season_audit]
    return Router("/", route_handlers=handlers, include_in_schema=False)


async def _page(request: Asking, club: str, part: str, template: str = "shell", **values: object) -> Response[str]:
    backend = context_of(request).backend
    state = await backend.clubs.club(club)
    values.setdefault("preview", previews.of_club(state, backend.moderation))
    name = backend.moderation.shown(state.name)
    return page(request, f"club/{template}.html", 200, name=name, part=part, club=club, **values)
