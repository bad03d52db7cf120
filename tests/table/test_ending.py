"""How a match ended, in the one wording that everything shows."""

import pytest

from meldhall.stream.refusal import Refusal
from meldhall.table import events
from meldhall.table.ending import Circumstances, corrected, ending
from meldhall.table.events import Clock, Waits
from meldhall.table.view import view
from tests.table.felt import Felt


def told(felt):
    found = view(felt.table, None, felt.now).ending
    return found.how, found.label, str(found)


def test_a_match_in_play_has_no_ending():
    assert view(Felt().dealt().table, None, 0).ending is None


def test_a_resignation_is_called_one():
    felt = Felt().dealt()
    felt.move("resign", seat=1)
    assert told(felt) == ("resigned", "Resigned", "Ann won the match. Bo resigned.")
    assert [seat.exit for seat in view(felt.table, None, 0).seats] == [None, "Resigned"]


def test_three_time_outs_are_not_called_a_resignation():
    felt = Felt(clock=Clock(5)).dealt()
    sleeper = felt.mover
    while not felt.table.ended:
        felt.wait(5) if felt.mover == sleeper else felt.take_a_turn()
    assert told(felt)[0] == "timed_out"
    assert told(felt)[2].endswith("ran out of time 3 turns running.")


def test_an_abandoned_table_has_no_winner_and_no_places():
    felt = Felt().dealt()
    felt.wait(86_400)
    found = view(felt.table, None, 0).ending
    assert (found.headline, found.winners, found.places) == ("The match was abandoned", (), None)


@pytest.mark.parametrize(
    ("ruling", "fields", "expected"),
    [
        (events.Forfeited, {"seat": 0}, ("forfeited", "Forfeited", "Bo won the match. Ann forfeited by a ruling.")),
        (events.Annulled, {}, ("annulled", "Annulled", "The match was annulled. It has no result.")),
    ],
)
def test_a_ruling_that_ends_a_match_is_named(ruling, fields, expected):
    felt = Felt().dealt()
    felt.rule(ruling, **fields)
    assert told(felt) == expected


def test_time_called_on_level_scores_is_level():
    felt = Felt().dealt()
    felt.rule(events.LastHandCalled)
    felt.rule(events.HandVoided)
    assert told(felt)[1:] == ("Time called", "The match ended level. Time was called, so the match ended as it stood.")


def test_when_nobody_comes_nobody_wins():
    felt = Felt(tournament="cup", waits=Waits(sit=5))
    felt.wait(5)
    assert told(felt) == ("no_show", "No-show", "Nobody won the match. Ann and Bo did not sit in time.")


def test_running_out_of_chips_is_told_and_starting_without_them_is_refused():
    with pytest.raises(Refusal, match="must start with at least 20 chips"):
        Felt("vegas", ["Ann"], {"chips": 19, "min_bet": 10})
    felt = Felt("vegas", ["Ann"], {"chips": 20, "min_bet": 10}).dealt()
    felt.move("bet 10")
    felt.move("fold")
    assert told(felt)[::2] == ("no_chips", "Ann finished with 10. Nobody had the chips for another bet.")


def test_a_match_that_others_play_out_is_not_ended_by_the_one_who_left():
    found = ending("ABC", (1, 1, 3), (5, 5, 0), Circumstances((None, None, "resigned")), False)
    assert (found.how, str(found)) == ("level", "A and B shared first place. C resigned.")


def test_a_correction_says_what_it_replaced():
    played = ending("AB", (1, 2), (9, 0), Circumstances((None, "resigned")), True)
    found = corrected("AB", (2, 1), (0, 9), (False, False), played)
    assert (found.winners, found.totals) == ((1,), (0, 9))
    assert (
        str(found) == "B won the match. The director corrected the result. At the table: A won the match. B resigned."
    )
