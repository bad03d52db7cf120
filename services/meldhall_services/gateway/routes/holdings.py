"""How all the seats and tournaments of one person stand, in one request, so that every page can afford to ask."""

from typing import Annotated

from litestar import MediaType, Response, post
from litestar.datastructures import Cookie
from litestar.params import JSONBody
from msgspec import Meta, Struct

from meldhall.reading.histories import Unreadable
from meldhall.stream.refusal import Refusal
from meldhall.table.events import DAY
from meldhall.table.owed import abandons_at
from meldhall.table.state import Stage, Table
from meldhall.table.stream_type import TABLE, TableSummary, summary
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.worker.messages import FAILED
from meldhall_services.gateway.grants import holder_of, invitation_of
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, RouteContext, Token, context_of
from meldhall_services.gateway.routes.tournaments.players import seat_of
from meldhall_services.gateway.tokens import INVITATION, PLAYER, SEAT, Claim

PATH = "/v1/holdings"
MOST_TOKENS = 50
COOKIE = "meldhall-players"
MOST_KEPT = 20  # tokens in the cookie, which holds 4 KB
KEPT_FOR = 400 * DAY  # the longest that browsers allow


class HoldingsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`tokens` are invitations, seats' tokens and tournament players' tokens.

    With `keep`, the players' tokens go into a cookie, and those in the cookie are answered for too. That is for Safari,
    which clears a page's storage after a week without a visit, but not a cookie that the server set.
    """

    tokens: Annotated[list[Token], Meta(max_length=MOST_TOKENS)]
    keep: bool = False


class Place(Struct, frozen=True):
    """A seat at a table that has not ended. `token` is the seat's, or else the invitation that was asked about."""

    table: TableSummary
    seat: int
    token: str
    sat: bool
    seq: int
    stage: Stage
    awaited: tuple[int, ...]
    paused: bool
    abandons_at: int | None


class Holding(Struct, frozen=True):
    """`over` says that the token leads to no more play. If it is refused, `code` and `detail` are the problem's."""

    token: str
    over: bool
    place: Place | None = None
    code: str | None = None
    detail: str | None = None


class Holdings(Struct, frozen=True):
    """In the order of the tokens."""

    now: int
    items: list[Holding]


@post(PATH, status_code=200, summary="How one's seats and tournaments stand", responses=documented())
async def holdings(request: Asking, data: JSONBody[HoldingsRequest], key: IdempotencyKey = None) -> Response[Holdings]:
    """It changes nothing, and is a POST so that no token is in an address. Each token counts as a request."""
    context = context_of(request)
    keep = data.keep and request.content_type[0] == MediaType.JSON  # which a form on another site cannot send
    cookie = request.cookies.get(COOKIE, "") if keep else ""
    tokens = list(dict.fromkeys([*data.tokens, *filter(None, cookie.split("|")[:MOST_KEPT])]))
    context.client_limits.requests.spend(context.client(request), max(0, len(tokens) - 1))
    items = [await holding(context, token) for token in tokens]
    answer = Response(Holdings(context.backend.now(), items))
    kept = "|".join([each.token for each in items if each.token.startswith(f"{PLAYER}.") and not each.over][:MOST_KEPT])
    if keep and kept != cookie:
        age, secure = KEPT_FOR if kept else 0, context.url.startswith("https:")
        answer.set_cookie(Cookie(COOKIE, PATH, kept, age, secure=secure, httponly=True, samesite="strict"))
    return answer


async def holding(context: RouteContext, token: str) -> Holding:
    try:
        claim = context.tokens.read(token)
        if claim.session:
            await context.backend.accounts.require_lately_good(claim.session)
        if claim.kind == PLAYER:
            return await _of_player(context, claim, token)
        if claim.kind not in (SEAT, INVITATION):
            raise Refusal("wrong_token", f"This needs a player's token, not the {claim.kind}'s")
        table = (await context.backend.histories.current(claim.stream)).of(TABLE)
        if claim.kind == INVITATION:
            invitation_of(table, claim)
        else:
            await context.backend.seats.require_granted(claim)
            table.require_holder(claim.number, claim.generation)
    except Refusal as refusal:
        return Holding(token, True, code=refusal.code, detail=refusal.message)
    except Unreadable:  # one such table must not silence the others
        return Holding(token, False, code=FAILED, detail="Its log cannot be read; the operator has been told")
    place = _place(context, table, claim.number, token)
    return Holding(token, place is None, place)


async def _of_player(context: RouteContext, claim: Claim, token: str) -> Holding:
    tournament = (await context.backend.histories.current(claim.stream)).of(TOURNAMENT)
    seat = await seat_of(context, tournament, holder_of(tournament, claim), claim.session)
    if not seat or not seat.open:
        return Holding(token, bool(tournament.closed))
    table = (await context.backend.histories.current(seat.table)).of(TABLE)
    return Holding(token, False, _place(context, table, seat.seat, seat.token))


def _place(context: RouteContext, table: Table, seat: int, token: str) -> Place | None:
    if table.ended or table.match.has_left(seat):
        return None
    sat, until = table.seat_states[seat].occupied, abandons_at(table)
    shown = summary(context.backend.moderation.masks.table(table))
    return Place(shown, seat, token, sat, table.seq, table.stage, table.awaited, table.paused, until)
