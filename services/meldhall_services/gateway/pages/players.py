"""The account's page, a player's profile and the leaderboards."""

from litestar import Response, Router, get
from litestar.params import FromQuery

from meldhall.ratings.results import Kind
from meldhall_services.gateway.pages import previews
from meldhall_services.gateway.pages.render import page
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes.ledger import matches_by_game
from meldhall_services.gateway.routes.ratings import RATED_GAMES, PlayerPath, require_leaderboard


@get("/account")
async def account(request: Asking) -> Response[str]:
    return page(request, "account.html")


@get("/players/{handle:str}")
async def profile(request: Asking, handle: PlayerPath) -> Response[str]:
    context = context_of(request)
    player = await context.player(handle)
    preview = previews.of_player(player, context.backend.moderation)
    return page(request, "profile.html", player=player.id, preview=preview)


@get("/leaderboard")
async def leaderboard(
    request: Asking, game: FromQuery[str | None] = None, kind: FromQuery[Kind] = "people"
) -> Response[str]:
    """Unless a game is named, it is that of the most played."""
    if game is None:
        matches = await matches_by_game(context_of(request).backend.store)
        game = max(RATED_GAMES, key=lambda rules: matches.get(rules, 0))
    require_leaderboard(game)
    return page(request, "leaderboard.html", game=game, kind=kind)


def player_pages() -> Router:
    return Router("/", route_handlers=[account, profile, leaderboard], include_in_schema=False)
