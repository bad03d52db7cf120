"""Reading a list of entrants for the director, before anybody is entered."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from litestar import post
from litestar.di import NamedDependency, Provide
from litestar.params import QueryParameter, RawBody
from msgspec import Struct

from meldhall.entrants import Choices, Reading, examine, read_entrants
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes.tournaments.access import TournamentId, require_director

LONGEST_CHOICE = 4_000  # characters

Read = TypeVar("Read")


class Previewed(Struct, frozen=True):
    """An entrant as read from a list."""

    name: str
    rating: int | None


def _choice(description: str) -> Any:
    return QueryParameter(max_length=LONGEST_CHOICE, description=description)


def _choices(
    name_columns: Annotated[str | None, _choice("Letters or headings, in a name's order: C,B")] = None,
    rating_column: Annotated[str | None, _choice("A letter or heading, or none")] = None,
    status_column: Annotated[str | None, _choice("The column that says who is not coming, or none")] = None,
    header_row: Annotated[int | None, QueryParameter(ge=0, description="0 if there is no header")] = None,
    skip_rows: Annotated[str | None, _choice("Rows to leave out: 3,7-9")] = None,
    keep_rows: Annotated[str | None, _choice("Rows to enter, whatever their status")] = None,
    sheet: Annotated[str | None, _choice("The name of a workbook's sheet")] = None,
    encoding: Annotated[str | None, _choice("Of a text, such as windows-1250")] = None,
    separator: Annotated[str | None, _choice("comma, semicolon, tab or bar")] = None,
) -> Choices:
    return Choices(
        encoding, separator, sheet, header_row, name_columns, rating_column, status_column, skip_rows, keep_rows
    )


LIST_ROUTE: dict[str, Any] = {
    "status_code": 200,
    "responses": documented(403, 404, 413),
    "request_max_body_size": Limits.upload,
    "dependencies": {"choices": Provide(_choices, sync_to_thread=False)},
}


async def read_aside(request: Asking, read: Callable[[bytes, Choices], Read], body: bytes, choices: Choices) -> Read:
    """A workbook can take seconds, and the operator need not know a club's secretary. So the limits apply."""
    context = context_of(request)
    with context.client_limits.uploads.held(client := context.client(request)):
        context.client_limits.lists.spend(client)
        return await asyncio.to_thread(read, body, choices)


@post("/{tournament:str}/entrants/preview", summary="Read a list of entrants", **LIST_ROUTE)
async def preview(
    request: Asking,
    tournament: TournamentId,
    body: RawBody,
    choices: NamedDependency[Choices],
    key: IdempotencyKey = None,
) -> list[Previewed]:
    """The body is a CSV, xlsx, xls or ods file, or pasted text. Nothing is stored.

    A list that is doubtful is refused, with the parameters that settle the doubt.
    """
    require_director(request, tournament)
    return [Previewed(each.name, each.rating) for each in await read_aside(request, read_entrants, body, choices)]


@post("/{tournament:str}/entrants/reading", summary="Read a list of entrants, and say how", **LIST_ROUTE)
async def read_list(
    request: Asking,
    tournament: TournamentId,
    body: RawBody,
    choices: NamedDependency[Choices],
    key: IdempotencyKey = None,
) -> Reading:
    """As the preview, with the columns and rows that were used and left out, and any doubt as a question."""
    require_director(request, tournament)
    return await read_aside(request, examine, body, choices)
