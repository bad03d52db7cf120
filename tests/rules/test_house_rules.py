"""Jokers, card values, hand sizes, gin's bonuses and long sets."""

import random
from itertools import combinations

import pytest
from msgspec.structs import replace

from meldhall.record import check, write_record
from meldhall.rules import game, parse_move, start, write_move
from meldhall.rules.cards import PACK, less
from meldhall.rules.jokers import named, readings
from meldhall.rules.moves import LayOff, Meld, Take
from meldhall.stream.refusal import Refusal
from tests.rules import reference
from tests.rules.table import Table, groups
from tests.rules.test_solver import crowded

BO = "8h 7h 9h 9s 4h 2s Kc"


def jokers(cards, rules="500", others=BO, options="", **lines):
    """Ann has drawn the Qs."""
    rules = f"{rules} jokers=2 hand_size=7 {options}"
    return Table(rules, cards, others, **{"up": "3s", "stock": "Qs Qc Qd", **lines}).play("Ann draw")


@pytest.mark.parametrize(
    ("meld", "answer"),
    [
        ("5h X 6h X=4h", "ambiguous_joker"),
        ("5h 6h X", "ambiguous_joker"),
        ("X=7♥ 6h 5h", "5h 6h X"),
        ("joker = 4h 5h 6h", "X 5h 6h"),
        ("5h 6h X=8h X", "5h 6h X X"),
        ("Ah 2h X", "Ah 2h X"),
        ("2h X X 5h", "2h X X 5h"),
        ("X 9d 9c", "9c 9d X"),
        ("9c 9d X=9s X", "9c 9d X X"),
        ("9c 9d X=9c", "not_a_meld"),
        ("5h 6h X=8h", "not_a_meld"),
        ("5h 6h X=7d", "not_a_meld"),
        ("5h 6h X, 9c 9d Ah", "not_a_meld"),
        ("5h X X", "not_a_meld"),
        ("5h X=6h X=7h", "not_a_meld"),
        ("5h 6h X X X", "card_not_held"),
        ("5h 6h X=", "bad_record"),
        ("5h 6h X=X", "bad_record"),
        ("5h 6h 2h=7h", "bad_record"),
    ],
)
def test_a_meld_with_jokers(meld, answer):
    table = Table("500 jokers=2 hand_size=8", "Ah 2h 5h 6h 9c 9d X X", BO + " Kd", up="3s", stock="Qs").play("Ann draw")
    refusal = table.refusal(f"Ann meld {meld}")
    assert (refusal or " ".join(table.play(f"Ann meld {meld}").board.melds[0])) == answer


def test_an_ambiguous_joker_is_refused_with_its_readings():
    report = check("\n".join([*jokers("5h 6h X 9c 9d 2c Kd").lines, "Ann meld 5h 6h X"]))
    assert report.message == "say what the joker in 5h 6h X stands for: it could make X=4h 5h 6h or 5h 6h X=7h"


def test_cards_have_a_reading_exactly_when_the_reference_finds_a_meld():
    chance = random.Random(1)
    for _ in range(300):
        cards, high = (
            crowded(chance, chance.randint(1, 4), packs=2) + ("X",) * chance.randint(1, 3),
            chance.random() < 0.5,
        )
        found = readings(cards, high)
        assert bool(found) == reference.is_joker_meld(cards, high), cards
        for reading in found:
            lying = tuple(card[0] if "=" in card else card for card in reading)
            assert reference.lies_as_a_meld(lying, high)
            assert (named(lying), readings(reading, high)) == (reading, [reading])


LAID = "Ann meld 5h 6h X=7h, 9c 9d X; Ann discard Qs; Bo draw"


@pytest.mark.parametrize(
    ("options", "move", "refusal"),
    [
        ("", "layoff 8h", None),
        ("", "layoff 7h on 1", "does_not_fit"),
        ("", "layoff 9h on 2", None),
        ("", "layoff 9h 9s on 2", "does_not_fit"),
        ("", "swap 7h on 1", "no_swap"),
        ("swap_jokers=true", "swap 7h on 1", None),
        ("swap_jokers=true", "swap 7h", None),
        ("swap_jokers=true", "swap 9s on 2", None),
        ("swap_jokers=true", "swap 8h on 1", "no_swap"),
        ("swap_jokers=true", "swap 7h on 2", "no_swap"),
        ("swap_jokers=true", "swap 7h on 3", "no_such_meld"),
        ("swap_jokers=true", "swap 7d on 1", "card_not_held"),
        ("swap_jokers=true", "swap 7h 9s", "bad_record"),
    ],
)
def test_a_play_on_a_meld_with_a_joker(options, move, refusal):
    assert jokers("5h 6h X 9c 9d X Kd", options=options).play(LAID).refusal(f"Bo {move}") == refusal


def test_a_joker_is_laid_off_plainly_only_where_it_has_one_reading():
    table = jokers("Ah 2h 3h 5d 6d 7d X", "basic").play("Ann meld Ah 2h 3h, 5d 6d 7d")
    assert [table.refusal(f"Ann layoff X{on}") for on in ("", " on 2")] == ["ambiguous_meld", "ambiguous_joker"]
    assert table.legal[:3] == ["layoff X=4h on 1", "layoff X=4d on 2", "layoff X=8d on 2"]
    assert "Ann layoff X=4h on 1\n" in write_record(table.play("Ann layoff X on 1").report.record)


def test_in_500_a_swapped_card_scores_as_a_lay_off_and_the_jokers_first_player_keeps_its_15():
    table = jokers("5h 6h X 9c 9d X Kd", options="swap_jokers=true max_turns=2").play(LAID)
    table.play("Bo swap 7h on 1; Bo swap 9s on 2")
    assert table.board.melds == groups("5h 6h 7h, 9c 9d 9s")
    table.play("Bo layoff X=8h 9h on 1; Bo discard Qc")
    assert [spot.played for spot in table.board.spots] == [26 + 33, 7 + 9 + 15 + 9]
    assert table.result == ("stock_out", None, [59 - 10, 40 - (8 + 4 + 2 + 10 + 15)])


def test_a_swap_comes_after_the_draw_and_rules_out_going_rummy_later():
    table = jokers("5h 6h X Ac 9d 2d Kd", "basic", "7h 2c 3c 4c Js Jd Jh", "swap_jokers=true", stock="Qs Qc Qd Jc")
    assert table.play("Ann meld 5h 6h X=7h; Ann discard Qs").refusal("Bo swap 7h on 1") == "wrong_phase"
    table.play("Bo draw; Bo swap 7h on 1; Bo discard Qc; Ann draw; Ann discard Qd")
    assert table.play("Bo draw; Bo meld 2c 3c 4c X=5c, Jc Jd Jh Js").result == ("out", "Bo", [0, 22])


def test_a_joker_won_by_a_swap_may_be_discarded_though_its_twin_was_just_taken():
    rules = "basic jokers=2 hand_size=5 swap_jokers=true"
    table = Table(rules, "5h 6h X 2c 9d", "7h Jc Jd Jh Js", up="3s", stock="X")
    table.play("Ann draw; Ann meld 5h 6h X=7h; Ann discard X; Bo take; Bo meld Jc Jd Jh Js; Bo swap 7h on 1")
    assert table.least_move == "discard X"


@pytest.mark.parametrize(
    ("values", "meld", "played"),
    [("pips", "Ah X 3h", 19), ("pips", "X=Ah 2h 3h", 20), ("pips", "Ah X Qh", 40), ("fives", "Ah X 3h", 25),
     ("fives", "Ah X Qh", 40), ("fives", "Ah Ad X", 45)],
)  # fmt: skip
def test_what_a_meld_scores(values, meld, played):
    table = jokers("Ah 2h 3h Qh Ad X Kd", options=f"values={values}").play(f"Ann meld {meld}")
    assert table.board.spots[0].played == played


def test_in_rummy_with_fives_a_held_ace_and_a_held_joker_count_15():
    table = jokers("2h 3h 4h 5h 9c 9d 9h", "basic", "As X 2s 9s Ts Kc 7d", "values=fives")
    assert table.play("Ann meld 2h 3h 4h 5h, 9c 9d 9h; Ann discard Qs").result == ("rummy", "Ann", [2 * 65, 0])


def test_a_time_out_throws_a_loose_joker_last():
    assert (
        Table("500 jokers=1 hand_size=5", "X 2c 6d Th 3s", "Ac Ad Ah As 2d", up="Ks").play("Ann take").least_move
        == "discard Th"
    )


def test_where_a_last_discard_is_required_a_take_may_not_empty_the_hand():
    dealt = Table("500 hand_size=5 last_discard=required", "2c 3c 4c 5c 9d", "9h 2d 5d 7s Js", up="Ts", stock="9s 6c")
    dealt.play("Ann draw; Ann meld 2c 3c 4c 5c; Ann discard 9s; Bo draw; Bo discard 9h")
    assert dealt.refusal("Ann take 2 meld 9d 9h 9s") == "must_keep_discard"
    assert dealt.legal == ["draw", "take"]


@pytest.mark.parametrize("positions", [25, pytest.param(3_000, marks=pytest.mark.soak)])
def test_a_depth_is_listed_exactly_when_some_take_from_it_is_legal(positions):
    chance = random.Random(2)
    for _ in range(positions):
        rules = game("500", {"jokers": 2, "last_discard": chance.choice(("optional", "required"))})
        suit, rank = chance.choice("cdhs"), chance.choice("2789Q")
        meld = chance.choice(
            [(rank + "c", rank + "d", "X"), ("7" + suit, "X", "9" + suit), ("X", "2" + suit, "3" + suit)]
        )
        near = [card for card in PACK * 2 if card[1] == suit or card[0] == rank or chance.random() < 0.1]
        cards = chance.sample([*less(near, [card for card in meld if card != "X"]), *"XXX" * 4], 6)
        size = chance.randint(1, 3)
        match = start(rules, 5)
        match = match.dealt(4, match.pack)
        held = (tuple(cards[:size]), *match.hand.held[1:])
        if cards.count("X") <= 3:
            match = replace(match, hand=replace(match.hand, held=held, pile=tuple(cards[size:]), melds=(meld,)))
            listed = [move for move in match.legal(0) if isinstance(move, Take) and move.play]
            assert all(is_legal(match, move) for move in listed)
            assert {move.depth for move in listed} == set(depths_by_trial(match)), (cards, size, meld)


def is_legal(match, move):
    try:
        return bool(match.judge(0, parse_move(write_move(move))))
    except Refusal as refusal:
        return refusal.code == "ambiguous_joker"


def depths_by_trial(match):
    for depth in range(2, len(match.hand.pile) + 1):
        cards = match.hand.cards + match.hand.pile[-depth:]
        for some in [some for size in range(1, len(cards) + 1) for some in combinations(cards, size)]:
            if is_legal(match, Take(depth, Meld((some,)))) or is_legal(match, Take(depth, LayOff(some, 1))):
                keeps_one = len(some) < len(cards) or match.game.last_discard == "optional"
                yield from [depth] * keeps_one


@pytest.mark.parametrize(
    ("table", "options", "sequel"),
    [
        ("9c 9d 9h 9s", {}, "void"),
        ("9c 9d 9h X", {}, "void"),
        ("9c 9d 9h X", {"swap_jokers": True}, "void"),
        ("9c 9d 9h 9s, Ac 2c X, 4c 4d 4h 4s", {"jokers": 1}, "void"),
        ("9c 9d 9h 9s, Ac 2c X, 4c 4d 4h 4s", {"jokers": 1, "swap_jokers": True}, None),
        ("9c 9d 9h 9s, Ac 2c X, 4c 4d 4h 4s", {}, None),
    ],
)
def test_a_hand_of_rummy_is_not_dead_while_a_joker_could_be_laid_off(table, options, sequel):
    match = start(game("basic", {"jokers": 2} | options), 2)
    hand = replace(match.dealt(1, match.pack).hand, held=(("Kc",), ("Kd",)), melds=groups(table))
    assert match.game.sequel(hand) == sequel


@pytest.mark.parametrize(
    ("rules", "options", "most"),
    [
        ("basic", {"hand_size": 13}, 3),
        ("basic", {"hand_size": 7}, 5),
        ("basic", {"hand_size": 7, "jokers": 1}, 6),
        ("500", {"hand_size": 10}, 8),
        ("500", {"hand_size": 11}, 3),  # five could, with two packs, but one might leave
    ],
)
def test_a_hand_size_must_leave_a_stock_however_many_stay(rules, options, most):
    made = game(rules, options)
    match = start(made, most)
    assert {len(cards) for cards in match.dealt(0, match.pack).exposed().hands} == {options["hand_size"]}
    for seats in range(most + 1, made.max_players + 1):
        with pytest.raises(Refusal, match="a stock of under 10 cards") as refused:
            start(made, seats)
        assert refused.value.code == "bad_option"


def test_jokers_come_last_in_pack_order():
    assert game("500", {"jokers": 2}).pack(5) == (*PACK, *PACK, *"XXXX")


KNOCKER, DEFENDER = "3c 4c 5c 8d 8h 8s Js Qs 2d Kh", "6c 7c 9h Th Jh 4d 4h 4s Ah 9d"
BONUSES = "gin game_bonus=100 box_bonus=25 shutout=true"


def knocked(rules, **head):
    """Ann scores 8."""
    return Table(rules, KNOCKER, DEFENDER, up="Ks", **head).play("Ann take; Ann knock Kh")


@pytest.mark.parametrize(
    ("rules", "scores", "totals"),
    [
        (BONUSES, "95 0", (2 * 103 + 125, 0)),
        (BONUSES, "95 1", (103 + 125, 1)),
        (BONUSES, "91 0", (99, 0)),
        (BONUSES + " max_hands=1", "91 0", (99, 0)),
        (BONUSES + " max_hands=1", "92 5", (225, 5)),
        ("gin shutout=true", "95 0", (206, 0)),
    ],
)
def test_gins_bonuses_come_once_the_target_is_reached(rules, scores, totals):
    table = knocked(rules, scores=scores)
    assert (table.report.totals, table.result[2]) == (totals, [8, 0])


def test_a_resignation_earns_no_bonus():
    assert knocked(BONUSES).play("Bo resign").report.totals == (8, 0)


def test_boxes_cannot_change_the_places():
    table = knocked("gin box_bonus=500", scores="0 95")
    table.deal(KNOCKER, DEFENDER, up="Ks").play("Ann take; Ann knock Kh")
    table.deal(DEFENDER, KNOCKER, up="Ks").play("Ann pass; Bo take; Bo knock Kh")
    assert (table.report.totals, table.match.places, table.winners) == ((1016, 603), (2, 1), ["Bo"])


@pytest.mark.parametrize(
    ("options", "points"), [("oklahoma=true spades_double=true", 16), ("oklahoma=true", 8), ("spades_double=true", 8)]
)
def test_in_oklahoma_a_spade_upcard_may_double_the_hand(options, points):
    table = knocked(f"gin {options}")
    assert (table.result[2], table.board.doubled) == ([points, 0], points == 16)


def test_a_spade_doubles_the_bonus_too_and_another_suit_nothing():
    for up, other, points in (("Ks", "Js Qs", 2 * (25 + 23)), ("Kc", "Jc Qc", 25 + 23)):
        table = Table("gin oklahoma=true spades_double=true", f"2c 3c 4c 5c 8d 8h 8s {other} Kh", DEFENDER, up=up)
        assert table.play("Ann take; Ann knock Kh").result == ("gin", "Ann", [points, 0])


@pytest.mark.parametrize(
    ("option", "long_set", "valid"),
    [("true", "7c 7d 7h 8s X", True), ("false", "7c 7d 7h 8s X", False), ("true", "7c 7d 7h 7h X", False)],
)
def test_a_long_set_needs_the_option_and_no_suit_twice(option, long_set, valid):
    others = "Ac 4d 6h 9c Js Qd 2s 5h 7d 9h Tc Kh 3h"
    table = Table(
        f"indian long_sets={option}", f"3c 4c 5c 6c Th Jh Qh Kh {long_set}", others, up="9s", wild="8d", stock="2c"
    )
    assert table.play(f"Ann draw; Ann declare 2c with 3c 4c 5c 6c, Th Jh Qh Kh, {long_set}").last_play.valid == valid
