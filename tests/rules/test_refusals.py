"""A refusal tells the player what is wrong, and what to do instead."""

import pytest

from meldhall.rules import parse_move
from meldhall.stream.refusal import Refusal
from tests.rules.table import Table

HANDS = "8h 6h 7h 9c 9d 9s Jd Qd Kd 2c", "5h Ac 2d 3s 4c 6d Ts Js Kc Kh"
MELDED = "draw; meld 6h 7h 8h, 9c 9d 9s; "


@pytest.mark.parametrize(
    ("rules", "moves", "message"),
    [
        ("basic", "discard 2c", "discard is not possible now: a turn starts with a draw or a take"),
        ("basic", "draw; take 2", "take is not possible now: this turn has had its draw or take"),
        ("basic", "take 2", "only the top card of the pile may be taken in Rummy"),
        ("basic", "knock 2c", "knock is not a move of Rummy"),
        ("basic", "draw; discard 5h", "5h is not in the hand"),
        ("basic", "draw; meld 9c 9c 9d", "9c is named more often than it is held"),
        ("basic", "draw; meld 9c 9d 2c", "9c 9d 2c is neither a set nor a run"),
        ("basic", "take; discard 4d", "4d was taken this turn and may not be discarded"),
        ("basic", "draw; layoff 9h on 1", "there is no meld 1: the table has none"),
        ("basic", MELDED + "layoff 2c on 2", "2c does not fit meld 2, 9c 9d 9s"),
        ("basic", MELDED + "layoff 9h", "9h fits melds 1 and 2; say which, as in 'on 1'"),
        ("gin", "draw", "draw is not possible now: the upcard is on offer, to take or pass"),
        ("gin", "take; take", "take is not possible now: this turn has had its draw or take"),
        (
            "gin",
            "pass; pass; take",
            "take is not possible now: both players have passed the upcard, so the first turn starts with a draw",
        ),
        ("gin knock=3", "take; knock 2c", "the deadwood counts 4, and a knock allows 3"),
        ("gin big_gin=1", "take; knock", "the deadwood counts 6, and big gin allows none"),
    ],
)
def test_the_sentence_for_the_last_of_these_moves(rules, moves, message):
    *before, last = moves.split("; ")
    table = Table(rules, *HANDS, up="4d", stock="9h")
    for move in before:
        table.play(f"{table.to_move} {move}")
    with pytest.raises(Refusal) as refused:
        table.match.judge(table.match.to_move, parse_move(last))
    assert refused.value.message == message
