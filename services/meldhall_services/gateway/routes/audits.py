"""The verifier's report on a table, a tournament or a season."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from litestar import get

from meldhall.audit import Report
from meldhall.audit.masking import masked_report
from meldhall.moderation.masks import names_at, names_in
from meldhall.reading.damaged import Damaged, StoredStream, parts_of
from meldhall.season.stream_type import SEASON
from meldhall.stream.stream_type import StreamType
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.tables.seats import TableId
from meldhall_services.gateway.routes.tournaments.access import TournamentId

# The side process spends about the same on each line, so that is what a client is charged for.
USUAL_TABLE = 300  # lines


@get("/v1/tables/{table:str}/audit", summary="The audit", tags=["tables"], responses=documented(404))
async def audit_table(request: Asking, table: TableId) -> Report:
    """What `meldhall verify` says of the log. To check without trusting this server, download the log and run that."""
    return await report_on(request, table, TABLE)


@get("/v1/tournaments/{tournament:str}/audit", summary="The audit", tags=["tournaments"], responses=documented(404))
async def audit_tournament(request: Asking, tournament: TournamentId) -> Report:
    """What `meldhall verify` says of the log, with all its tables. While they play, it may be ten seconds old."""
    return await report_on(request, tournament, TOURNAMENT)


async def report_on(request: Asking, stream: str, stream_type: StreamType[Any]) -> Report:
    context = context_of(request)
    client = context.client(request)
    context.client_limits.requests.spend(client, downloads.COST)
    history = await downloads.as_stored(request, stream, stream_type)
    heads = await downloads.with_events(request, history)

    @contextmanager
    def slot() -> Iterator[None]:
        with context.client_limits.audits.held(client):
            context.client_limits.audited.spend(
                client, sum(each.seq + USUAL_TABLE * len(parts_of(each)) for each in heads)
            )
            yield

    report, masks = await context.backend.audits.report(history, slot()), context.backend.moderation.masks
    if not masks:
        return report
    async with context.backend.share.turn(client):
        return masked_report(report, masks, [name for each in heads for name in _names(each)])


def _names(history: StoredStream) -> list[str]:
    if isinstance(history, Damaged) or not history.stream_type:
        return []
    if history.stream_type is SEASON:
        return list(history.state.texts())
    return names_at(history.state) if history.stream_type is TABLE else names_in(history.state)
