"""Sending a fixed phrase to the other seats, and hearing theirs."""

from functools import partial

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Struct

from meldhall_services.gateway.feeds import sse
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes.tables.seats import TableId, own_seat_at
from meldhall_services.gateway.seeking.phrases import Phrase, PhraseList, Remark

PATH = "/v1/tables/{table:str}/phrases"
PROBLEMS = documented(403, 404)


class PhraseRequest(Struct, frozen=True, forbid_unknown_fields=True):
    phrase: Phrase


@post(PATH, status_code=200, summary="Send a phrase", tags=["tables"], responses=PROBLEMS)
async def say(request: Asking, table: TableId, data: JSONBody[PhraseRequest], key: IdempotencyKey = None) -> Remark:
    """Send a seat's token. It is not stored, so a repeat says it again."""
    context, (_, claim) = context_of(request), await own_seat_at(request, table)
    context.client_limits.phrases.spend(context.client(request) and f"{table}/{claim.number}")
    context.backend.phrases.say(table, claim.number, data.phrase)
    return Remark(claim.number, data.phrase)


@get(PATH, summary="The seats' phrases", tags=["tables"], media_type=sse.MEDIA_TYPE, responses=PROBLEMS)
async def listen(request: Asking, table: TableId) -> sse.EventStream[PhraseList | Remark]:
    """Send a seat's token. The first event lists the phrases. Those of a player whom one has blocked are left out."""
    backend, (state, claim) = context_of(request).backend, await own_seat_at(request, table)
    blocked = (await backend.accounts.of_session(claim.session)).blocked if claim.session else ()
    unheard = frozenset(seat for seat, player in enumerate(state.opened.seats) if player.account in blocked)
    return sse.EventStream(request, partial(backend.phrases.relay, table, unheard))


ROUTES = (say, listen)
