"""The tournament routes together."""

from litestar import Router

from meldhall_services.gateway.tournaments import broadcast, create, direct, foresee, lists, look, players


def tournaments_router() -> Router:
    return Router(
        "/v1/tournaments",
        route_handlers=[
            *(create.create_tournament, direct.settings, direct.enter, direct.bye),
            *(lists.preview, lists.read_list),
            *(direct.pair, direct.swap, direct.start, direct.rule, direct.reopen, direct.close, foresee.foresee),
            *(players.join, players.claim, players.me, players.check_in, players.withdraw, players.links),
            *(look.find_tournaments, look.view_tournament, look.feed, look.players, look.view_standings),
            *(look.all_rounds, look.one_round, look.bracket, look.live, look.follow, look.rulings, look.all_notes),
            *(look.tournament_log, look.standings_csv, look.pairings_csv, look.results_csv),
            broadcast.delayed_standings,
        ],
        tags=["tournaments"],
    )
