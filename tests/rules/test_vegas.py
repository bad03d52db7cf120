"""Vegas Three Card Rummy."""

import pytest

from meldhall.rules import game, start
from meldhall.rules.cards import PACK, parse_cards
from meldhall.rules.vegas import count_of
from tests.rules.table import ANN, BO, CY, Table

HANDS = "Ah 2h 3h", "Kc Kd 5h", "Qs Jd As"  # 0, 5 and 21
TWENTY = "9c 8d 3s"


def three(options="", **lines):
    return Table(f"vegas {options}", *HANDS, house=TWENTY, **lines)


def test_cards_go_singly_in_seat_order_with_the_house_last():
    fresh = start(game("vegas"), 3, (10, 1, 10))
    hidden = fresh.dealt(None, PACK).exposed()
    assert (hidden.hands, hidden.house, hidden.stock) == ((PACK[0:9:3], (), PACK[1:9:3]), PACK[2:9:3], PACK[9:])
    assert (fresh.next_dealer(2), fresh.face_up(None, PACK), fresh.game.unit) == (None, (None, None), "chips")


@pytest.mark.parametrize(
    ("cards", "count"),
    [
        ("7h 7s 8s", 7),
        ("Kc Kd 5h", 5),
        ("Qh Kh Ah", 1),
        ("Kh Ah Tc", 21),
        ("9c 9d 9s", 0),
        ("Ah 2h Ac", 1),
        ("7h 9h Jh", 26),
    ],
)
def test_the_best_combination_counts_nothing(cards, count):
    assert count_of(parse_cards(cards)).count == count


@pytest.mark.parametrize(
    ("options", "bet", "code"),
    [
        ("", "0", "bad_bet"),
        ("", "101", "bad_bet"),
        ("", "1 bonus 101", "bad_bet"),
        ("", "100 bonus 100", None),
        ("min_bet=5", "4", "bad_bet"),
        ("min_bet=5", "5 bonus 4", "bad_bet"),
        ("min_bet=5", "5 bonus 5", None),
        ("chips=21", "10 bonus 1", None),
        ("chips=21", "10 bonus 2", "bad_bet"),
        ("chips=21", "11", "bad_bet"),
    ],
)
def test_a_bet_is_within_the_limits_and_covered(options, bet, code):
    assert three(options).refusal(f"Ann bet {bet}") == code


def test_the_bets_listed_run_from_the_smallest_to_the_largest_that_is_covered():
    assert three("min_bet=3 chips=25").legal == [
        *("bet 3", "bet 3 bonus 3", "bet 5", "bet 5 bonus 3", "bet 10", "bet 10 bonus 3", "bet 12")
    ]


def test_cards_are_seen_only_once_all_have_bet():
    table = three().play("Ann bet 1; Bo bet 2 bonus 3")
    assert (table.match.shown(ANN), table.match.arrangement(ANN), table.refusal("Cy raise")) == (
        (),
        None,
        "wrong_phase",
    )
    assert table.match.voided().shown(ANN) == ()
    assert (table.board.spots[BO].ante, table.board.spots[BO].bonus, table.board.house) == (2, 3, 3)
    table.play("Cy bet 1")
    assert (table.match.shown(BO), table.match.arrangement(BO).count) == (parse_cards(HANDS[BO]), 5)
    assert (table.refusal("Ann bet 1"), table.refusal("Bo raise")) == ("wrong_phase", "not_your_turn")


@pytest.mark.parametrize(
    ("cards", "house", "won"),
    [
        ("9h 9d 9s", "Kh Ah Tc", 10),
        ("Kc Qd Js", "Kh Ah Tc", 10),
        ("9h 9d 9s", TWENTY, 50),
        ("Kc Kd Ah", TWENTY, 30),
        ("Kc Kd 5h", TWENTY, 30),
        ("Kc Kd 6h", TWENTY, 20),
        ("Kc 7d 2h", TWENTY, 20),
        ("Kc 8h 2d", TWENTY, 0),
        ("Kc 9h 2d", TWENTY, -20),
        ("9h 9d 9s", "4c 5c 6c", 0),
    ],
)
def test_what_a_raise_of_ten_wins(cards, house, won):
    assert Table("vegas", cards, house=house).play("Ann bet 10; Ann raise").result == ("settled", None, [won])


@pytest.mark.parametrize(
    ("cards", "odds"),
    [
        *[("3h Ah 2h", 100), ("2h 3h 4h", 25), ("Ac Ad Ah", 25), ("Kc Kd Ah", 2), ("Kc Kd 6h", 2), ("Kc Kd 7h", 1)],
        *[("Kc Kd Th", 1), ("Ac 3d 7h", 4), ("2c 3d 7h", 4), ("2c 4d 7h", -1), ("Ac 2d 3h", 2)],
    ],
)
def test_the_bonus_bet_pays_on_the_players_cards_even_after_a_fold(cards, odds):
    assert Table("vegas", cards, house=TWENTY).play("Ann bet 10 bonus 3; Ann fold").result[2] == [3 * odds - 10]


def test_a_player_short_of_two_bets_sits_out_and_may_still_win():
    table = Table("vegas min_bet=5", None, HANDS[CY], house=TWENTY, scores="9 10")
    assert (table.match.dealt_in, table.board.spots[ANN].out, table.match.has_left(ANN)) == ((BO,), "not_dealt", False)
    assert (table.play("Bo bet 5; Bo fold").match.totals, table.winners) == ((9, 5), ["Ann"])


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        ("Bo resign; Ann bet 10; Cy bet 10; Ann fold; Cy fold", 0),
        ("Ann bet 10; Bo resign; Cy bet 10; Ann fold; Cy fold", 0),
        ("Ann bet 10; Bo bet 10 bonus 1; Bo resign; Cy bet 10; Ann fold; Cy fold", -8),
        ("Ann bet 10; Bo bet 10; Cy bet 10; Ann fold; Bo resign; Cy fold", -10),
        ("Ann bet 10; Bo bet 10 bonus 1; Cy bet 10; Ann fold; Bo raise; Bo resign; Cy fold", 32),
    ],
)
def test_a_resigner_folds_but_a_raise_or_bonus_bet_stands(moves, points):
    table = three().play(moves)
    assert (table.result, table.match.dealt_in, table.match.places[BO]) == (
        ("settled", None, [-10, points, -10]),
        (0, 2),
        3,
    )


def test_the_last_to_decide_settles_the_hand_by_resigning():
    assert three().play("Ann bet 1; Bo bet 1; Cy bet 1; Ann fold; Bo fold; Cy resign").result[2] == [-1, -1, -1]


def test_the_match_ends_when_the_last_player_with_chips_resigns():
    assert Table("vegas", players=3, scores="1 0 50").play("Cy resign").winners == ["Ann"]


def test_a_time_out_makes_the_smallest_bet_and_folds():
    table = Table("vegas min_bet=4", HANDS[ANN], house=TWENTY)
    assert (table.least_move, table.play("Ann bet 9").least_move, table.legal) == ("bet 4", "fold", ["raise", "fold"])


def test_a_resigner_who_has_raised_is_not_shown_as_folded():
    spots = three().play("Ann bet 1; Bo bet 1; Cy bet 1; Ann raise; Ann resign").board.spots
    assert (spots[ANN].raised, spots[ANN].out) == (True, None)


def test_a_hand_that_is_void_before_all_have_bet_is_shown_only_once_it_is_scored():
    match = Table("vegas", *HANDS[:2], house=TWENTY).play("Ann bet 1").match.without([BO])
    assert (match.shown(ANN), match.scored(match.score()).shown(ANN)) == ((), parse_cards(HANDS[ANN]))
