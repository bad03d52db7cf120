"""Pages of listings, newest first."""

from typing import Annotated, Generic, Literal, TypeVar

import msgspec
from litestar.params import QueryParameter
from msgspec import Struct
from msgspec.structs import replace

from meldhall.log.entry import STREAM_ID
from meldhall.names.spelling import name_key
from meldhall.store.interface import Listed, Search
from meldhall.stream.stream_type import PlayedBy, account_key
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.route_context import RouteContext

MOST_READS = 8  # for one page, past hidden listings. A page may then be short, and still have a `next`
LONGEST_READ = 500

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


class _Owned(Struct, frozen=True, gc=False):
    tournament: str | None = None


_read_owner = msgspec.json.Decoder(_Owned).decode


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
    if player and context.backend.moderation.masks.label(player):  # it would tell whom the mask stands for
        return Page([], None)
    found, go_on_from = await _unhidden(context.backend, search)
    last = found[limit - 1] if len(found) > limit else go_on_from
    items = [msgspec.json.decode(listed.summary, type=summary) for listed in found[:limit]]
    return Page(items, f"{last.opened_at}.{last.stream}" if last else None)


async def _unhidden(backend: Backend, search: Search) -> tuple[list[Listed], Listed | None]:
    """The listings that the operator has not hidden. If it stops short of the limit, the last that it looked at too."""
    moderation, wanted = backend.moderation, search.limit
    if not moderation.sanctions.hidden:
        return await backend.store.search(search), None
    shown: list[Listed] = []
    for _ in range(MOST_READS):
        found = await backend.store.search(search)
        shown += [each for each in found if not moderation.is_hidden(each.stream, _read_owner(each.summary).tournament)]
        if len(shown) >= wanted or len(found) < search.limit:
            return shown, None
        search = replace(
            search, before=(found[-1].opened_at, found[-1].stream), limit=min(search.limit * 4, LONGEST_READ)
        )
    return shown, found[-1]
