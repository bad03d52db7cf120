"""The routes of clubs and seasons together."""

from litestar import Router

from meldhall_services.gateway.routes.clubs import founding, links, members, planning, queries, seasons


def clubs_router() -> Router:
    parts = founding, members, links, planning, queries, seasons
    return Router("/", route_handlers=[route for part in parts for route in part.ROUTES], tags=["clubs"])
