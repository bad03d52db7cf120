"""500 Rum."""

import pytest

from meldhall.rules import game, start
from meldhall.rules.cards import PACK
from tests.rules import reference
from tests.rules.table import ANN, Table, groups

HANDS = "Ah 2h 3h 9c 9d 5s Kd", "4h 7c 7d 8s Js 2c 6d", "As Qc Qd 3c 4d 5c Th"
CLUBS = "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc"
HEARTS = "Ah 2h 3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh"


def deep(options=""):
    """It is Ann's turn, and the pile is 9s Kd Js Th, with the 9s deepest."""
    table = Table(f"500 {options}", *HANDS, up="9s", stock="6s 8c 2d")
    return table.play("Ann draw; Ann discard Kd; Bo draw; Bo discard Js; Cy draw; Cy discard Th")


def played(table):
    return [spot.played for spot in table.board.spots]


def test_there_are_two_packs_from_five_players():
    assert [start(game("500"), seats).pack for seats in (4, 5)] == [PACK, PACK * 2]


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        ("meld Ah 2h 3h", 6),
        ("meld Qh Kh Ah", 35),
        ("meld 2h 3h 4h; Ann layoff Ah", 10),
        ("meld Jh Qh Kh; Ann layoff Ah", 45),
        (f"meld {HEARTS}", 99),
        (f"meld {HEARTS[3:]}; Ann layoff Ah", 99),
        (f"meld {HEARTS[6:]}; Ann layoff Ah 2h", 99),
        (f"meld {HEARTS[3:-3]}; Ann layoff Ah Kh", 99),
        (f"meld {HEARTS[3:-3]}; Ann layoff Ah; Ann layoff Kh", 85),
        (f"meld {HEARTS[:-3]}; Ann layoff Kh", 85),
    ],
)
def test_an_ace_scores_one_at_the_low_end_and_fifteen_otherwise(moves, points):
    assert played(Table("500", HEARTS, CLUBS, up="9s").play(f"Ann draw; Ann {moves}")) == [points, 0]


def test_three_aces_are_45_and_a_held_ace_costs_15():
    table = Table("500 max_turns=1", "Ac Ad Ah 2s 3s 4s Kd", *HANDS[1:], up="9s", stock="6s")
    assert table.play("Ann draw; Ann meld Ac Ad Ah; Ann discard 6s").result == ("stock_out", None, [26, -44, -57])


def test_no_run_turns_the_corner_or_holds_both_aces():
    others = "4c 7c 7d 8s Js 2c 6d", HANDS[2], "2d 3d 4d 5d 6d 7d 8d", "2s 3s 4s 5s 6s 7s 8s"
    table = Table("500", "Ah Ah 2h Qh Kh 8c 8c", *others, up="9s", stock="8d").play("Ann draw")
    assert [table.refusal(f"Ann meld {cards}") for cards in ("Kh Ah 2h", "8c 8c 8d", "Ah Ah Kh Qh")] == [
        "not_a_meld"
    ] * 3
    table.play("Ann meld Qh Kh Ah")
    assert [table.refusal(f"Ann layoff {card}") for card in ("2h", "Ah")] == ["does_not_fit"] * 2


def test_cards_score_for_whoever_plays_them():
    table = Table("500", *HANDS, up="9s").play("Ann draw; Ann meld Ah 2h 3h; Ann discard Kd; Bo draw; Bo layoff 4h")
    assert (played(table), table.board.spread) == ([6, 4, 0], True)


def test_the_top_card_may_be_kept_but_not_thrown_back():
    table = deep().play("Ann take")
    assert (table.refusal("Ann discard Th"), table.refusal("Ann discard 5s")) == ("throw_back", None)


def test_a_deep_take_brings_every_card_above_the_deepest_and_any_may_be_discarded():
    table = deep().play("Ann take 4 meld Ah 2h 3h, 9s 9c 9d")
    assert (table.last_play.took, table.board.pile, played(table)) == (("9s", "Kd", "Js", "Th"), (), [33, 0, 0])
    assert table.legal == [f"discard {card}" for card in ("5s", "6s", "Kd", "Js", "Th")]
    assert table.refusal("Ann draw") == table.refusal("Ann take 2") == "wrong_phase"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("take 5", "pile_too_short"),
        ("take 5 meld 9h 9c 9d", "pile_too_short"),
        ("take 3 meld 9s 9c 9d", "card_not_held"),
        ("take 4", "must_play_deepest"),
        ("take 4 meld Ah 2h 3h", "must_play_deepest"),
        ("take 4 meld Ah 2h", "must_play_deepest"),
        ("take 4 layoff Th on 7", "must_play_deepest"),
        ("take 4 meld 9s 9c Kd", "not_a_meld"),
        ("take 4 layoff 9s on 1", "no_such_meld"),
        ("take 4 layoff 9s", "does_not_fit"),
        ("pass", "wrong_phase"),
    ],
)
def test_the_first_refusal_that_applies_is_given(move, code):
    assert deep().refusal(f"Ann {move}") == code


def test_the_deepest_card_may_reach_a_meld_through_others():
    table = Table("500", *HANDS, up="5h", stock="6s 6h").play("Ann draw; Ann meld Ah 2h 3h; Ann discard Kd")
    assert table.legal == ["draw", "take", "take 2 layoff 4h 5h on 1"]
    table.play("Bo take 2 layoff 5h 4h")
    assert (table.board.melds, played(table)) == (groups("Ah 2h 3h 4h 5h"), [6, 9, 0])


def test_each_depth_that_can_be_taken_is_listed():
    assert deep().legal == ["draw", "take", "take 4 meld 9c 9d 9s"]
    table = Table("500", "Js Jc Jd 9c 9d 5s Kd", HANDS[1].replace("Js", "Qh"), HANDS[2], up="Jh", stock="Kh 8c")
    table.play("Ann draw; Ann meld Js Jc Jd; Ann discard Kh")
    assert table.legal == ["draw", "take", "take 2 meld Jh Qh Kh", "take 2 layoff Jh on 1"]


def test_a_taken_card_may_be_discarded_if_its_twin_was_held():
    others = HANDS[1], HANDS[2], "2d 3d 4d 5d 6d 7d 8d", "2s 3s 4s 5s 6s 7s 8s"
    table = Table("500", "Kc Kd Kh 2h 3h 9c 9d", *others, up="Kd").play("Ann take; Ann meld Kc Kd Kh")
    assert table.refusal("Ann discard Kd") is None


def test_an_empty_hand_ends_it_and_nothing_is_doubled():
    table = Table("500", HEARTS, CLUBS, up="9s", stock="2d").play(f"Ann draw; Ann meld {HEARTS}; Ann discard 2d")
    assert (table.result, table.match.totals, table.next_dealer) == (("out", "Ann", [99, -99]), (99, -99), "Ann")


def test_with_the_stock_empty_a_player_may_take_or_end_the_hand():
    table = Table("500", HEARTS, CLUBS, up="Ad").draw_and_discard(25)
    assert (table.refusal("Bo draw"), table.legal[:2], table.least_move) == ("wrong_phase", ["pass", "take"], "pass")
    table.play("Bo take")
    assert table.refusal("Bo pass") == "wrong_phase"
    assert table.play("Bo discard 2c; Ann pass").result == ("stock_out", None, [-99, -107])


def test_at_max_turns_the_hand_is_scored():
    assert deep("max_turns=3").result == ("stock_out", None, [-49, -42, -49])


def test_a_hand_too_big_to_search_is_still_arranged():
    match = start(game("500"), 5)
    match = match.dealt(ANN, match.pack)
    best = match.game.arrangement(match.hand, match.pack[20:90])
    assert all(reference.is_meld(meld, aces_high=True) for meld in best.melds)
    assert (sorted(sum(best.melds, ())), best.deadwood, best.count) == (sorted(match.pack[20:90]), (), 0)
