"""The account's page, a player's profile and the leaderboards."""

from litestar import Response, Router, get

from meldhall_services.gateway.pages.render import page
from meldhall_services.gateway.route_context import Asking


@get("/account")
async def account(request: Asking) -> Response[str]:
    return page(request, "account.html")


def player_pages() -> Router:
    return Router("/", route_handlers=[account], include_in_schema=False)
