"""Running scores, reports and the director's entries, at tables with real cards."""

import pytest

from meldhall.tournament import events
from meldhall.tournament.fixture import Result
from meldhall.tournament.owed import owed
from meldhall.tournament.plan import Plan, checked_plan, required_features
from tests.director.real_cards import DAY, RECORD, CardEvening
from tests.tournament.evening import STREAM, Evening, refused


@pytest.fixture
def evening():
    return CardEvening()


def test_an_online_plan_is_written_as_it_always_was():
    plain, named = (
        checked_plan(Plan(name="A", format="swiss", rules="gin", **more)) for more in ({}, {"play": "online"})
    )
    assert (named, required_features(named)) == (plain, ())
    assert Evening(play="online").log() == Evening().log()


def test_a_table_with_real_cards_has_no_stream_no_clock_and_nothing_due(evening):
    evening.arrive(1)
    evening.arrive(3)
    evening.wait(30 * DAY)
    assert (list(evening.histories), owed(evening.state), evening.result()) == ([STREAM], None, None)


def test_real_cards_take_no_bots_and_no_ratings():
    with refused("bad_entrants"):
        Evening(play="cards", bot="greedy")
    with refused("bad_plan"):
        Evening(play="cards", rated=True)


def test_a_running_score_is_reported_by_one_and_confirmed_by_another(evening):
    for hand, points in enumerate([(40, 0), (0, 13), (16, 0), (9, 0)], 1):
        evening.note(1, hand, points)
    assert evening.note(3, 2, (0, 13)) == []
    with refused("hand_noted"):
        evening.note(3, 2, (0, 31))
    with refused("wrong_hand"):
        evening.note(3, 6, (0, 31))
    with refused("wrong_hand"):
        evening.note(3, 2, None)
    evening.note(3, 2, (0, 31), replace=True)
    evening.note(None, 4, None)
    assert not evening.view().scorecard.decided
    evening.note(3, 4, (50, 0))
    card = evening.view().scorecard
    assert (card.status, card.totals, card.decided) == ("scoring", (106, 31), True)
    assert (evening.says(1), evening.says(1), evening.result()) == (["result_reported"], [], None)
    with refused("own_report"):
        evening.answer(1)
    assert (evening.answer(3), evening.answer(3)) == (["result_confirmed"], [])
    assert evening.result() == Result((106, 31), (1, 2), (), source="reported")
    assert (evening.rows[1].score, evening.state.rulings) == (1, ())


def test_two_reports_that_agree_are_a_result_and_a_later_one_changes_nothing(evening):
    assert evening.says(1, 104, 61) + evening.says(3, 104, 61) == ["result_reported", "result_confirmed"]
    with refused("result_exists"):
        evening.says(3, 61, 104)


def test_two_reports_that_differ_are_both_kept_for_the_director(evening):
    evening.says(1, 104, 61)
    evening.says(3, 61, 104)
    card = evening.view().scorecard
    assert (card.status, [each.totals for each in card.reports]) == ("disputed", [(104, 61), (61, 104)])
    assert evening.says(None, 104, 71) == ["result_entered"]


def test_a_third_player_cannot_confirm_over_a_dispute():
    evening = CardEvening(3, rules="basic", seats=3)
    evening.says(1, 104, 61, 0)
    evening.answer(2, agrees=False)
    with refused("disputed"):
        evening.answer(3)
    assert evening.says(3, 104, 61, 0) == ["result_reported"]
    assert evening.answer(2) == ["result_confirmed", "round_ended"]


def test_a_report_that_was_changed_cannot_be_confirmed_unseen(evening):
    evening.says(1, 61, 104)
    seen = evening.state.seq
    evening.says(1, 104, 61)
    with refused("stale"):
        evening.answer(3, report=seen)


def test_only_a_tables_own_players_speak_for_it(evening):
    evening.says(1, 104, 61)
    for attempt in (
        evening.arrive,
        evening.answer,
        lambda p: evening.says(p, 104, 61),
        lambda p: evening.note(p, 1, (5, 0)),
    ):
        with refused("not_at_table"):
            attempt(2)


@pytest.mark.parametrize(
    ("code", "totals", "more"),
    [
        ("impossible_score", (104, -3), {}),
        ("impossible_score", (104, 101), {}),
        ("impossible_score", (1040, 61), {}),
        ("bad_result", (104,), {}),
        ("bad_result", (), {}),
        ("bad_result", (104, 61), {"places": (2, 2)}),
        ("bad_result", (104, 61), {"absent": (2,)}),
        ("bad_result", (0, 0), {"absent": (3,), "places": (2, 1)}),
        ("not_in_play", (104, 61), {"round": 2}),
        ("no_such_table", (104, 61), {"table": 3}),
    ],
)
@pytest.mark.parametrize("player", [1, None])
def test_a_result_that_cannot_be_is_refused(evening, player, code, totals, more):
    with refused(code):
        evening.says(player, *totals, **more)


def test_a_hand_that_cannot_be_is_refused(evening):
    with refused("impossible_score"):
        evening.note(1, 1, (20, 5))


def test_a_pool_places_players_by_when_they_went_out():
    evening = CardEvening(3, rules="indian", seats=3)
    for hand, points in enumerate([(0, 80, 40), (0, 21, 40), (20, 0, 0), (0, 0, 80)], 1):
        evening.note(1, hand, points)
    evening.says(None)
    assert (evening.result().totals, evening.result().places) == ((20, 101, 160), (1, 3, 2))


def test_a_mistyped_result_is_replaced_until_the_next_round_starts_and_then_corrected(evening):
    evening.says(None, 104, 61)
    assert evening.says(None, 104, 61) == []
    with refused("result_exists"):
        evening.says(None, 61, 104)
    assert evening.says(None, table=2, absent=(4,)) == ["result_entered", "round_ended"]
    assert evening.pair().tables[0] in [(1, 2), (2, 1)]
    with refused("not_in_play"):
        evening.says(None, 61, 104)
    assert evening.says(None, 61, 104, replace=True) == ["result_entered", "paired"]
    evening.start()
    assert (set(evening.pairs[0]), evening.state.rulings) == ({2, 3}, ())
    with refused("not_in_play"):
        evening.says(None, 104, 61, round=1, replace=True)
    evening.rule(events.ResultCorrected, table=evening.table_id(1, 1), places=(1, 2), totals=(104, 61))
    assert (evening.view(round=1).source, evening.view(round=1).ending.headline) == (
        "reported",
        "Player 1 won the match",
    )


def test_a_record_gives_the_result_whatever_the_order_of_its_players(evening):
    evening.says(3, record=RECORD)
    evening.says(1, 72, 0)
    assert evening.result() == Result((72, 0), (1, 2), (), source="record")


@pytest.mark.parametrize(
    ("old", "new", "totals", "words"),
    [
        ("knock Kd", "knock Qd", (), "Line 10"),
        ("gin", "gin target=50", (), "target=100"),
        ("1 knock Kd", "", (), "end of a hand"),
        ("player 3", "player 2", (), "Player 1, Player 3"),
        ("player 3", "player 1", (), "each of the table's 2 players"),
        ("\nhand", "scores: 0 20\nhand", (), "first hand"),
        ("", "", (0, 72), "totals 72, 0"),
    ],
)
def test_a_record_that_does_not_bear_the_result_out_is_refused(evening, old, new, totals, words):
    with refused("bad_record") as caught:
        evening.says(None, *totals, record=RECORD.replace(old, new))
    assert words in caught.value.message


def test_a_forfeit_ends_the_match_and_orders_for_a_clock_are_refused(evening):
    with refused("no_clock"):
        evening.rule(events.TimeGranted, seconds=60)
    with refused("no_hand"):
        evening.rule(events.VoidOrdered, table=evening.table_id(1), hand=1)
    assert evening.rule(events.Disqualified, player=1) == ["disqualified", "result_decided"]
    assert evening.result() == Result((0, 0), (2, 1), (1,), source="reported", unplayed=True)


def test_a_player_can_report_only_so_often(evening):
    for total in range(10):
        evening.says(1, 104, total)
    with refused("too_many_changes"):
        evening.says(1, 104, 61)
    assert evening.answer(3) == ["result_confirmed"]


def test_a_running_score_gets_gins_bonuses_which_do_not_change_the_places():
    evening = CardEvening(options={"game_bonus": 10, "box_bonus": 25})
    for hand, points in enumerate([(0, 30), (0, 30), (0, 30), (99, 0)], 1):
        evening.note(1, hand, points)
    assert (evening.view().scorecard.totals, evening.view().scorecard.decided) == ((99, 90), False)
    evening.note(1, 4, (100, 0), replace=True)
    with refused("impossible_score"):
        evening.says(1, 100, 90)
    evening.says(1), evening.answer(3)
    assert evening.result() == Result((135, 165), (1, 2), (), source="reported")
