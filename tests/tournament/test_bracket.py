"""The bracket, the results and the standings tell one story."""

import pytest

from meldhall.tournament import events
from meldhall.tournament.views.advancement import outs
from meldhall.tournament.views.bracket import bracket_view
from meldhall.tournament.views.rounds import round_view
from tests.tournament.evening import Evening


@pytest.fixture
def evening():
    """Player 1 has beaten 4, and 2 has beaten 3."""
    evening = Evening(4, "knockout")
    evening.start()
    evening.finish()
    return evening


def out_codes(evening):
    return {player: out.code for player, out in outs(evening.state).items()}


def winner(evening):
    column = bracket_view(evening.state)[-1]
    return column.lines[0] and column.lines[0].player, column.note


def test_the_winner_is_unknown_until_the_final_has_been_played(evening):
    assert winner(evening) == (None, None)
    evening.start()
    evening.finish()
    assert winner(evening) == (1, None)
    assert bracket_view(evening.state)[1].onward[0].text == "Player 1 wins the final"


def test_a_correction_in_time_changes_who_goes_on(evening):
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1))
    assert [line.player for line in bracket_view(evening.state)[1].lines] == [4, 2]
    assert out_codes(evening) == {1: "knocked_out", 3: "knocked_out"}


def test_a_late_correction_shows_its_winner_and_who_keeps_the_place(evening):
    evening.start()
    evening.rule(events.ResultCorrected, table=evening.table_id(1, 1), places=(2, 1))
    told = bracket_view(evening.state)[0].onward[0]
    assert (told.winner, told.player) == (4, 1)
    assert told.text == "Corrected in favour of Player 4 after round 2 had started, so Player 1 keeps the place"
    assert told == round_view(evening.state, 1).tables[0].onward
    assert outs(evening.state)[4].text == told.text


@pytest.mark.parametrize(("absent", "why"), [((), "The match was level"), ((1, 4), "Neither came")])
def test_a_match_without_a_winner_says_why_one_goes_on_and_the_other_is_out(absent, why):
    evening = Evening(4, "knockout")
    evening.start()
    evening.report(1, (1, 1), absent=absent)
    assert {player: out.text for player, out in outs(evening.state).items()} == {
        4: f"{why}, so Player 1 goes on as the better seed"
    }


def test_a_disqualified_winner_is_marked_and_does_not_seem_to_go_on(evening):
    evening.rule(events.Disqualified, player=1)
    first, final, _ = bracket_view(evening.state)
    assert first.onward[0].text == "Player 1 came through, but has been disqualified"
    assert [line.mark for line in final.lines] == ["Disqualified", None]
    evening.start()
    assert winner(evening) == (2, None)


def test_a_champion_who_is_disqualified_gives_way_as_in_the_standings(evening):
    evening.start()
    evening.finish()
    evening.rule(events.Disqualified, player=1)
    assert winner(evening) == (2, "The final does not decide it: Player 2 is first in the standings")


def test_an_early_end_names_those_in_first_place_and_the_round_that_was_not_played(evening):
    evening.rule(events.CutShort)
    told = "The tournament ended early: Player 1 and Player 2 share first place in the standings"
    assert winner(evening) == (None, told)
    assert [column.dropped for column in bracket_view(evening.state)] == [False, True, False]


def test_those_who_missed_the_cut_are_out_as_soon_as_the_rounds_before_it_end():
    evening = Evening(4, rounds=1, cut=2)
    evening.start()
    assert out_codes(evening) == {}
    evening.finish()
    for step in (evening.pair, evening.start, evening.settle):
        assert out_codes(evening) == {3: "missed_cut", 4: "missed_cut"}
        step()


@pytest.mark.parametrize("format", ["round-robin", "knockout"])
def test_a_player_who_checks_in_after_the_draw_is_not_in_it(format):
    evening = Evening(4, format, check_in=True)
    evening.attend(1, 2, 3)
    evening.start()
    evening.attend(4)
    assert out_codes(evening) == {4: "not_drawn"}
