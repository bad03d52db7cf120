"""Reading a list of entrants for the director, before anybody is entered."""

import asyncio

from litestar import post
from litestar.params import RawBody
from msgspec import Struct

from meldhall.tournament.entrants import read_entrants
from meldhall_services.gateway.limits import Limits
from meldhall_services.gateway.problems import documented
from meldhall_services.gateway.site import Asking, IdempotencyKey
from meldhall_services.gateway.tournaments.access import TournamentId, require_director


class Previewed(Struct, frozen=True):
    """An entrant as read from a list."""

    name: str
    rating: int | None


@post(
    "/{tournament:str}/entrants/preview",
    status_code=200,
    summary="Read a list of entrants",
    responses=documented(403, 404, 413),
    request_max_body_size=Limits.upload,
)
async def preview(
    request: Asking,
    tournament: TournamentId,
    body: RawBody,
    key: IdempotencyKey = None,
) -> list[Previewed]:
    """The body is a CSV or xlsx file, or pasted text. Nothing is stored."""
    require_director(request, tournament)
    return [Previewed(each.name, each.rating) for each in await asyncio.to_thread(read_entrants, body)]
