"""A player's public profile, and their games."""

from litestar import get
from msgspec import Struct

from meldhall.account.state import AccountKey
from meldhall.table.stream_type import TableSummary
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import lobby
from meldhall_services.gateway.routes.ratings import Opponent, PlayerPath, Rating, RatingPoint, profile_part
from meldhall_services.gateway.routes.tables.endings import with_endings


class Profile(Struct, frozen=True):
    """`keys` are all with which the account has signed, oldest first.

    `ratings` and `history` are by game, for those in which it has a rating. A history has at most 100 points, oldest
    first. `opponents` are the ten most played in rated matches. `erased_games` are in no list, though
    the ratings still count them.
    """

    id: str
    handle: str
    bot: bool
    closed: bool
    created_at: int
    keys: tuple[AccountKey, ...]
    suspended: bool
    ratings: dict[str, Rating]
    history: dict[str, list[RatingPoint]]
    opponents: list[Opponent]
    erased_games: int


@get("/v1/players/{handle:str}", summary="A profile", tags=["players"], responses=documented(404))
async def profile(request: Asking, handle: PlayerPath) -> Profile:
    backend = context_of(request).backend
    account = await context_of(request).player(handle)
    rated = await profile_part(backend, account.id)
    shown, suspended = backend.moderation.shown(account.handle), backend.moderation.is_suspended(account.id)
    return Profile(
        account.id,
        shown,
        account.bot,
        account.closed,
        account.created_at,
        account.keys,
        suspended,
        *rated,
        backend.erasures.games_of(account.id),
    )


@get("/v1/players/{handle:str}/games", summary="A player's games", tags=["players"], responses=documented(404))
async def games(
    request: Asking,
    handle: PlayerPath,
    status: lobby.Status = None,
    rules: lobby.Rules = None,
    before: lobby.Before = None,
    limit: lobby.PageSize = 20,
) -> lobby.Page[TableSummary]:
    """Newest first. Those that are unlisted, hidden, annulled or not dealt are left out."""
    context = context_of(request)
    account = await context.player(handle)
    page = await lobby.find(context, "table", TableSummary, status, rules, None, before, limit, "people", account.id)
    return lobby.Page(await with_endings(context.backend, page.items), page.next)


ROUTES = (profile, games)
