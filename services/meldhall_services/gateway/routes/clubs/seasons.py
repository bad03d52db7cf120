"""What anyone may read of a season: its table, its sheets, its log and its audit."""

from contextlib import suppress

from litestar import Response, get
from litestar.response import Stream

from meldhall.audit import Report
from meldhall.reading.histories import Unreadable
from meldhall.season.stream_type import SEASON
from meldhall.season.views import SeasonView
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import audits, downloads, ledger
from meldhall_services.gateway.routes.clubs.access import ABSENT, Limit, Offset, SeasonId


@get("/v1/seasons/{season:str}", summary="A season and its table", responses=ABSENT)
async def view_season(request: Asking, season: SeasonId, offset: Offset = 0, limit: Limit = 24) -> SeasonView:
    """An event counts once its tournament has closed. `offset` and `limit` are for the rows."""
    backend = context_of(request).backend
    table, club = await backend.clubs.season(season)
    downloads.charge_reading(request, min(limit, len(table.standings)))
    return table.view(club.name if club else table.season.opened.club_name, offset, limit, backend.moderation.shown)


@get("/v1/seasons/{season:str}/standings.csv", summary="The table as CSV", media_type="text/csv", responses=ABSENT)
async def season_standings_csv(request: Asking, season: SeasonId) -> Response[bytes]:
    backend = context_of(request).backend
    table, _ = await backend.clubs.season(season)
    return await downloads.sheet_download(
        request, f"{season}-standings", table.standings_sheet(backend.moderation.shown)
    )


@get("/v1/seasons/{season:str}/results.csv", summary="Every match as CSV", media_type="text/csv", responses=ABSENT)
async def season_results_csv(request: Asking, season: SeasonId) -> Response[bytes]:
    backend = context_of(request).backend
    table, _ = await backend.clubs.season(season)
    return await downloads.sheet_download(request, f"{season}-results", table.results_sheet(backend.moderation.shown))


@get("/v1/seasons/{season:str}/log", summary="The log", media_type=downloads.LOG_TYPE, responses=ABSENT)
async def season_log(request: Asking, season: SeasonId) -> Stream:
    """The season, and then each event that has not been dropped, with its tables."""
    await _bring_up_to_date(request, season)
    return await downloads.log_download(request, season, SEASON)


@get("/v1/seasons/{season:str}/audit", summary="The audit", responses=ABSENT)
async def audit_season(request: Asking, season: SeasonId) -> Report:
    """What `meldhall verify` says of the log, with the table as it works that out."""
    await _bring_up_to_date(request, season)
    return await audits.report_on(request, season, SEASON)


@ledger.as_proof("/v1/seasons/{season:str}/proof")
async def season_proof(request: Asking, season: SeasonId) -> str:
    """As C2SP's `tlog-proof`, with the leaf as `extra`. Its log's hashes cover those of its events."""
    return await ledger.proof_of(request, season, SEASON)


async def _bring_up_to_date(request: Asking, season: str) -> None:
    """A damaged season still has a log and an audit."""
    with suppress(Unreadable):
        await context_of(request).backend.clubs.season(season)


ROUTES = (view_season, season_standings_csv, season_results_csv, season_log, audit_season, season_proof)
