"""The lobby, the games to watch, a table's pages, the rules, the ledger's page and the operator's."""

from typing import Annotated

from litestar import Response, Router, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath, QueryParameter

from meldhall.reading.damaged import Damaged
from meldhall.rules.games import GAMES
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.pages import previews
from meldhall_services.gateway.pages.manifest import manifest
from meldhall_services.gateway.pages.previews import Preview
from meldhall_services.gateway.pages.render import page
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes.downloads import as_stored
from meldhall_services.gateway.routes.tables.queries import Delay
from meldhall_services.gateway.routes.tables.seats import TableId

TABLE_PAGES = {
    "watch": "table.html",
    "replay": "replay.html",
    "overlay": "overlay.html",
    "audit": "audit.html",
    "practice": "practice.html",
}
_REMARK = "(win|outs|undercut)"
Hide = Annotated[str | None, QueryParameter(pattern=f"^{_REMARK}(,{_REMARK}){{0,2}}$")]  # parts of the commentary


@get("/")
async def lobby(request: Asking) -> Response[str]:
    return page(request, "lobby.html")


@get("/watch")
async def watch(request: Asking) -> Response[str]:
    return page(request, "watch.html")


@get("/replay")
async def file_replay(request: Asking) -> Response[str]:
    preview = Preview("Open a game", "Replay a game of Rummy from a file.")
    return page(request, "replay.html", table=None, preview=preview, most_bytes=context_of(request).limits.upload)


@get("/rules")
async def rules(request: Asking) -> Response[str]:
    return page(request, "rules.html")


@get("/ledger")
async def ledger(request: Asking) -> Response[str]:
    return page(request, "ledger.html")


@get("/operator")
async def operator(request: Asking) -> Response[str]:
    return page(request, "operator.html")


@get("/channel")
async def channel(request: Asking, delay: Delay = 0, hide: Hide = None) -> Response[str]:
    """The page reads `delay` and `hide` itself; they are named here so that a bad one is refused in words."""
    preview = Preview("The channel", "The best game of Rummy that is being played now.")
    return page(request, "channel.html", table=None, preview=preview)


@get("/channel/overlay")
async def channel_overlay(request: Asking, delay: Delay = 0, hide: Hide = None) -> Response[str]:
    return page(request, "channel-overlay.html")


@get("/tables/{table:str}")
async def play(request: Asking, table: TableId) -> Response[str]:
    return await _table_page(request, "table.html", table)


@get("/tables/{table:str}/{part:str}")
async def look(
    request: Asking, table: TableId, part: FromPath[str], delay: Delay = 0, hide: Hide = None
) -> Response[str]:
    """The page reads `delay` and `hide` itself; they are named here so that a bad one is refused in words."""
    if part not in TABLE_PAGES:
        raise NotFoundException
    if part in ("audit", "replay") and isinstance(await as_stored(request, table, TABLE), Damaged):
        preview = Preview("A damaged game", "The record of this game cannot be read.", listed=False)
        return page(
            request, TABLE_PAGES[part], table=table, preview=preview, game="Rummy", tournament=None, damaged=True
        )
    return await _table_page(request, TABLE_PAGES[part], table)


def pages() -> Router:
    return Router(
        "/",
        route_handlers=[
            lobby,
            watch,
            file_replay,
            rules,
            ledger,
            operator,
            channel,
            channel_overlay,
            play,
            look,
            manifest,
        ],
        include_in_schema=False,
    )


async def _table_page(request: Asking, template: str, table: str) -> Response[str]:
    backend = context_of(request).backend
    state = (await backend.histories.current(table)).of(TABLE)
    preview = previews.of_table(state, backend.moderation)
    game, tournament = GAMES[state.opened.rules].title, state.opened.tournament
    return page(request, template, table=table, preview=preview, game=game, tournament=tournament)
