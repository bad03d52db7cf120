"""Which player a director means."""

from meldhall.tournament.views.overview import PlayerView
from meldhall_services.cli.play.tournament.naming import player_named


def test_a_player_is_found_by_how_the_name_looks_unless_another_is_spelt_so():
    names = ["\u0410nn", "B\u00ado", "\u0421y", "Cy"]
    everyone = [PlayerView(n, name, None, None, "present", False, ()) for n, name in enumerate(names, 1)]
    assert [player_named(everyone, typed).player for typed in ("ann", "Bo", "Cy")] == [1, 2, 4]
