"""The gateway's routes as one application."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from litestar import Litestar, Request, Router
from litestar.datastructures import CacheControlHeader, ResponseHeader
from litestar.handlers import BaseRouteHandler

from meldhall_services.gateway.http.bodies import StrictRequest, refuse_blanks
from meldhall_services.gateway.pages import render, routes
from meldhall_services.gateway.pages.check import check_page
from meldhall_services.gateway.pages.clubs import club_pages
from meldhall_services.gateway.pages.players import player_pages
from meldhall_services.gateway.pages.tournaments import tournament_pages
from meldhall_services.gateway.route_context import SCOPE_KEY, Connection, RouteContext, bearer, context_of
from meldhall_services.gateway.routes import (
    about,
    analysis,
    audits,
    channel,
    holdings,
    ledger,
    luck,
    openapi,
    qr,
    ratings,
    replays,
)
from meldhall_services.gateway.routes.clubs.access import require_still_secretary
from meldhall_services.gateway.routes.clubs.router import clubs_router
from meldhall_services.gateway.routes.moderation import acts, reports
from meldhall_services.gateway.routes.players import router as players
from meldhall_services.gateway.routes.tables import host, play, practice, queries, socket
from meldhall_services.gateway.routes.tournaments.router import tournaments_router
from meldhall_services.gateway.tokens import DIRECTOR


def build_routes() -> Litestar:
    tables = Router(
        "/v1/tables",
        route_handlers=[
            *(play.create_table, play.sit, play.reveal, play.move, socket.table_socket),
            *(host.cancel, host.replace_invitation),
            *(queries.find_tables, queries.view_table, queries.feed, queries.broadcast, queries.replay),
            *(queries.table_log, queries.table_record, practice.practice),
        ],
        tags=["tables"],
    )
    api = Router(
        "/",
        route_handlers=[
            tables,
            tournaments_router(),
            clubs_router(),
            *(audits.audit_table, audits.audit_tournament, replays.replay_upload),
            *(analysis.analyse_table, analysis.analyse_upload),
            *ledger.ROUTES,
            *luck.ROUTES,
            *players.ROUTES,
            *ratings.ROUTES,
            *(acts.act, acts.record, reports.report, reports.reports, reports.close),
            channel.channel,
            about.rules,
            about.key,
            openapi.openapi,
            qr.qr,
            holdings.holdings,
            routes.pages(),
            tournament_pages(),
            player_pages(),
            club_pages(),
            check_page,
        ],
        guards=[_admit],
        cache_control=CacheControlHeader(no_store=True),
    )
    return Litestar(
        [api, about.health, about.ready, about.prometheus, render.static_file],
        exception_handlers={Exception: render.respond},
        request_class=StrictRequest,
        before_request=refuse_blanks,
        response_headers=[ResponseHeader(name="X-Content-Type-Options", value="nosniff")],
        logging_config=None,
        openapi_config=None,
    )


_shared_routes = cache(build_routes)  # building takes a quarter of a second, and they hold nothing of one gateway's


@dataclass(frozen=True)
class GatewayApp:
    """The ASGI application, which hands the routes this gateway's context with each request."""

    context: RouteContext
    api: Litestar = field(default_factory=_shared_routes)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        scope[SCOPE_KEY] = self.context
        await self.api(scope, receive, send)


async def _admit(connection: Connection, handler: BaseRouteHandler) -> None:
    """The limit on requests, and the session or the secretary that a token may depend on.

    A socket sees to both once it is open, since only then can it be told why it is refused.
    """
    if isinstance(connection, Request):
        context = context_of(connection)
        context.client_limits.requests.spend(context.client(connection))
        if (token := bearer(connection)) and (session := context.tokens.session_in(token)):
            await context.backend.accounts.require_lately_good(session)
        if token and token.startswith(f"{DIRECTOR}."):
            await require_still_secretary(context, token)
