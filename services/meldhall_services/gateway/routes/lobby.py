"""Pages of listings, newest first."""

from typing import Annotated, Generic, Literal, TypeVar

import msgspec
from litestar.params import QueryParameter
from msgspec import Struct

from meldhall.log.entry import STREAM_ID
from meldhall.names.spelling import name_key
from meldhall.store.interface import Search
from meldhall.stream.stream_type import PlayedBy, account_key
from meldhall_services.gateway.route_context import RouteContext

Summary = TypeVar("Summary")

Status = Annotated[Literal["live", "ended"] | None, QueryParameter(description="Left out, both")]
Rules = Annotated[str | None, QueryParameter(pattern="^[a-z0-9]{1,40}$", description="A game's name")]
PlayerName = Annotated[str | None, QueryParameter(max_length=200, description="A whole name, in any letter case")]
Players = Annotated[
    PlayedBy | None,
    QueryParameter(description="Only tables at which a person, or house bots alone, were dealt in. None was annulled"),
]
Before = Annotated[str | None, QueryParameter(pattern=rf"^[0-9]{{1,15}}\.{STREAM_ID}$", description="A page's `next`")]
PageSize = Annotated[int, QueryParameter(ge=1, le=100, description="Items on a page")]


class Page(Struct, Generic[Summary], frozen=True):
    """Pass `next` as `before` for the page that follows; it is null on the last."""

    items: list[Summary]
    next: str | None


async def find(
    context: RouteContext,
    kind: str,
    summary: type[Summary],
    status: Status,
    rules: Rules,
    player: PlayerName,
    before: Before,
    limit: int,
    played_by: Players = None,
    account: str | None = None,
) -> Page[Summary]:
    if context.on_look:
        await context.on_look()
    opened_at, _, stream = (before or "").partition(".")
    named = name_key(player.replace("\0", "\ufffd")) if player else None  # Postgres text cannot hold a NUL
    search = Search(
        kind=kind,
        ended=None if status is None else status == "ended",
        rules=rules,
        player=account_key(account) if account else named,
        played_by=played_by,
        before=(int(opened_at), stream) if before else None,
        limit=limit + 1,
    )
    found = await context.backend.store.search(search)
    last = found[limit - 1] if len(found) > limit else None
    items = [msgspec.json.decode(listed.summary, type=summary) for listed in found[:limit]]
    return Page(items, f"{last.opened_at}.{last.stream}" if last else None)
