"""An account's seats and places in tournaments, with tokens for the device that asks."""

from litestar import get
from msgspec import Struct

from meldhall.account.state import Session
from meldhall.log.seat_keys import Rekey
from meldhall.store.interface import Search
from meldhall.stream.history import History
from meldhall.stream.stream_type import account_key, listed_kind
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, RouteContext, SignedIn, bearer, context_of
from meldhall_services.gateway.routes.holdings import MOST_TOKENS, Holding, Holdings, holding
from meldhall_services.gateway.routes.players.challenges import Challenge, challenges_to
from meldhall_services.gateway.routes.tables.seats import TableId
from meldhall_services.gateway.routes.tournaments.access import TournamentId
from meldhall_services.gateway.routes.tournaments.players import Claimed
from meldhall_services.gateway.tokens import INVITATION, PLAYER, SEAT, Claim


class OwnSeat(Struct, frozen=True):
    """Unless it has `sat`, `token` is for sitting. `rekey` goes with the next move, after the secret was replaced."""

    seat: int
    token: str
    sat: bool
    rekey: Rekey | None


class AccountHoldings(Holdings, frozen=True):
    """Each seat in play and each tournament that is open, newest first, and the challenges to the account."""

    challenges: list[Challenge]


@get("/v1/account/holdings", summary="One's seats and tournaments", tags=["account"], responses=documented(403))
async def own_holdings(request: Asking) -> AccountHoldings:
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    items = [*await _tables(context, me), *await _tournaments(context, me)]
    context.client_limits.requests.spend(context.client(request), len(items))
    return AccountHoldings(
        context.backend.now(), [each for each in items if not each.over], await challenges_to(context, me)
    )


@get("/v1/tables/{table:str}/seat", summary="An account's seat", tags=["tables"], responses=documented(403, 404))
async def own_seat(request: Asking, table: TableId) -> OwnSeat | None:
    """Send the account's token. Null if it has no seat there."""
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    state = (await context.backend.histories.current(table)).of(TABLE)
    claim = await _seat_claim(context, state, me.session)
    if claim is None:
        return None
    seat_state, key = state.seat_states[claim.number], me.account.key
    owed = seat_state.signing.key not in (None, key)
    rekey = next((Rekey(key, each.sig) for each in me.account.hand_overs if owed and each.table == table), None)
    return OwnSeat(claim.number, context.tokens.issue(claim), seat_state.sat, rekey)


@get(
    "/v1/tournaments/{tournament:str}/player",
    summary="An account's place",
    tags=["tournaments"],
    responses=documented(403, 404),
)
async def own_place(request: Asking, tournament: TournamentId) -> Claimed | None:
    """Send the account's token. Null if it has claimed no link there."""
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    claim = _player_claim((await context.backend.histories.current(tournament)).of(TOURNAMENT), me.session)
    return Claimed(claim.number, context.tokens.issue(claim)) if claim else None


async def _tables(context: RouteContext, me: SignedIn) -> list[Holding]:
    """A tournament's table comes with its tournament."""
    tables = [history.state for history in await _unended(context, TABLE.noun, me.account.id)]
    claims = [await _seat_claim(context, table, me.session) for table in tables if not table.opened.tournament]
    return [await holding(context, context.tokens.issue(claim)) for claim in claims if claim]


async def _tournaments(context: RouteContext, me: SignedIn) -> list[Holding]:
    claims = [_player_claim(each.state, me.session) for each in await _unended(context, TOURNAMENT.noun, me.account.id)]
    return [await holding(context, context.tokens.issue(claim)) for claim in claims if claim]


async def _unended(context: RouteContext, noun: str, account: str) -> list[History]:
    backend, found = context.backend, []
    for unlisted in (False, True):
        kind = listed_kind(noun, unlisted)
        found += await backend.store.search(
            Search(kind=kind, ended=False, player=account_key(account), limit=MOST_TOKENS)
        )
    found.sort(key=lambda each: each.opened_at, reverse=True)
    held = [backend.histories.get(each.stream) for each in found if not backend.histories.is_set_aside(each.stream)]
    unreadable = await backend.histories.catch_up(held)
    return [each.history for each in held if each.history.stream not in unreadable and each.history.state]


async def _seat_claim(context: RouteContext, table: Table, session: Session) -> Claim | None:
    if tournament := table.opened.tournament:
        history = await context.backend.histories.current(tournament)
        player = _player_claim(history.state, session) if history.stream_type is TOURNAMENT else None
        for seat, each in enumerate(table.opened.seats):
            if player and each.player == f"{tournament}/{player.number}":
                return Claim(SEAT, table.id, seat, player.generation, player.nonce, session)
        return None
    for seat, (each, seat_state) in enumerate(zip(table.opened.seats, table.seat_states, strict=True)):
        if each.account == session.account:
            kind = SEAT if seat_state.sat else INVITATION
            return Claim(kind, table.id, seat, seat_state.generation, seat_state.nonce, session)
    return None


def _player_claim(tournament: Tournament, session: Session) -> Claim | None:
    for each in tournament.contestants:
        if each.account == session.account:
            return Claim(PLAYER, tournament.id, each.player, each.generation, each.claim_nonce, session)
    return None


ROUTES = (own_holdings, own_seat, own_place)
