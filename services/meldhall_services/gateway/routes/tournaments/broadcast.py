"""A tournament's standings for a stream that runs behind a delay."""

from litestar import get
from msgspec import Struct

from meldhall.tournament.plan import MOST_ENTRANTS
from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.overview import Overview, overview
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.tables.queries import Delay
from meldhall_services.gateway.routes.tournaments.access import Limit, TournamentId, current
from meldhall_services.gateway.routes.tournaments.long_views import crosstable_of, in_one_turn


class OnAir(Struct, frozen=True):
    view: Overview
    standings: Crosstable


@get("/{tournament:str}/broadcast", summary="The view and standings behind a delay", responses=documented(404))
async def delayed_standings(
    request: Asking, tournament: TournamentId, delay: Delay = 0, limit: Limit = MOST_ENTRANTS
) -> OnAir:
    """They hold no result that its table's broadcast, at the same delay, has yet to show."""
    context, latest = context_of(request), await current(request, tournament)
    delayed = context.backend.delayed_tournaments
    unread = 0 if delayed.reached(tournament, delay) else latest.seq
    downloads.charge_reading(request, unread + min(limit, len(latest.contestants)))
    on_air = await delayed.on_air(latest, delay, context.client(request))
    state = context.backend.moderation.masks.tournament(on_air)
    ranked = await in_one_turn(request, lambda: context.rankings.of(state))  # each delay may need a ranking of its own
    return OnAir(overview(state, context.backend.now()), await crosstable_of(request, state, ranked[:limit]))
