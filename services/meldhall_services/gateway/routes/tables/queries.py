"""Finding tables, and looking at one: its view, its feeds, its replay and its exports."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, cast

from litestar import MediaType, Request, Response, get
from litestar.params import QueryParameter
from litestar.response import Stream

from meldhall.reading.corrections import correction_of
from meldhall.reading.records import export_record
from meldhall.record.write import record_lines
from meldhall.stream.history import History
from meldhall.table.events import DAY
from meldhall.table.playback import Playback, Replay
from meldhall.table.stream_type import TABLE, TableSummary
from meldhall.table.view import View, view
from meldhall_services.gateway.feeds import sse
from meldhall_services.gateway.feeds.live import require_within
from meldhall_services.gateway.feeds.sse import After, EventStream, LastEventId
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import OPTIONAL_TOKEN, Connection, bearer, context_of
from meldhall_services.gateway.routes import downloads, lobby
from meldhall_services.gateway.routes.tables.endings import with_endings
from meldhall_services.gateway.routes.tables.seats import TableId, TableViewer
from meldhall_services.gateway.tokens import SEAT

VIEW_COST = 5  # entries read, for one view made

At = Annotated[int | None, QueryParameter(ge=1, le=sse.LARGEST_SEQ, description="The seq of an earlier point")]
HandNumber = Annotated[int, QueryParameter(ge=1, le=1000, description="Counted from 1")]
Delay = Annotated[int, QueryParameter(ge=0, le=DAY, description="Seconds behind the table")]


@get("/", summary="Find tables", responses=documented())
async def find_tables(
    request: Request[Any, Any, Any],
    status: lobby.Status = None,
    rules: lobby.Rules = None,
    player: lobby.PlayerName = None,
    before: lobby.Before = None,
    limit: lobby.PageSize = 20,
    played_by: lobby.Players = None,
) -> lobby.Page[TableSummary]:
    context = context_of(request)
    page = await lobby.find(context, "table", TableSummary, status, rules, player, before, limit, played_by)
    return lobby.Page(await with_endings(context.backend, page.items), page.next)


@get("/{table:str}", summary="The view", responses=documented(403, 404), security=OPTIONAL_TOKEN)
async def view_table(request: Request[Any, Any, Any], table: TableId, at: At = None) -> View:
    """As the seat whose token is sent, else as a spectator."""
    backend = context_of(request).backend
    history, viewer = await admit(request, table, bearer(request))
    if at is None:
        return viewer.view(backend.moderation.masks.table(history.state), backend.now())
    playback = await playback_of(request, history)
    earlier = await backend.playbacks.history_at(playback, at, context_of(request).client(request))
    return view(backend.moderation.masks.table(earlier.state), viewer.seat, earlier.at, playback.table)


@get(
    "/{table:str}/feed",
    summary="The live feed",
    media_type=sse.MEDIA_TYPE,
    responses=documented(403, 404, 409),
    security=OPTIONAL_TOKEN,
)
async def feed(
    request: Request[Any, Any, Any], table: TableId, last: LastEventId = None, after: After = 0
) -> EventStream[View]:
    """Each event is a frame, `{seq, entries, view}`, with its seq as id. It closes after `match_ended`."""
    history, viewer = await admit(request, table, bearer(request))
    after = after if last is None else last
    require_within(history, after)
    downloads.charge_reading(request, history.seq - after)
    return EventStream(request, partial(context_of(request).backend.feeds.relay, history, viewer, after))


@get("/{table:str}/broadcast", summary="The broadcast", media_type=sse.MEDIA_TYPE, responses=documented(404, 409))
async def broadcast(
    request: Request[Any, Any, Any], table: TableId, delay: Delay = 0, last: LastEventId = None, after: After = 0
) -> EventStream[View]:
    """The feed with all cards in `view.exposed`, behind a delay. It waits for each hand to be scored."""
    history, _ = await admit(request, table, None)
    after = after if last is None else last
    require_within(history, after)
    downloads.charge_reading(request, history.seq - after)
    playback = await playback_of(request, history)
    return EventStream(request, partial(context_of(request).backend.broadcasts.relay, playback, delay, after))


@get("/{table:str}/replay", summary="One hand, entry by entry", responses=documented(404, 409))
async def replay(
    request: Request[Any, Any, Any], table: TableId, hand: HandNumber = 1, at: At = None
) -> Response[Replay]:
    """With `at`, the hand that holds that seq."""
    history, _ = await admit(request, table, None)
    playback = await playback_of(request, history)
    hand = playback.hand_at(at) if at else hand
    start, last = playback.replayable(hand)
    downloads.charge_reading(request, (last - start.seq) * VIEW_COST, downloads.COST)
    context = context_of(request)
    pieces = await context.backend.playbacks.replay_json(playback, hand, context.client(request))
    return cast(Response[Replay], Stream(pieces, media_type=MediaType.JSON))


@get("/{table:str}/log", summary="The log", media_type=downloads.LOG_TYPE, responses=documented(404))
async def table_log(request: Request[Any, Any, Any], table: TableId) -> Stream:
    """JSON Lines, with the secrets of every hand that has been scored."""
    return await downloads.log_download(request, table, TABLE)


@get("/{table:str}/record", summary="The game record", media_type="text/plain", responses=documented(404))
async def table_record(request: Request[Any, Any, Any], table: TableId) -> Response[str]:
    """The hands that have been scored."""
    history, _ = await admit(request, table, None)
    downloads.charge_reading(request, history.seq, downloads.COST)
    backend, client = context_of(request).backend, context_of(request).client(request)
    record = await export_record(backend.store, history, backend.share.mapper(client), backend.moderation.masks)
    text = "".join(["".join(lines) async for lines in backend.share.slices(client, record_lines(record))])
    return Response(text, media_type="text/plain", headers=downloads.attachment(f"{table}.rummy"))


async def admit(connection: Connection, table: str, token: str | None) -> tuple[History, TableViewer]:
    """The table as it is now, and the point of view that the token is good for."""
    context = context_of(connection)
    viewer = TableViewer.of(claim := context.claim(token, table))
    if claim and claim.kind == SEAT:
        await context.backend.seats.require_granted(claim)
    history = await context.backend.histories.current(table)
    viewer.require(history.of(TABLE))
    correction = await correction_of(context.backend.histories, history.state, context.backend.moderation.masks)
    return history, replace(viewer, correction=correction)


async def playback_of(connection: Connection, history: History) -> Playback:
    playbacks = context_of(connection).backend.playbacks
    downloads.charge_reading(connection, max(0, history.seq - playbacks.reached(history.stream)))
    return await playbacks.current(history.stream, context_of(connection).client(connection))
