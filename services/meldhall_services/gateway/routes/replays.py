"""The replay of a file that is not stored."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, cast

from litestar import MediaType, Response, post
from litestar.params import QueryParameter, RawBody

from meldhall.files.kinds import is_wrapped
from meldhall.log.entry import STREAM_ID
from meldhall.table.playback import Replay
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.tables.queries import At, HandNumber

USUAL_LINE = 256  # bytes. The side process spends about the same on each line, so a client is charged by the line.
UNPACKING = 2_000  # lines, charged before it is known how much a compressed file holds

OneTable = Annotated[
    str | None, QueryParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="Left out, the file's first")
]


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
    """The body is a log that does not fail its audit, or a legal game record, zipped or not. Nothing is stored."""
    context = context_of(request)
    backend = context.backend
    async with admitted_upload(request, body) as file:
        encoded = await backend.audits.replay(file, table, hand, at, context.key, backend.moderation.masks)
    return Response(cast(Replay, encoded), media_type=MediaType.JSON)


@asynccontextmanager
async def admitted_upload(request: Asking, file: bytes) -> AsyncIterator[bytes]:
    """The file, unpacked, within the limits on its client."""
    context = context_of(request)
    client = context.client(request)
    context.client_limits.requests.spend(client, downloads.COST)
    with context.client_limits.uploads.held(client):
        if is_wrapped(file):
            context.client_limits.audited.spend(client, UNPACKING)
            file = await context.backend.audits.unpack(file, context.limits.upload)
        context.client_limits.audited.spend(client, max(file.count(b"\n"), file.count(b"\r"), len(file) // USUAL_LINE))
        yield file
