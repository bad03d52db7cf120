"""The analysis of the scored hands of a table, or of a file that is not stored."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, cast

from litestar import MediaType, Response, get, post
from litestar.params import QueryParameter, RawBody
from msgspec import json

from meldhall.analysis.findings import Analysis, HandAnalysis
from meldhall.analysis.scored_hands import ScoredHand
from meldhall.catalogue.stream_types import empty_history
from meldhall.reading.scored_hands import page_of_hands
from meldhall.table.stream_type import TABLE
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.replays import OneTable, admitted_upload
from meldhall_services.gateway.routes.tables.queries import playback_of
from meldhall_services.gateway.routes.tables.seats import TableId

FirstHand = Annotated[int, QueryParameter(name="from", ge=1, le=1000, description="A hand, counted from 1")]


@get("/v1/tables/{table:str}/analysis", summary="The analysis", tags=["tables"], responses=documented(404))
async def analyse_table(request: Asking, table: TableId, start: FirstHand = 1) -> Response[Analysis]:
    """Of the hands that have been scored. It waits up to 15 seconds for those that have not been analysed yet."""
    context = context_of(request)
    backend, client = context.backend, context.client(request)
    history = await backend.histories.current(table)
    score = history.of(TABLE).scored
    scored = score.hand if score else 0
    if start > scored:
        return await _answer(request, [], start, scored)
    with context.client_limits.analyses.held(client):
        before = (await playback_of(request, history)).stretch(start)[0] if start > 1 else empty_history(table)
        downloads.charge_reading(request, history.seq - before.seq, downloads.COST)
        hands = await page_of_hands(backend.store, before, scored, backend.share.mapper(client))
        return await _answer(request, hands, start, scored)


@post(
    "/v1/analyses",
    status_code=200,
    summary="The analysis of a file",
    tags=["tables"],
    responses=documented(404, 413),
    request_max_body_size=Limits.upload,
)
async def analyse_upload(
    request: Asking, body: RawBody, start: FirstHand = 1, table: OneTable = None, key: IdempotencyKey = None
) -> Response[Analysis]:
    """The body is as for `/v1/replays`. Nothing is stored."""
    context = context_of(request)
    with context.client_limits.analyses.held(context.client(request)):
        async with admitted_upload(request, body) as file:
            hands, scored = await context.backend.audits.scored_hands(file, table, start)
        return await _answer(request, hands, start, scored)


async def _answer(request: Asking, hands: Sequence[ScoredHand], start: int, scored: int) -> Response[Analysis]:
    context = context_of(request)
    ready = await context.backend.analyses.of(
        hands, partial(context.client_limits.analysed.spend, context.client(request))
    )
    after = start + len(ready)
    analysis = Analysis(scored, cast(list[HandAnalysis], ready), after if hands and after <= scored else None)
    return Response(cast(Analysis, json.encode(analysis)), media_type=MediaType.JSON)
