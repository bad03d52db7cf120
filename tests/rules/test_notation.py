"""Cards and moves as text."""

import random

import pytest

from meldhall.rules import parse_move, write_move
from meldhall.rules.cards import PACK, in_pack_order, parse_card, parse_cards
from meldhall.stream.refusal import Refusal


def test_pack_order_is_by_suit_from_ace_to_king_with_jokers_last():
    assert (len(set(PACK)), PACK[:2], PACK[12:14], PACK[26], PACK[-1]) == (52, ("Ac", "2c"), ("Kc", "Ad"), "Ah", "Ks")
    assert in_pack_order(parse_cards("X Ks Ad Kc Ad Th")) == parse_cards("Kc Ad Ad Th Ks X")


@pytest.mark.parametrize(
    ("card", "spellings"),
    [
        ("5h", "5h 5H H5 h5 5♥ ♥5 5♡ 5♥\ufe0f ♥\ufe0f5 5♥\ufe0e"),
        ("Ts", "Ts ts 10s 10S S10 ♠10 10♠ st"),
        ("Ad", "ad DA A♦ ♢a"),
        ("Kc", "KC ♣K k♧"),
        ("X", "X x joker JOKER 🃏"),
    ],
)
def test_a_card_is_read_however_it_is_written(card, spellings):
    assert {parse_card(text) for text in spellings.split()} == {card}


def test_cards_may_have_commas_and_blanks_between_them():
    assert parse_cards(" 5h,6h ,\t7h\u00a08h ") == ("5h", "6h", "7h", "8h")


@pytest.mark.parametrize(
    "text",
    [
        *("draw", "take", "pass", "drop", "raise", "fold", "resign", "discard 5h", "discard X", "take 3"),
        *("meld 5h 6h 7h", "meld 5h 6h 7h, 9c 9d 9s", "layoff 8h", "layoff 8h 9h on 2", "layoff 8h on 0"),
        *("take 2 meld 5h 6h 7h, 9c 9d 9s", "take 12 layoff 8h on 1", "take 2 layoff 8h"),
        *("knock", "knock 5h", "knock with 5h 6h 7h", "knock 2c with 5h 6h 7h, 9c 9d 9s"),
        *("declare 5h", "declare X with 5h 6h X, 9c", "bet 0", "bet 10", "bet 10 bonus 1"),
    ],
)
def test_a_move_is_written_as_it_was_read_in_any_case_and_spacing(text):
    assert write_move(parse_move(text)) == text
    assert parse_move(f" {text.upper().replace(' ', '  ').replace(',', ' ,')}\t") == parse_move(text)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("take 1", "take"),
        ("bet 05 bonus 0", "bet 5"),
        ("meld ♥5 6♥ H7,10c 10d 10s", "meld 5h 6h 7h, Tc Td Ts"),
        ("layoff 8h, 9h on 1", "layoff 8h 9h on 1"),
    ],
)
def test_writing_is_always_in_one_form(typed, clean):
    assert write_move(parse_move(typed)) == clean


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            " ",
            "dance",
            "draw 5h",
            "resign now",
            "discard",
            "discard 5h 6h",
            "discard 1h",
            "discard 5",
            "discard hh",
        ),
        *("meld", "meld 5h 6h 7h,", "meld , 5h", "layoff", "layoff on 1", "layoff 8h on", "layoff 8h on one"),
        *("layoff 8h on -1", "layoff 8h on 1 2", "take 0", "take 5h", "take 1 meld 5h 6h 7h", "take meld 5h 6h 7h"),
        *("take 2 discard 5h", "take 2 meld", "knock 5h 6h", "knock 5h with", "declare", "declare with 5h 6h 7h"),
        *("declare 5h 6h", "declare 5h with", "bet", "bet -1", "bet 1.5", "bet ²", "bet ٣", "bet 1 2", "bet 1 bonus"),
        pytest.param("bet " + "9" * 5000, id="a number too long to read"),
        pytest.param("discard \x1b[2J" + "x" * 5000, id="a long word with a terminal code"),
    ],
)
def test_an_unreadable_move_gets_a_short_printable_reason(text):
    with pytest.raises(Refusal) as refused:
        parse_move(text)
    assert refused.value.code == "bad_record"
    assert refused.value.message.isprintable()
    assert len(refused.value.message) < 200


def test_any_jumble_of_words_is_a_move_or_a_refusal():
    chance = random.Random(1)
    words = ["take", "meld", "layoff", "on", "knock", "with", "declare", "bet", "bonus", "0", "1", "2", "5h", "X", ","]
    for _ in range(5000):
        try:
            move = parse_move(" ".join(chance.choices(words, k=chance.randint(1, 6))))
        except Refusal:
            continue
        assert parse_move(write_move(move)) == move
