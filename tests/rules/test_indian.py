"""Indian Rummy. Sevens are wild unless a test says otherwise."""

import pytest

from meldhall.rules import game, start
from meldhall.rules.cards import PACK, parse_cards
from meldhall.rules.moves import Resign
from meldhall.rules.wild_melds import arrange
from tests.rules.table import ANN, BO, CY, Table, groups

READY = "Ah 2h 3h 5c 6c X 9d 9s 9h Jc Qc Kc Ac"
TWO_RUNS = "2s 3s 4s 8d 9d 7h Kd Kh Ks 2c 5d 6h Ts"  # 23
ONE_RUN = "3d 4d 5d Qd Qh Qs 8c 8h 8s 2c 4h 6s Tc"  # 76
SUITS = [" ".join(PACK[first : first + 13]) for first in (0, 13, 26, 39, 0, 13)]


def three(options="", up="4s", **lines):
    return Table(f"indian {options}", READY, TWO_RUNS, ONE_RUN, up=up, wild="7d", stock="2d 4c 3c", **lines)


def declared(named, wild="7d", cards=None):
    """Whether these groups are a valid declaration by a player who holds just them."""
    bo = "2s 4s 6s 8s Ts Qs 3d 5d 9d Jd Kd 4h 8h"
    table = Table("indian", cards or named.replace(",", ""), bo, up="Ks", wild=wild)
    return table.play("Ann take", f"Ann declare Ks with {named}").last_play.valid


def test_the_wild_card_is_set_aside_between_the_upcard_and_the_stock():
    fresh = start(game("indian"), 2)
    match = fresh.dealt(BO, fresh.pack)
    assert fresh.pack == (*PACK, *PACK, "X", "X")
    assert (fresh.face_up(BO, fresh.pack), match.board().wild) == (("Ah", "2h"), "2h")
    assert match.exposed().stock == fresh.pack[28:]


@pytest.mark.parametrize(
    ("named", "valid"),
    [
        ("Ah 2h 3h, 5c 6c X, 9d 9s 9h, Jc Qc Kc Ac", True),
        ("Ah 2h 3h, 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc", True),
        ("6h 7h 8h, 5c 6c X, 9d 9s 9h, Jc Jd Jh 7s", True),
        ("6h 7s 8h, 5c 6c X, 9d 9s 9h, Jc Jd Jh Js", False),
        ("Ah 2h 3h, 7c 7s X, 9d 9s 9h, Jc Jd Jh Js", True),
        ("Ah 2h 3h, 5c 7s X, 9d 9s 9h, Jc Jd Jh Js", True),
        ("Ah 2h 3h, 7c 7s 7h 7h X X, Jc Jd Jh Js", True),
        ("7c 7s 7h, 5c 6c X, 9d 9s 9h, Jc Jd Jh Js", False),
        ("Ah 2h 3h, 5c 5s X, 9d 9s 9h, Jc Jd Jh Js", False),
        ("Ah 2h 3h, Qc X Ac, 9d 9s 9h, Jc Jd Jh Js", True),
        ("Ah 2h 3h, Kc X 2c, 9d 9s 9h, Jc Jd Jh Js", False),
        ("Ah 2h 3h, 5c X 8c, 9d 9s 9h, Jc Jd Jh Js", False),
        ("Ah 2h 3h, 5c 5c X, 9d 9s 9h, Jc Qc Kc Ac", False),
        ("Ah 2h 3h, 4c 5c 6c, 9d 9s 9s, Jc Jd Jh Js", False),
        ("Ah 2h 3h, 2c 3c 4c 5c 6c, Jc Jd Jh Js X", False),
        ("Ah 2h 3h, 2c 3c 4c 5c, Jc Jd Jh Js, X X", False),
        ("Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc", False),
    ],
)
def test_named_groups_are_valid_with_two_runs_one_of_them_pure(named, valid):
    assert declared(named) == valid


def test_aces_are_wild_when_a_joker_is_turned_up():
    named = "2h 3h 4h, 5c As Ad, 9d 9s 9h, Jc Jd Jh Js"
    assert (declared(named, wild="X"), declared(named, wild="7d")) == (True, False)


def test_a_card_left_out_of_the_named_groups_makes_them_wrong():
    assert not declared("Ah 2h 3h, 5c 6c X, 9d 9s 9h, Jc Qc Kc", cards=READY)


@pytest.mark.parametrize(
    "move", ["declare Kd", "declare 2d with 2d Ah 2h", "declare 2d with Ah 2h 3h, 5c 6c X, 9d 9s X"]
)
def test_naming_a_card_that_is_not_held_is_refused(move):
    assert three().play("Ann draw").refusal(f"Ann {move}") == "card_not_held"


def test_the_referee_finds_the_groups_and_lists_only_valid_declarations():
    table = three().play("Ann draw")
    assert [move for move in table.legal if "declare" in move] == ["declare 2d"]
    table.play("Ann declare 2d")
    assert table.result == ("declared", "Ann", [0, 23, 76])
    assert sorted(table.board.melds) == sorted(groups("Ah 2h 3h, 5c 6c X, 9d 9h 9s, Jc Qc Kc Ac"))


def test_the_card_just_taken_may_be_the_discard_of_a_declaration_only():
    table = three().play("Ann take")
    assert (table.refusal("Ann discard 4s"), table.play("Ann declare 4s").result[0]) == ("throw_back", "declared")


def test_a_declaration_ends_a_turn_and_a_drop_starts_one():
    assert three().refusal("Ann declare Ah") == three().play("Ann draw").refusal("Ann drop") == "wrong_phase"


def test_a_wrong_declaration_costs_80_and_play_goes_on_without_the_player():
    table = three().play("Ann draw; Ann declare Ah")
    assert (table.last_play.groups, table.board.pile, table.board.melds) == ((), ("4s", "Ah"), ())
    assert (table.board.spots[ANN].out, table.board.spots[ANN].holds) == ("wrong_declaration", 13)
    table.draw_and_discard(2)
    assert (table.to_move, table.play("Bo drop").result) == ("Bo", ("last_standing", "Cy", [80, 40, 0]))


@pytest.mark.parametrize(
    ("options", "points"),
    [
        ("", [40, 20, 0]),
        ("target=201", [50, 25, 0]),
        ("format=deals", [-40, -20, 60]),
        ("format=deals target=201", [-50, -25, 75]),
    ],
)
def test_a_drop_costs_double_once_the_player_has_drawn_or_taken(options, points):
    table = three(options).play("Ann take; Ann discard Ah; Bo drop")
    assert table.board.spots[BO].out == "dropped"
    assert table.play("Cy draw; Cy discard 2d; Ann drop").result == ("last_standing", "Cy", points)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ("Ann take", None),
        ("Cy resign; Ann take", None),
        ("Ann drop; Bo take", "wild_on_pile"),
        ("Ann resign; Bo take", "wild_on_pile"),
        ("Ann draw; Ann discard X; Bo take", "wild_on_pile"),
        ("Ann take; Ann discard Ah; Bo draw; Bo discard 7h; Cy take", "wild_on_pile"),
        ("Ann take; Ann resign; Bo take", "pile_too_short"),
    ],
)
def test_a_wild_card_may_be_taken_only_as_the_upcard_in_the_first_turn(moves, code):
    *before, take = moves.split("; ")
    table = three(up="7s").play(*before)
    assert (table.refusal(take), table.legal) == (code, ["draw", "drop"] if code else ["draw", "take", "drop"])


@pytest.mark.parametrize(
    ("cards", "count"),
    [
        (TWO_RUNS, 23),
        (ONE_RUN, 76),
        ("2s 3s 4s Td Jd Qd Ac Ah 5c 5h 9c 9h Ks", 58),
        ("2s 3s 4s 5s 6s Qd Qh Qc Ac Ah 5c 5h 9c", 69),
        ("2s 3s 4s 5s 6s 7s Qd Qh Qc Ac Ah 5c 5h", 30),
        ("2s 3s X 8d 9d 7h Kd Kh Ks 2c 5d 6h Ts", 75),
        ("2s 3s 4s 3s 4s 2s 7h X Kd 9c 5d 6h Th", 30),
    ],
)
def test_the_lowest_count(cards, count):
    assert arrange(parse_cards(cards), "7").count == count


def test_a_count_is_at_least_2_and_at_most_80_even_without_a_turn():
    worst = "Ad As Jd Jh Js Td Th Kd Kh 3c 5h 6d 9c"
    table = Table("indian format=deals", READY, READY, worst, up="4s", wild="7d")
    assert [table.match.arrangement(seat).count for seat in (BO, CY)] == [0, 80]
    assert table.play("Ann take; Ann declare 4s").result == ("declared", "Ann", [82, -2, -80])


def test_the_pile_is_reshuffled_whenever_a_turn_ends_with_the_stock_empty():
    table = Table("indian", *SUITS, up="Ah", wild="2h")
    for count in (1, 2, 3):
        assert table.draw_and_discard(25).board.stock == 1
        table.play(f"{table.to_move} draw", f"{table.to_move} discard {SUITS[table.match.to_move][6:8]}")
        assert (table.match.reshuffles, table.board.stock, len(table.board.pile)) == (count, 26, 1)


@pytest.mark.parametrize(("move", "stock"), [("Bo declare Ad with 2d 3d", 26), ("Bo resign", 25), ("Ann resign", 0)])
def test_a_turn_ends_too_by_a_wrong_declaration_or_a_resignation(move, stock):
    table = Table("indian", *SUITS, up="Ah", wild="2h").draw_and_discard(25).play("Bo draw")
    assert table.play(move).board.stock == stock


def test_a_resignation_does_not_call_off_a_reshuffle():
    match = Table("indian", *SUITS, up="Ah", wild="2h").draw_and_discard(25).play("Bo draw").match
    match = match.played(match.judge(BO, match.least_move()))
    match = match.played(match.judge(CY, Resign()))
    assert (match.stage, match.reshuffled(match.to_reshuffle).to_move) == ("reshuffle", 3)


def test_in_a_void_hand_drops_and_wrong_declarations_lapse():
    table = Table("indian max_turns=1", *SUITS[:4], up="Ah", wild="2h")
    table.play("Ann drop; Bo take; Bo declare Ah with 2d 3d; Cy draw; Cy discard Kh")
    assert (table.result, table.next_dealer) == (("void", None, [0] * 4), "Ann")


@pytest.mark.parametrize(
    ("moves", "price"),
    [
        ("Ann resign", 20),
        ("Ann draw; Ann resign", 40),
        ("Ann drop; Ann resign", 20),
        ("Ann draw; Ann declare Ah; Ann resign", 80),
    ],
)
def test_resigning_costs_a_drop_if_the_player_is_still_in_the_hand(moves, price):
    table = three().play(moves, "Bo drop")
    assert (table.result, table.match.dealt_in, table.next_dealer) == (
        ("last_standing", "Cy", [price, 20, 0]),
        (1, 2),
        "Bo",
    )


def test_a_resignation_out_of_turn_leaves_the_turn_alone_or_the_last_player_standing():
    table = three().play("Ann take; Cy resign")
    assert (table.to_move, table.refusal("Ann discard 4s")) == ("Ann", "throw_back")
    assert three().play("Ann drop; Cy resign").result == ("last_standing", "Bo", [20, 0, 20])


def test_in_a_pool_a_player_leaves_on_reaching_the_target_and_the_last_one_left_wins():
    table = three(scores="100 77 25").play("Ann draw; Ann declare 2d")
    assert (table.match.totals, table.match.dealt_in, table.next_dealer) == ((100, 100, 101), (ANN, BO), "Ann")
    table.deal(READY, TWO_RUNS, None, up="4s", wild="7d").play("Bo drop")
    assert (table.winners, table.match.places) == (["Ann"], (1, 2, 3))


@pytest.mark.parametrize(("form", "winner"), [("pool", "Bo"), ("deals", "Ann")])
def test_at_max_hands_a_pool_goes_to_the_lowest_total_and_deals_to_the_highest(form, winner):
    assert three(f"format={form} max_hands=1", scores="30 0 0").play("Ann draw; Ann declare 2d").winners == [winner]


def test_a_time_out_draws_and_never_drops_declares_or_throws_away_a_wild_card():
    assert (three().least_move, three().play("Ann draw").least_move) == ("draw", "discard 2d")
    table = Table("indian", "2s 3s X 8d 6d 7h 2d 2h 4c 2c 5d 6h 5s", ONE_RUN, up="Ks", wild="7d")
    assert table.play("Ann take").least_move == "discard 8d"


def test_three_wild_cards_are_shown_as_a_run_rather_than_break_up_a_set():
    melds = arrange(parse_cards("Ac 2c 3c 4c 9d 9h 9s Jd Jh Js 7h X X"), "7").melds
    assert [sorted(meld) for meld in melds[1:]] == [["9d", "9h", "9s"], ["Jd", "Jh", "Js"], ["7h", "X", "X"]]
