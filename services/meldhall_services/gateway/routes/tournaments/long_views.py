"""Views that grow with a tournament. Anybody may ask for them, so they are made within the share for reading."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from meldhall.tournament.standings import Standing
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.crosstable import Crosstable, crosstable, standing_view
from meldhall.tournament.views.rounds import RoundView, round_views
from meldhall_services.gateway.route_context import Asking, context_of

Item = TypeVar("Item")
Made = TypeVar("Made")


async def in_one_turn(request: Asking, make: Callable[[], Made]) -> Made:
    context = context_of(request)
    async with context.backend.share.turn(context.client(request)):
        return make()


async def row_by_row(request: Asking, make: Callable[[Item], Made], items: Sequence[Item]) -> list[Made]:
    """A few rows, such as one player's own, are made at once."""
    context = context_of(request)
    return await context.backend.share.mapper(context.client(request))(make, items)


async def crosstable_of(request: Asking, tournament: Tournament, shown: Sequence[Standing]) -> Crosstable:
    return replace(crosstable(tournament, ()), rows=tuple(await row_by_row(request, standing_view, shown)))


async def rounds_of(request: Asking, tournament: Tournament) -> list[RoundView]:
    context = context_of(request)
    slices = context.backend.share.slices(context.client(request), round_views(tournament))
    return [each async for made in slices for each in made]
