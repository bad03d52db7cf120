"""The game that is on the channel."""

from typing import Annotated

from litestar import get
from litestar.params import QueryParameter
from msgspec import Struct

from meldhall.log.entry import STREAM_ID
from meldhall.table.stream_type import TableSummary, summary
from meldhall_services.gateway.channel import Left
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of

Watching = Annotated[
    str | None, QueryParameter(pattern=f"^{STREAM_ID}$", description="The table that the channel gave you last")
]


class OnChannel(Struct, frozen=True):
    """`table` is null while no game is fit to show. `event` is the name of its tournament.

    `left` says why it is not the table that you were `watching`: that has `ended`, or was `dropped` before its end.
    """

    table: TableSummary | None
    event: str | None
    final: bool
    left: Left | None


@get("/v1/channel", summary="The best game in play", tags=["tables"], responses=documented())
async def channel(request: Asking, watching: Watching = None) -> OnChannel:
    """People come before bots, then a tournament's final, then rated games and higher ratings. It stays to the end."""
    context = context_of(request)
    if context.on_look:
        await context.on_look()
    featured, left = await context.backend.channel.featured(watching)
    if not featured:
        return OnChannel(None, None, False, left)
    masks = context.backend.moderation.masks
    event = masks.shown(featured.tournament.plan.name) if featured.tournament else None
    return OnChannel(summary(masks.table(featured.table)), event, featured.is_final, left)
