"""Offering a rematch at a finished table. Each offer is a seek, and the table opens when every person has made one."""

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Struct

from meldhall.seeks.seek import Seek, Seeker, Terms, rematch_pool
from meldhall.stream.command import command_id
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Player
from meldhall.table.rated import why_not_ratable
from meldhall.table.state import Table
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    Asking,
    IdempotencyKey,
    RouteContext,
    SignedIn,
    Token,
    context_of,
    key_or_random,
)
from meldhall_services.gateway.routes.players.seeking import SeekMade, account_needed, admit_seek, seek_made, seeker_of
from meldhall_services.gateway.routes.tables.seats import TableId, own_seat_at

MOST_READ = 50
PROBLEMS = documented(403, 404, 409)


class RematchRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """With `account`, an account's token, a guest who has signed in since plays the rematch as that account."""

    rated: bool = False
    account: Token | None = None


class Offer(Struct, frozen=True):
    """`name` and `account` are those with which the seat would play."""

    seat: int
    rated: bool
    name: str
    account: str | None


class Offers(Struct, frozen=True):
    """`not_ratable` says why a rematch of this table cannot be rated, if it cannot."""

    offers: list[Offer]
    not_ratable: str | None


@get("/v1/tables/{table:str}/rematch", summary="Who offers a rematch", tags=["tables"], responses=PROBLEMS)
async def view_offers(request: Asking, table: TableId) -> Offers:
    """Send a seat's token."""
    context = context_of(request)
    state, claim = await own_seat_at(request, table)
    blocked = (await context.backend.accounts.of_session(claim.session)).blocked if claim.session else ()
    offers = [
        Offer(seek.seat, seek.terms.rated, context.backend.moderation.shown(seek.seeker.name), seek.seeker.account)
        for seek in await _offers_at(context, table)
        if seek.seat is not None and seek.seeker.account not in blocked
    ]
    return Offers(offers, why_not_ratable(state.match.game, state.opened.clock, bool(state.opened.unlisted)))


@post("/v1/tables/{table:str}/rematch", summary="Offer or accept a rematch", tags=["tables"], responses=PROBLEMS)
async def offer_rematch(
    request: Asking, table: TableId, data: JSONBody[RematchRequest | None] = None, key: IdempotencyKey = None
) -> SeekMade:
    """Send a seat's token. All must ask for the same `rated`, and a seat's offer takes the place of its earlier one."""
    context, asked = context_of(request), data or RematchRequest()
    backend, (state, claim) = context.backend, await own_seat_at(request, table)
    if not state.ended:
        raise Refusal("not_over", "A rematch can be offered once the match has ended")
    terms, opener = _terms_of(state, asked.rated, context.limits.idle), admit_seek(request)
    terms.require_playable()
    if asked.account:
        seeker = await seeker_of(context, await context.signed_in(asked.account), terms.rules, opener)
    elif session := claim.session:
        seeker = await seeker_of(
            context, SignedIn(await backend.accounts.of_session(session), session), terms.rules, opener
        )
    elif asked.rated:
        raise account_needed()
    else:
        seeker = Seeker(state.opened.seats[claim.number].name, None, False, None, opener)
    seek = context.tokens.stream_id("s", command_id(claim, asked, key_or_random(key)))
    if earlier := [
        each.id for each in await _offers_at(context, table) if each.seat == claim.number and each.id != seek
    ]:
        await backend.store.seeks.end(earlier, "replaced")
    pool, pace = rematch_pool(table, asked.rated), state.opened.pace
    await backend.seeks.make(Seek(seek, "rematch", pool, terms, seeker, backend.now(), pace, seat=claim.number))
    return seek_made(context, seek, seeker.session)


def _terms_of(table: Table, rated: bool, idle: int) -> Terms:
    opened = table.opened
    seats = tuple(Player(each.name, bot=each.bot) if each.bot else None for each in opened.seats)
    return Terms(opened.rules, rated, seats, opened.clock, idle, opened.options, bool(opened.unlisted))


async def _offers_at(context: RouteContext, table: str) -> list[Seek]:
    seeks, now = context.backend.store.seeks, context.backend.now()
    return [
        seek
        for rated in (False, True)
        for seek in await seeks.waiting("pool", rematch_pool(table, rated), now, MOST_READ)
    ]


ROUTES = (view_offers, offer_rematch)
