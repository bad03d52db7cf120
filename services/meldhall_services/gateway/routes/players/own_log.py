"""All of an account's finished games as one log."""

from collections.abc import AsyncIterator

from litestar import get
from litestar.response import Stream
from msgspec.structs import replace

from meldhall.account.state import Session
from meldhall.reading.export import export_unreplayed
from meldhall.store.interface import Search, Store
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import account_key, listed_kind
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, RouteContext, bearer, context_of
from meldhall_services.gateway.routes import downloads

TABLES_A_READ = 100


@get(
    "/v1/account/games/log",
    summary="One's finished games",
    tags=["account"],
    media_type=downloads.LOG_TYPE,
    responses=documented(403),
)
async def own_log(request: Asking) -> Stream:
    """JSON Lines: the log of every table of the account's that has ended, unlisted ones too. Empty if there is none."""
    context = context_of(request)
    me, client = await context.signed_in(bearer(request)), context.client(request)
    context.client_limits.connections.require(client)
    downloads.charge_reading(request, 0, downloads.COST)
    headers = downloads.attachment("meldhall-games.jsonl") | {"X-Accel-Buffering": "no"}
    return Stream(_logs(context, me.session, client), media_type=downloads.LOG_TYPE, headers=headers)


async def _logs(context: RouteContext, session: Session, client: str | None) -> AsyncIterator[bytes]:
    """No table is replayed, so that a long history does not push those in play out of the cache."""
    backend = context.backend
    with context.client_limits.connections.held(client):
        async for table, seq in _ended_tables(backend.store, session.account):
            await context.client_limits.pace(client, 1 + seq // downloads.ENTRIES_A_REQUEST)
            await backend.accounts.require_lately_good(session)
            chunks = export_unreplayed(backend.store, table, TABLE, seq, backend.share.mapper(client))
            try:
                yield await anext(chunks, b"")
            except Refusal:  # it has been erased since it was listed. Later than this, that must cut the download off
                continue
            async for chunk in chunks:
                yield chunk


async def _ended_tables(store: Store, account: str) -> AsyncIterator[tuple[str, int]]:
    """Each with its last seq. The listed ones come first, and the newest of each kind."""
    for unlisted in (False, True):
        kind = listed_kind(TABLE.noun, unlisted)
        search = Search(kind=kind, ended=True, player=account_key(account), limit=TABLES_A_READ)
        while found := await store.search(search):
            heads = await store.heads([each.stream for each in found])
            for each in found:
                if each.stream in heads:
                    yield each.stream, heads[each.stream]
            search = replace(search, before=(found[-1].opened_at, found[-1].stream))


ROUTES = (own_log,)
