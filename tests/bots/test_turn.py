from dataclasses import replace
from random import Random

import pytest

from meldhall.bots import turn_of
from meldhall.bots.memory import Memory
from meldhall.rules.games import game
from meldhall.rules.match import start
from tests.bots.arena import turn_after

DEAL = """rules: 500
    players: Ann Bo Cy
    hand
    Ann: 5h 6h 7h 9c 9d Jd 2c
    Bo: 8h Ac 2d 3s Qs Qh Kh
    Cy: 4c 6d Ts Js Kc 7s 7d
    up: Qd
    stock: 3h 8s 4s
    Ann draw
    """


def test_a_turn_sorts_its_legal_moves():
    turn = turn_after(DEAL)
    assert (turn.moves("meld"), turn.moves("draw"), turn.moves("disc")) == (["meld 5h 6h 7h"], [], [])
    assert (turn.discardable, turn.top) == (list(turn.cards), "Qd")


def test_a_turn_is_the_same_whatever_the_hidden_cards():
    one, other = turn_after(DEAL), turn_after(DEAL.replace("Ac", "As").replace("8s 4s", "4s 8s"))
    assert replace(one, random=other.random) == other


def test_only_the_seat_to_move_has_a_turn():
    match = start(game("gin"), 2)
    with pytest.raises(ValueError, match="seat 1 is not to move"):
        turn_of(match.dealt(1, match.pack), 1, (), Random(0))


def test_memory_follows_a_card_from_the_pile_into_a_hand_and_out_again():
    played = DEAL + "Ann discard Jd\nBo take 2 meld Qd Qs Qh\nBo discard {}\nCy draw\nCy discard 8s"
    kept, shed = Memory(turn_after(played.format("Kh"))), Memory(turn_after(played.format("Jd")))
    assert (kept.next_holds["Jd"], shed.next_holds["Jd"], kept.next_holds["Qd"]) == (1, 0, 0)
    assert [kept.unseen[card] for card in ("Jd", "Qs", "Kh", "5h", "8h", "4s")] == [0, 0, 0, 0, 1, 1]
    assert sum(kept.next_holds.values()) == pytest.approx(5)


def test_a_player_who_discards_a_card_is_thought_less_likely_to_hold_its_neighbours():
    memory = Memory(turn_after(DEAL + "Ann discard Jd\nBo draw\nBo discard Ac\nCy draw\nCy discard 4s"))
    assert memory.next_holds["As"] < memory.next_holds["Js"] < memory.next_holds["7s"]
