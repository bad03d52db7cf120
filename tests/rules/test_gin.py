"""Gin Rummy."""

import pytest

from meldhall.rules.moves import Take
from meldhall.stream.refusal import Refusal
from tests.rules.table import ANN, BO, Table, groups

NINE_MELDED = "6h 7h 8h Qc Qd Qs Ac 2c 3c"
SCATTERED = "Kc Kd Jd Js 9s 9c 7s 7d 5s 4d"  # 81, and nothing to lay off
FOUR_LEFT = "Kc Kd Kh 9s Ts Js 4s 5s 6s 4d"


def holding(tenth, options="", bo=SCATTERED, drawn="Ks", up="2d", **lines):
    """Ann has drawn, and holds nine melded cards besides."""
    table = Table(f"gin {options}", f"{NINE_MELDED} {tenth}", bo, up=up, stock=drawn, **lines)
    return table.play("Ann pass; Bo pass; Ann draw")


def at_the_wall(bo, options="", last="9h"):
    """Bo is to move, and Ann has just discarded `last`."""
    ann = f"Kc Kd Jd Js 9s 9c 7s 7d 5s {last}"
    table = Table(f"gin {options}", ann, bo, up="2d").play("Ann pass; Bo pass").draw_and_discard(28)
    return table.play(f"Ann draw; Ann discard {last}")


def test_the_upcard_is_offered_to_each_and_then_the_first_player_must_draw():
    table = Table("gin", f"{NINE_MELDED} Th", SCATTERED, up="2d")
    for name in ("Ann", "Bo"):
        assert (table.to_move, table.legal, table.least_move) == (name, ["take", "pass"], "pass")
        assert table.refusal(f"{name} draw") == table.refusal(f"{name} knock 4d") == "wrong_phase"
        table.play(f"{name} pass")
    assert (table.legal, table.least_move) == (["draw"], "draw")
    assert [table.refusal(f"Ann {move}") for move in ("take", "pass", "knock Th")] == ["wrong_phase"] * 3
    assert table.play("Ann draw; Ann discard Th").legal == ["draw", "take"]


@pytest.mark.parametrize(
    ("opening", "next_up"), [("Ann take; Ann discard Th", "Bo"), ("Ann pass; Bo take; Bo discard 4d", "Ann")]
)
def test_taking_the_upcard_starts_ordinary_turns(opening, next_up):
    table = Table("gin", f"{NINE_MELDED} Th", SCATTERED, up="2d").play(opening)
    assert (table.to_move, table.legal, table.refusal(f"{next_up} pass")) == (next_up, ["draw", "take"], "wrong_phase")


@pytest.mark.parametrize(
    ("options", "tenth", "code"),
    [
        ("", "Td", None),
        ("knock=5", "5d", None),
        ("knock=5", "6d", "too_much_deadwood"),
        ("knock=0", "Ad", "too_much_deadwood"),
    ],
)
def test_a_knock_leaves_no_more_than_the_limit(options, tenth, code):
    table = holding(tenth, options)
    assert (table.refusal("Ann knock Ks"), "knock Ks" in table.legal) == (code, code is None)


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("knock with 9d 9h", "wrong_phase"),
        ("knock 9d", "card_not_held"),
        ("knock 6h with 6h 7h 8h", "card_not_held"),
        ("knock 2d with 6h 7h 8h, 8h Qc", "card_not_held"),
        ("knock 2d with 6h 7h 8h, Qc Qd", "not_a_meld"),
        ("knock 2d with 6h 7h 8h", "throw_back"),
        ("knock 2d", "throw_back"),
        ("knock Th with 6h 7h 8h, Ac 2c 3c", "too_much_deadwood"),
        ("knock Qc", "too_much_deadwood"),
        ("knock Th with 8h 7h 6h, Qc Qd Qs", None),
    ],
)
def test_the_first_refusal_that_applies_is_given(move, code):
    table = Table("gin", f"{NINE_MELDED} Th", SCATTERED, up="2d").play("Ann take")
    assert table.refusal(f"Ann {move}") == code
    assert [move for move in table.legal if "knock" in move] == ["knock Th"]


def test_the_ace_is_low():
    table = Table("gin", "Qh Kh Ah 4c 5c 6c 8d 8h 8s 2d", SCATTERED, up="Ad").play("Ann take")
    assert table.refusal("Ann knock 2d with Qh Kh Ah, 4c 5c 6c, 8d 8h 8s") == "not_a_meld"


@pytest.mark.parametrize(
    ("options", "tenth", "bo", "result"),
    [
        ("", "3d", SCATTERED, ("knock", "Ann", [78, 0])),
        ("", "3d", FOUR_LEFT, ("knock", "Ann", [1, 0])),
        ("", "4h", FOUR_LEFT, ("undercut", "Bo", [0, 25])),
        ("undercut_bonus=10", "8d", FOUR_LEFT, ("undercut", "Bo", [0, 14])),
        ("", "4c", FOUR_LEFT, ("gin", "Ann", [29, 0])),
        ("gin_bonus=0", "4c", "Kc Kd Kh 9s Ts Js 4s 5s 6s 7s", ("gin", "Ann", [0, 0])),
    ],
)
def test_the_score_of_a_knock(options, tenth, bo, result):
    assert holding(tenth, options, bo).play("Ann knock Ks").result == result


def test_the_knocker_is_held_to_the_melds_named():
    table = holding("3d", bo=FOUR_LEFT).play("Ann knock Ks with 6h 7h 8h, Qc Qd Qs")
    assert (table.result, table.board.melds) == (("undercut", "Bo", [0, 30]), groups("6h 7h 8h, Qc Qd Qs"))


def test_lay_offs_chain_at_both_ends_and_join_a_set():
    table = holding("3d", bo="5h 4h 9h Th Qh 4c 5c Kd 7s 2s").play("Ann knock Ks")
    line = table.report.hands[-1].sheet[BO]
    assert (table.result[2], line.deadwood, len(line.laid_off)) == ([16, 0], ("Kd", "2s", "7s"), 7)


def test_the_defenders_melds_and_lay_offs_are_chosen_together():
    line = holding("3d", bo="9h 9c 9d 9s Th Kc Kd Kh 2s 2h").play("Ann knock Ks").report.hands[-1].sheet[BO]
    assert (line.melds, line.laid_off, line.count) == (groups("9c 9d 9s, Kc Kd Kh"), ("9h", "Th"), 4)


def test_there_are_no_lay_offs_against_gin():
    assert holding("4c", bo="5h 9h Qh 5c Kc Kd Kh 4s 5s 6s").play("Ann knock Ks").result == ("gin", "Ann", [54, 0])


def test_big_gin_melds_all_eleven_cards_for_its_own_bonus():
    bo = "5h Kc Kd Kh 4s 5s 6s 9s Ts Js"
    assert holding("4c", "big_gin=31", bo, drawn="9h").legal[0] == "knock"
    assert holding("4c", "big_gin=31", bo, drawn="9h").play("Ann knock").result == ("big_gin", "Ann", [36, 0])
    assert holding("4c", "big_gin=31", bo, drawn="9h").play("Ann knock 9h").result == ("gin", "Ann", [30, 0])
    assert holding("4c", "big_gin=31", bo, drawn="Ad").refusal("Ann knock") == "too_much_deadwood"
    assert holding("4c", "big_gin=31", bo, drawn="9h").refusal("Ann knock with 6h 7h 8h") == "too_much_deadwood"
    assert holding("4c", "", bo, drawn="9h").refusal("Ann knock") == "wrong_phase"


@pytest.mark.parametrize(("up", "limit"), [("Ad", 0), ("2d", 2), ("8d", 8), ("Kh", 10)])
def test_in_oklahoma_the_upcard_sets_the_limit_for_the_whole_hand(up, limit):
    table = holding("3d", "oklahoma=true knock=5", up=up)
    assert table.refusal("Ann knock Ks") == (None if limit >= 3 else "too_much_deadwood")
    assert table.play("Ann discard Ks; Bo take").board.knock_limit == limit


def test_at_the_wall_a_pass_voids_the_hand_and_the_same_player_deals():
    table = at_the_wall(f"{NINE_MELDED} Ks")
    assert (table.board.stock, table.legal, table.least_move) == (2, ["take", "pass"], "pass")
    assert table.refusal("Bo draw") == table.refusal("Bo knock Ks") == "wrong_phase"
    assert (table.play("Bo pass").result, table.next_dealer) == (("void", None, [0, 0]), "Bo")


def test_a_take_at_the_wall_must_be_followed_by_a_knock():
    table = at_the_wall(f"{NINE_MELDED} Ks").play("Bo take")
    assert table.refusal("Bo discard Ks") == table.refusal("Bo pass") == "wrong_phase"
    assert (table.legal, table.least_move) == (["knock Ks", "knock 6h"], "knock Ks")
    assert table.play("Bo knock Ks").result[:2] == ("gin", "Bo")


def test_a_take_at_the_wall_is_refused_if_only_a_throw_back_could_knock():
    table = at_the_wall(f"{NINE_MELDED} 3d", "knock=5", last="Td")
    assert (table.refusal("Bo take"), table.legal) == ("too_much_deadwood", ["pass"])
    with pytest.raises(Refusal, match="Td may be taken only if a knock can follow"):
        table.match.judge(BO, Take())


def test_max_turns_voids_the_hand_but_a_knock_is_no_discard():
    assert holding("3d", "max_turns=1").play("Ann discard Ks").result[0] == "void"
    assert holding("3d", "max_turns=1").play("Ann knock Ks").result[0] == "knock"


@pytest.mark.parametrize(
    ("option", "after_anns_win", "after_bos_win", "after_void"),
    [("loser", "Bo", "Ann", "Bo"), ("winner", "Ann", "Bo", "Bo"), ("left", "Ann", "Ann", "Ann")],
)
def test_who_deals_after_bo(option, after_anns_win, after_bos_win, after_void):
    endings = ("3d", "Ann knock Ks"), ("8d", "Ann knock Ks"), ("3d", "Ann discard Ks")
    tables = [holding(tenth, f"next_dealer={option} max_turns=1", FOUR_LEFT).play(move) for tenth, move in endings]
    assert [table.next_dealer for table in tables] == [after_anns_win, after_bos_win, after_void]


def test_the_first_to_the_target_wins_with_no_further_bonus():
    table = holding("3d", scores="22 99").play("Ann knock Ks")
    assert (table.match.totals, table.match.winners) == ((100, 99), (ANN,))
