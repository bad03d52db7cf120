from meldhall_services.gateway.rankings import Rankings
from tests.tournament.evening import Evening


def test_standings_are_computed_once_until_the_tournament_moves_on():
    evening, rankings = Evening(2), Rankings()
    evening.start()
    first = rankings.of(evening.state)
    assert rankings.of(evening.state) is first
    evening.finish(merit=lambda player: player)
    assert [each.contestant.player for each in rankings.of(evening.state)] == [2, 1]
