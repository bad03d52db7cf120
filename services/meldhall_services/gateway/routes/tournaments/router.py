"""The tournament routes together."""

from litestar import Router

from meldhall_services.gateway.routes.tournaments import broadcast, create, direct, lists, players, queries, results
from meldhall_services.gateway.routes.tournaments import preview as foresee


def tournaments_router() -> Router:
    return Router(
        "/v1/tournaments",
        route_handlers=[
            *(create.create_tournament, direct.settings, direct.enter, direct.bye),
            *(lists.preview, lists.read_list),
            *(direct.pair, direct.swap, direct.start, direct.rule, direct.reopen, direct.close, foresee.foresee),
            *(players.join, players.claim, players.me, players.check_in, players.withdraw, players.links),
            *(queries.find_tournaments, queries.view_tournament, queries.feed, queries.players, queries.view_standings),
            *(
                queries.all_rounds,
                queries.one_round,
                queries.bracket,
                queries.live,
                queries.follow,
                queries.rulings,
                queries.all_notes,
            ),
            *(queries.tournament_log, queries.standings_csv, queries.pairings_csv, queries.results_csv),
            broadcast.delayed_standings,
            *results.ROUTES,
        ],
        tags=["tournaments"],
    )
