"""A tournament's pages: for its director, its players and its audience."""

from typing import Annotated, Literal

from litestar import Response, Router, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath, QueryParameter

from meldhall.reading.damaged import Damaged
from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import USUAL_TIEBREAKS
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT, named_tables
from meldhall_services.gateway.pages import previews
from meldhall_services.gateway.pages.previews import Preview
from meldhall_services.gateway.pages.render import page
from meldhall_services.gateway.pages.routes import Hide
from meldhall_services.gateway.route_context import Asking, RouteContext, context_of
from meldhall_services.gateway.routes.downloads import as_stored
from meldhall_services.gateway.routes.tables.queries import Delay
from meldhall_services.gateway.routes.tournaments.access import PlayerNumber, TournamentId, club_of, current
from meldhall_services.gateway.routes.tournaments.queries import TableNumber

PARTS = ("direct", "sheet", "slips", "play", "join", "audit")
TOLD = ("public", "direct", "play")  # the pages that say so if tables have been erased
Slides = Annotated[Literal["standings", "pairings"] | None, QueryParameter()]
Rows = Annotated[int, QueryParameter(ge=1, le=20)]


@get("/")
async def every(request: Asking) -> Response[str]:
    return page(request, "tournament/list.html")


@get("/new")
async def new(request: Asking) -> Response[str]:
    return page(request, "tournament/new.html", name="Direct a tournament", part="new", tiebreaks=USUAL_TIEBREAKS)


@get("/{tournament:str}")
async def public(request: Asking, tournament: TournamentId) -> Response[str]:
    return await _page(request, tournament, "public")


@get("/{tournament:str}/{part:str}")
async def other(request: Asking, tournament: TournamentId, part: FromPath[str]) -> Response[str]:
    if part not in PARTS:
        raise NotFoundException
    if part == "audit" and isinstance(await as_stored(request, tournament, TOURNAMENT), Damaged):
        preview = Preview("A damaged tournament", "The record of this tournament cannot be read.", listed=False)
        return page(
            request, "tournament/audit.html", tournament=tournament, name="a tournament", preview=preview, damaged=True
        )
    return await _page(request, tournament, part)


@get("/{tournament:str}/projector")
async def projector(request: Asking, tournament: TournamentId, show: Slides = None) -> Response[str]:
    return await _page(request, tournament, "projector", show=show)


@get("/{tournament:str}/standings/overlay")
async def standings_overlay(
    request: Asking, tournament: TournamentId, rows: Rows = 10, delay: Delay = 0
) -> Response[str]:
    """The page reads `delay` itself; it is named here so that a bad one is refused in words."""
    return await _page(request, tournament, "leaders", rows=rows)


@get("/{tournament:str}/overlay")
async def table_overlay(
    request: Asking,
    tournament: TournamentId,
    number: TableNumber = None,
    player: PlayerNumber = None,
    delay: Delay = 0,
    hide: Hide = None,
) -> Response[str]:
    """The page reads `delay` and `hide` itself; they are named here so that a bad one is refused in words."""
    if number and player:
        raise Refusal("bad_request", "Name a table's `number` or a `player`, not both")
    if player:
        (await current(request, tournament)).contestant(player)
    return await _page(request, tournament, "follow", query=f"player={player}" if player else f"number={number or 1}")


def tournament_pages() -> Router:
    handlers = [every, new, public, other, projector, standings_overlay, table_overlay]
    return Router("/tournaments", route_handlers=handlers, include_in_schema=False)


async def _page(request: Asking, tournament: str, part: str, **context: object) -> Response[str]:
    state = await current(request, tournament)
    context |= {"name": state.plan.name, "above": await _club_and_season(context_of(request), state)}
    context["preview"] = previews.of_tournament(state, context_of(request).backend.moderation)
    context["erased"] = context_of(request).backend.erasures.count(named_tables(state)) if part in TOLD else 0
    return page(request, f"tournament/{part}.html", 200, tournament=tournament, part=part, **context)


async def _club_and_season(context: RouteContext, tournament: Tournament) -> list[tuple[str, str]]:
    """The address and name of each that the tournament belongs to."""
    club, shown = await club_of(context, tournament), context.backend.moderation.shown
    if not club or not tournament.plan.club:
        return []
    found = [(f"/clubs/{club.id}", shown(club.name))]
    if season := club.seasons.get(tournament.plan.club.season or ""):
        found.append((f"/seasons/{season.announced.season}", shown(season.announced.title)))
    return found
