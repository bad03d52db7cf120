"""Rummy."""

import pytest
from msgspec.structs import replace

from meldhall.rules.cards import parse_cards
from tests.rules.table import ANN, BO, Table, groups

HANDS = "5h 6h 7h 9c 9d 9s Jd Qd Kd 2c", "8h Ac 2d 3s 4c 6d Ts Js Kc Kh"  # Bo holds 64
SEVENS = "5h 6h 7h 9c 9d 9s 2c", "Ac Ad 2d 2h 3s 4c 6d", "Kc Kh Qs Js Td 8c 7s"  # Bo holds 19 and Cy 65
ALL_THREE = "Ann meld 5h 6h 7h, 9c 9d 9s, Jd Qd Kd"


def drawn(options="", ann=HANDS[ANN], bo=HANDS[BO], stock="9h 3d Td", up="4d"):
    """Ann has drawn, unless told otherwise, the 9h."""
    return Table(f"basic {options}", ann, bo, up=up, stock=stock).play("Ann draw")


@pytest.mark.parametrize(
    ("cards", "low", "both"),
    [
        ("3d 3c 3h", "3c 3d 3h", "3c 3d 3h"),
        ("3h Ah 2h", "Ah 2h 3h", "Ah 2h 3h"),
        ("Ah Qh Jh Kh", None, "Jh Qh Kh Ah"),
        ("Kh Ah 2h", None, None),
        ("Qh Kh Ah 2h 3h", None, None),
        ("3c 3d", None, None),
        ("2h 3h", None, None),
        ("2h 3h 5h", None, None),
        ("Ah 2h 3d", None, None),
    ],
)
def test_what_is_a_meld_with_the_ace_low_and_at_both_ends(cards, low, both):
    for ace, meld in (("low", low), ("both", both)):
        table = drawn(f"ace={ace}", "3c 3d 3h Ah 2h 5h Jh Qh Kh 9s", "8h Ac 2d 3s 4c 6d Ts Js Kc Kd", stock="9h")
        if meld:
            assert table.play(f"Ann meld {cards}").board.melds == groups(meld)
        else:
            assert table.refusal(f"Ann meld {cards}") == "not_a_meld"


def test_anyone_may_lay_off_on_any_meld_without_one_of_their_own():
    table = drawn(stock="3d 4h").play("Ann meld 9c 9d 9s, 5h 6h 7h; Ann discard 3d; Bo draw; Bo layoff 8h 4h")
    assert (table.last_play.on, table.last_play.cards) == (2, ("4h", "8h"))
    assert table.board.melds == groups("9c 9d 9s, 4h 5h 6h 7h 8h")


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("meld Jd Qd Td", "card_not_held"),
        ("meld Jd Qd Kd, Kd 2c 9h", "card_not_held"),
        ("meld Jd Qd Kd, 2c 9h", "not_a_meld"),
        ("layoff Td on 9", "card_not_held"),
        ("layoff 9h 9h", "card_not_held"),
        ("layoff 2c on 3", "no_such_meld"),
        ("layoff 9h on 0", "no_such_meld"),
        ("layoff 2c", "does_not_fit"),
        ("layoff 2c on 1", "does_not_fit"),
        ("layoff 9h 2c on 2", "does_not_fit"),
        ("layoff 9h", "ambiguous_meld"),
        ("layoff 9h on 1", None),
        ("layoff 9h on 2", None),
    ],
)
def test_the_first_refusal_that_applies_is_given(move, code):
    table = drawn(ann="8h 6h 7h 9c 9d 9s Jd Qd Kd 2c", bo="5h Ac 2d 3s 4c 6d Ts Js Kc Kh")
    assert table.play("Ann meld 6h 7h 8h, 9c 9d 9s").refusal(f"Ann {move}") == code


def test_every_meld_lay_off_and_discard_is_listed():
    table = drawn().play("Ann meld 9c 9d 9s, Jd Qd Kd")
    assert table.legal == [
        "meld 5h 6h 7h",
        "layoff 9h on 1",
        *[f"discard {card}" for card in parse_cards("5h 6h 7h 2c 9h")],
    ]


@pytest.mark.parametrize(
    "last_moves",
    ["Ann meld Jd Qd Kd; Ann discard 3d", "Ann meld Jd Qd Kd Td", "Ann meld Jd Qd Kd; Ann layoff Td"],
)
def test_a_player_is_out_by_discard_meld_or_lay_off(last_moves):
    table = drawn(stock="9h 3c " + ("3d" if "3d" in last_moves else "Td"))
    table.play("Ann meld 5h 6h 7h, 9c 9d 9s 9h; Ann discard 2c; Bo draw; Bo discard 3c; Ann draw", last_moves)
    assert table.result == ("out", "Ann", [64, 0])


@pytest.mark.parametrize(("scoring", "points"), [("collect", [168, 0, 0]), ("penalty", [0, 38, 130])])
def test_going_rummy_doubles_every_opponents_count(scoring, points):
    table = Table(f"basic scoring={scoring}", *SEVENS, up="4d", stock="9h")
    table.play("Ann draw; Ann meld 5h 6h 7h; Ann meld 9c 9d 9s; Ann layoff 9h; Ann discard 2c")
    assert table.result == ("rummy", "Ann", points)
    assert table.winners == ["Ann"]
    line = table.report.hands[-1].sheet[ANN]
    assert (line.melds, line.laid_off, line.deadwood) == (groups("5h 6h 7h, 9c 9d 9s"), ("9h",), ())


def test_going_rummy_may_follow_turns_without_a_play_and_need_no_discard():
    table = drawn(ann="5h 6h 7h 9c 9d 9s Jd Qd Kd 9h", stock="2c 3c Td")
    table.play("Ann discard 2c; Bo draw; Bo discard 3c; Ann draw; Ann meld 5h 6h 7h, 9c 9d 9s 9h, Td Jd Qd Kd")
    assert table.result == ("rummy", "Ann", [128, 0])


@pytest.mark.parametrize(("earlier", "outcome"), [("Bo layoff 8h; Bo discard 3d", "out"), ("Bo discard 3d", "rummy")])
def test_an_earlier_lay_off_of_ones_own_spoils_going_rummy(earlier, outcome):
    table = drawn(bo="8h Ac Ad Ah 2s 3s 4s Ts Js Qs", stock="9h 3d 3c 6c")
    table.play("Ann meld 5h 6h 7h; Ann discard 2c; Bo draw", earlier, "Ann draw; Ann discard 3c; Bo draw")
    table.play(
        "Bo meld Ac Ad Ah, 2s 3s 4s, Ts Js Qs", *(["Bo layoff 8h"] if outcome == "rummy" else []), "Bo discard 6c"
    )
    assert table.result[:2] == (outcome, "Bo")


def test_a_held_ace_counts_eleven_when_it_may_be_high():
    assert drawn("ace=both").play(ALL_THREE, "Ann layoff 9h; Ann discard 2c").result[2] == [148, 0]


def test_going_out_on_the_last_turn_allowed_is_not_void():
    assert drawn("max_turns=1").play(ALL_THREE, "Ann layoff 9h; Ann discard 2c").result[0] == "rummy"


def test_the_pile_is_reshuffled_once_and_the_second_empty_stock_voids_the_hand():
    table = Table("basic", *HANDS, up="4d").draw_and_discard(30).play("Ann draw")
    assert (table.board.stock, table.match.reshuffles) == (0, 0)
    table.play("Ann discard 2c", "reshuffle: 4d")
    assert (table.board.pile, table.board.stock, table.match.exposed().stock[0]) == (("2c",), 31, "4d")
    assert table.draw_and_discard(30).report.hands == ()
    assert table.draw_and_discard(1).result == ("void", None, [0, 0])


def test_max_turns_comes_before_a_reshuffle():
    assert Table("basic max_turns=31", *HANDS, up="4d").draw_and_discard(31).last_play.then == "void"


@pytest.mark.parametrize(
    ("options", "ann", "bo", "dead"),
    [
        ("", "2c 2d 2h 2s, 3c 4c 5c 6c 7c", "8c 8d 8h 8s, 3d 4d 5d 6d 7d", True),
        ("", "2c 2d 2h, 3c 4c 5c 6c 7c", "8c 8d 8h 8s, 3d 4d 5d 6d 7d", False),
        ("last_discard=required", "2c 2d 2h, 3c 4c 5c 6c 7c", "8c 8d 8h 8s, 3d 4d 5d 6d 7d", False),
        ("", "2c 2d 2h 2s, 3c 4c 5c 6c 7c", "8c 8d 8h 8s, 3d 4d 5d 6d", False),
    ],
)
def test_a_position_is_dead_only_if_nothing_can_be_laid_off(options, ann, bo, dead):
    table = drawn(options, "2c 2d 2h 2s 3c 4c 5c 6c 7c Kh", "8c 8d 8h 8s 3d 4d 5d 6d 7d Qs", stock="Th 9h", up="Jh")
    table.play(f"Ann meld {ann}; Ann discard Th; Bo draw; Bo meld {bo}")
    assert table.play("Bo discard 9h").last_play.then == ("void" if dead else None)


@pytest.mark.parametrize(("options", "then"), [("", None), ("last_discard=required", "void")])
def test_hands_of_two_are_dead_only_when_a_discard_must_be_kept(options, then):
    table = drawn(options, "2c 2d 2h 2s 3c 3d 3h 3s Kh Kc", "8c 8d 8h 8s 7c 7d 7h 7s Qs Qc", stock="Th 9h")
    table.play("Ann meld 2c 2d 2h 2s, 3c 3d 3h 3s; Ann discard Th; Bo draw; Bo meld 8c 8d 8h 8s, 7c 7d 7h 7s")
    assert table.play("Bo discard 9h").last_play.then == then


@pytest.mark.parametrize(("ace", "then"), [("low", "void"), ("both", None)])
def test_a_high_ace_keeps_a_position_alive(ace, then):
    table = drawn(
        f"ace={ace}", "2c 2d 2h 2s 9c Tc Jc Qc Kc 5h", "8c 8d 8h 8s 3d 4d 5d 6d 7d Qs", stock="Th 9h", up="Jh"
    )
    table.play("Ann meld 2c 2d 2h 2s, 9c Tc Jc Qc Kc; Ann discard Th; Bo draw; Bo meld 8c 8d 8h 8s, 3d 4d 5d 6d 7d")
    assert table.play("Bo discard 9h").last_play.then == then


def runs(ranks, suits):
    return tuple(tuple(rank + suit for rank in ranks) for suit in suits)


LOW_CARDS = groups("Ac Ah As, 4d 4h 4s, 2c 3c 4c, Ad 2d 3d")
ALL_BUT_QKA = groups("2c 2d 2s, Jc Jd Js") + runs("QKA", "cd") + runs("3456789T", "cds") + runs("23456789TJQKA", "h")


@pytest.mark.parametrize(
    ("ace", "melds", "hands", "then"),
    [
        ("low", LOW_CARDS + runs("56789TJQK", "cdhs"), "2h 3h 2s, 3s", "void"),
        ("low", LOW_CARDS + runs("56789TJQK", "cdh"), "2h 3h 2s, 3s", None),
        ("both", ALL_BUT_QKA, "Qs Ks, As", None),
    ],
)
def test_a_position_is_dead_when_no_three_cards_off_the_table_are_a_meld(ace, melds, hands, then):
    """The position is set up, just after a discard: the hands of a deal hold too few cards to fill the table so."""
    match = Table(f"basic ace={ace}", *HANDS, up="4d").match
    assert match.game.sequel(replace(match.hand, melds=melds, held=groups(hands))) == then


@pytest.mark.parametrize(("options", "dealer"), [("", "Ann"), ("next_dealer=left", "Bo")])
def test_when_two_play_the_winner_deals(options, dealer):
    table = Table(f"basic target=999 {options}", players=2).play("dealer: Ann").deal(*HANDS, up="4d", stock="3d 9h")
    table.draw_and_discard(1).play("Ann draw", ALL_THREE, "Ann layoff 9h; Ann discard 2c")
    assert table.next_dealer == dealer


def test_when_more_play_the_deal_passes_left_until_just_two_are_left():
    table = Table("basic target=999", players=3).play("dealer: Ann").deal(*SEVENS, up="4d", stock="3d 3c 9h")
    table.draw_and_discard(2).play("Ann draw; Ann meld 5h 6h 7h, 9c 9d 9s 9h; Ann discard 2c")
    assert (table.next_dealer, table.play("Cy resign").next_dealer) == ("Bo", "Ann")


def test_after_a_void_hand_the_deal_passes_left():
    assert Table("basic max_turns=1", *HANDS, up="4d").draw_and_discard(1).next_dealer == "Ann"


def test_one_new_meld_a_turn_leaves_lay_offs_free():
    table = drawn("melds=one").play("Ann meld 9c 9d 9s")
    assert table.refusal("Ann meld 5h 6h 7h") == "one_meld_only"
    assert table.refusal("Ann meld 5h 6h 2c") == "not_a_meld"
    assert [move for move in table.legal if not move.startswith("discard")] == ["layoff 9h on 1"]
    table.play("Ann discard 2c; Bo draw; Bo discard 3d; Ann draw; Ann layoff 9h; Ann meld 5h 6h 7h")


def test_under_one_meld_several_at_once_must_go_rummy():
    table = drawn("melds=one")
    assert table.refusal(ALL_THREE) == "one_meld_only"
    assert [move for move in table.legal if "," in move] == ["meld 9c 9d 9h 9s, Jd Qd Kd, 5h 6h 7h"]
    assert table.play("Ann meld 5h 6h 7h, 9c 9d 9s 9h, Jd Qd Kd; Ann discard 2c").result[0] == "rummy"


def test_under_one_meld_going_rummy_is_the_turns_first_melds_by_one_who_has_played_nothing():
    table = drawn("melds=one").play("Ann meld 9c 9d 9s 9h")
    assert table.refusal("Ann meld 5h 6h 7h, Jd Qd Kd") == "one_meld_only"
    table.play("Ann discard 2c; Bo draw; Bo discard 3d; Ann draw")
    assert table.refusal("Ann meld 5h 6h 7h, Jd Qd Kd") == "one_meld_only"


def test_under_one_meld_going_rummy_may_start_with_a_lay_off():
    table = drawn("melds=one", bo="8h Ac Ad Ah 2s 3s 4s Ts Js Qs").play("Ann meld 5h 6h 7h; Ann discard 2c; Bo draw")
    assert table.play("Bo layoff 8h; Bo meld Ac Ad Ah, 2s 3s 4s, Ts Js Qs; Bo discard 3d").result[0] == "rummy"


def test_a_required_last_discard_may_not_be_melded_or_laid_off():
    table = drawn("last_discard=required melds=one", ann="5h 6h 7h 9c 9d 9s Jd Qd Kd Td", stock="9h")
    assert table.refusal("Ann meld 5h 6h 7h, 9c 9d 9s 9h, Td Jd Qd Kd") == "must_keep_discard"
    table.play("Ann meld 5h 6h 7h, 9c 9d 9s 9h, Jd Qd Kd")
    assert (table.refusal("Ann layoff Td"), table.legal) == ("must_keep_discard", ["discard Td"])


def test_one_meld_only_comes_before_must_keep_discard():
    table = drawn("last_discard=required melds=one", ann="5h 6h 7h 9c 9d 9s Jd Qd Kd Td", stock="9h")
    assert table.play("Ann meld 5h 6h 7h").refusal("Ann meld 9c 9d 9s 9h, Td Jd Qd Kd") == "one_meld_only"


def test_the_card_just_taken_may_be_discarded_only_as_the_last_card():
    table = Table("basic", "5h 6h 7h 9c 9d 9s Jd Qd Kd Td", HANDS[BO], up="4d").play("Ann take", ALL_THREE)
    assert table.refusal("Ann discard 4d") == "throw_back"
    assert table.play("Ann layoff Td").legal == ["discard 4d"]
    assert table.play("Ann discard 4d").result[0] == "rummy"


def test_a_time_out_draws_and_discards_that_card():
    table = Table("basic", *HANDS, up="4d", stock="9h")
    assert (table.least_move, table.play("Ann draw").least_move) == ("draw", "discard 9h")


def test_a_time_out_in_mid_turn_discards_the_highest_card_outside_a_meld():
    table = Table("basic", "5h 6h 7h 9c 9d 9s Ad 3d 8c 2c", HANDS[BO], up="Qs")
    assert table.play("Ann take").least_move == "discard 8c"
    assert drawn().play("Ann meld 9c 9d 9s 9h").least_move == "discard 2c"
