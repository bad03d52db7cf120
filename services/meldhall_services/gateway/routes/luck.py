"""The check on luck, for a tournament's director and for the operator."""

from collections.abc import Callable, Sequence
from typing import Annotated

from litestar import get
from litestar.params import QueryParameter

from meldhall.luck.report import MOST_AMONG, USUAL_AMONG, Identity, LuckReport, Survey, identity
from meldhall.store.interface import Search
from meldhall.stream.stream_type import account_key, listed_kind
from meldhall.table.events import Player
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, bearer, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.ratings import PlayerPath
from meldhall_services.gateway.routes.tournaments.access import TournamentId, current, require_director
from meldhall_services.gateway.tokens import OPERATOR

MOST_OF_TOURNAMENT = 10_000  # tables, the latest
MOST_OF_ACCOUNT = 500

Among = Annotated[
    int, QueryParameter(ge=1, le=MOST_AMONG, description="Allow for having looked at so many players, at the least")
]


@get(
    "/v1/tournaments/{tournament:str}/luck",
    summary="The luck of the players' draws",
    tags=["tournaments"],
    responses=documented(403, 404),
)
async def tournament_luck(request: Asking, tournament: TournamentId, among: Among = 1) -> LuckReport:
    """For the director. Only scored hands count. It works for three seconds, so ask again while any is `pending`."""
    require_director(request, tournament)
    state = await current(request, tournament)
    tables = tuple(TOURNAMENT.parts(state))
    return await _report(request, tables, MOST_OF_TOURNAMENT, lambda seat: identity(seat, {state.id: state}), among)


@get(
    "/v1/players/{handle:str}/luck",
    summary="The luck of an account's draws",
    tags=["moderation"],
    responses=documented(403, 404),
)
async def player_luck(request: Asking, handle: PlayerPath, among: Among = USUAL_AMONG) -> LuckReport:
    """For the operator, and over unlisted and hidden tables too. Ask again while any is `pending`."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    backend = context.backend
    account = await context.player(handle)
    found = []
    for kind in listed_kind(TABLE.noun, False), listed_kind(TABLE.noun, True):
        found += await backend.store.search(
            Search(kind=kind, player=account_key(account.id), limit=MOST_OF_ACCOUNT + 1)
        )
    tables = [each.stream for each in sorted(found, key=lambda each: (each.opened_at, each.stream))]
    own = account.id, backend.moderation.shown(account.handle)
    return await _report(request, tables, MOST_OF_ACCOUNT, lambda s: own if s.account == account.id else None, among)


async def _report(
    request: Asking, tables: Sequence[str], most: int, who: Callable[[Player], Identity | None], among: int
) -> LuckReport:
    context = context_of(request)
    client, latest, survey = context.client(request), tables[-most:], Survey(who)
    downloads.charge_reading(request, 0, downloads.COST + len(latest) // downloads.TABLES_A_REQUEST)
    with context.client_limits.audits.held(client):
        lucks, pending = await context.backend.lucks.of(latest)
        await context.backend.share.mapper(client)(survey.add, lucks)
    async with context.backend.share.turn(client):
        return survey.report(among, pending, len(tables) - len(latest))


ROUTES = (tournament_luck, player_luck)
