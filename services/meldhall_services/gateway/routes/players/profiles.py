"""A player's public profile, and their games."""

from typing import Annotated

from litestar import get
from litestar.params import PathParameter
from msgspec import Struct

from meldhall.account.state import AccountKey
from meldhall.table.stream_type import TableSummary
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import lobby
from meldhall_services.gateway.routes.tables.endings import with_endings

PlayerPath = Annotated[str, PathParameter(max_length=200, description="A handle, or an account's id")]


class Profile(Struct, frozen=True):
    """`keys` are all with which the account has signed, oldest first."""

    id: str
    handle: str
    bot: bool
    closed: bool
    created_at: int
    keys: tuple[AccountKey, ...]


@get("/v1/players/{handle:str}", summary="A profile", tags=["players"], responses=documented(404))
async def profile(request: Asking, handle: PlayerPath) -> Profile:
    account = await context_of(request).backend.accounts.find(handle)
    return Profile(account.id, account.handle, account.bot, account.closed, account.created_at, account.keys)


@get("/v1/players/{handle:str}/games", summary="A player's games", tags=["players"], responses=documented(404))
async def games(
    request: Asking,
    handle: PlayerPath,
    status: lobby.Status = None,
    rules: lobby.Rules = None,
    before: lobby.Before = None,
    limit: lobby.PageSize = 20,
) -> lobby.Page[TableSummary]:
    """Newest first. Those that are unlisted, annulled or not dealt are left out."""
    context = context_of(request)
    account = await context.backend.accounts.find(handle)
    page = await lobby.find(context, "table", TableSummary, status, rules, None, before, limit, "people", account.id)
    return lobby.Page(await with_endings(context.backend, page.items), page.next)


ROUTES = (profile, games)
