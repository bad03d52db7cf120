"""The verifier's report on a table or a tournament, and the replay of a file that is not stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, cast

from litestar import MediaType, Request, Response, get, post
from litestar.params import QueryParameter, RawBody

from meldhall.audit import Report
from meldhall.playback import Replay
from meldhall.streams import Kind
from meldhall.table.kind import TABLE
from meldhall.tournament.kind import TOURNAMENT
from meldhall_services.gateway import downloads
from meldhall_services.gateway.limits import Limits
from meldhall_services.gateway.problems import documented
from meldhall_services.gateway.site import IdempotencyKey, site_of
from meldhall_services.gateway.tables.look import At, HandNumber
from meldhall_services.gateway.tables.seats import TableId
from meldhall_services.gateway.tournaments.access import TournamentId

# The side process spends about the same on each line, so that is what a client is charged for.
USUAL_LINE = 256  # bytes
USUAL_TABLE = 300  # lines

Asking = Request[Any, Any, Any]
OneTable = Annotated[
    str | None, QueryParameter(pattern="^[a-z0-9_-]{1,64}$", max_length=64, description="Left out, the file's first")
]


@get("/v1/tables/{table:str}/audit", summary="The audit", tags=["tables"], responses=documented(404))
async def audit_table(request: Asking, table: TableId) -> Report:
    """What `meldhall verify` says of the log. To check without trusting this server, download the log and run that."""
    return await _report(request, table, TABLE)


@get("/v1/tournaments/{tournament:str}/audit", summary="The audit", tags=["tournaments"], responses=documented(404))
async def audit_tournament(request: Asking, tournament: TournamentId) -> Report:
    """What `meldhall verify` says of the log, with all its tables. While they play, it may be ten seconds old."""
    return await _report(request, tournament, TOURNAMENT)


@post(
    "/v1/replays",
    status_code=200,
    summary="One hand of a file, entry by entry",
    tags=["tables"],
    responses=documented(404, 413),
    request_max_body_size=Limits.upload,
)
async def replay_upload(
    request: Asking,
    body: RawBody,
    hand: HandNumber = 1,
    at: At = None,
    table: OneTable = None,
    key: IdempotencyKey = None,
) -> Response[Replay]:
    """The body is a log, which must not fail its audit, or a legal game record. Nothing is stored."""
    site = site_of(request)
    client = site.client(request)
    site.meters.requests.spend(client, downloads.COST)
    site.meters.audited.spend(client, max(body.count(b"\n"), body.count(b"\r"), len(body) // USUAL_LINE))
    with site.meters.uploads.held(client):
        encoded = await site.desk.audits.replay(body, table, hand, at)
    return Response(cast(Replay, encoded), media_type=MediaType.JSON)


async def _report(request: Asking, stream: str, kind: Kind[Any]) -> Report:
    site = site_of(request)
    client = site.client(request)
    site.meters.requests.spend(client, downloads.COST)
    history = await site.desk.histories.current(stream)
    state = history.of(kind)

    @contextmanager
    def room() -> Iterator[None]:
        with site.meters.audits.held(client):
            site.meters.audited.spend(client, history.seq + USUAL_TABLE * len(list(kind.parts(state))))
            yield

    return await site.desk.audits.report(history, room())
