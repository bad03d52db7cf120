"""Trying a scored hand again from one of its decisions."""

from typing import Annotated

from litestar import post
from litestar.params import JSONBody, QueryParameter
from msgspec import Meta, Struct

from meldhall.bots.house import ENGINE_GAMES
from meldhall.table.practice import MOST_MOVES, Attempt, Practice, require_scored
from meldhall.worker.engine_loading import USUAL_LOADING, engine_loaded, seconds_loading
from meldhall_services.gateway.feeds.sse import LARGEST_SEQ
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.tables.queries import VIEW_COST, admit, playback_of
from meldhall_services.gateway.routes.tables.seats import TableId

Point = Annotated[int, QueryParameter(ge=1, le=LARGEST_SEQ, description="The seq of the entry before the decision")]


class PracticeRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`moves` are those of all seats since `at`, in order."""

    moves: Annotated[tuple[Annotated[str, Meta(max_length=300)], ...], Meta(max_length=MOST_MOVES)] = ()


@post("/{table:str}/practice", status_code=200, summary="Try a hand again", responses=documented(404, 409, 413))
async def practice(
    request: Asking, table: TableId, at: Point, data: JSONBody[PracticeRequest], key: IdempotencyKey = None
) -> Practice:
    """You take the seat that was to move after entry `at` of a scored hand, and bots the rest. Nothing is stored."""
    context = context_of(request)
    backend, client = context.backend, context.client(request)
    history, _ = await admit(request, table, None)
    playback = await playback_of(request, history)
    hand = playback.hand_at(at)
    require_scored(playback.table, hand)
    start, _ = playback.replayable(hand)
    downloads.charge_reading(request, at - start.seq + len(data.moves) * VIEW_COST, downloads.COST)
    has_engine = playback.table.opened.rules in ENGINE_GAMES and await _engine_is_ready(may_wait=bool(data.moves))
    earlier = await backend.playbacks.history_at(playback, at, client)
    attempt = Attempt(backend.moderation.masks.table(earlier.state), "master" if has_engine else "strong")
    async for _steps in backend.share.slices(client, attempt.steps(data.moves)):
        pass
    return attempt.result(playback.hands[hand - 1])


async def _engine_is_ready(may_wait: bool) -> bool:
    """A try's first request needs no reply. It starts the loading, which goes on while the player thinks."""
    return await engine_loaded(0) or (may_wait and await engine_loaded(max(0, USUAL_LOADING - seconds_loading())))
