"""The gateway's routes as one application."""

from importlib.metadata import version

from litestar import Litestar, MediaType, Router
from litestar.datastructures import CacheControlHeader, ResponseHeader, State
from litestar.handlers import BaseRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from meldhall_services.gateway import about, problems
from meldhall_services.gateway.site import Connection, Site, site_of
from meldhall_services.gateway.tables import look, play, socket


def create_app(site: Site) -> Litestar:
    tables = Router(
        "/v1/tables",
        route_handlers=[
            *(play.create_table, play.sit, play.reveal, play.move, socket.table_socket),
            *(look.find_tables, look.view_table, look.feed, look.broadcast, look.replay),
            *(look.table_log, look.table_record),
        ],
        tags=["tables"],
    )
    api = Router(
        "/",
        route_handlers=[tables, about.rules, about.key],
        guards=[_within_limits],
        cache_control=CacheControlHeader(no_store=True),
    )
    return Litestar(
        [api, about.health, about.ready, about.prometheus],
        state=State({"site": site}, deep_copy=False),
        exception_handlers={Exception: problems.respond},
        request_max_body_size=site.limits.body,
        response_headers=[ResponseHeader(name="X-Content-Type-Options", value="nosniff")],
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Meldhall",
            version=version("meldhall"),
            path="/",
            render_plugins=[JsonRenderPlugin(path="/openapi.json", media_type=MediaType.JSON)],
            use_handler_docstrings=True,
            components=Components(security_schemes={"token": SecurityScheme(type="http", scheme="bearer")}),
            security=[{}, {"token": []}],
        ),
    )


async def _within_limits(connection: Connection, handler: BaseRouteHandler) -> None:
    site = site_of(connection)
    site.meters.requests.spend(site.client(connection))
