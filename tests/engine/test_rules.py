"""The engine's copy of the rules against the referee, move by move, under every option."""

from random import Random

import pytest

from meldhall.bots import strategy, turn_of
from meldhall.engine import hand, melds
from meldhall.engine.translation import NUMBER, WORDS, bits, rules_of, view_of
from meldhall.rules.cards import ACE_LOW, PACK
from meldhall.rules.games import game
from meldhall.rules.gin import Gin, defend
from meldhall.rules.match import start
from meldhall.rules.notation import parse_move
from meldhall.rules.solver import arrange

CODES = {words: code for code, words in WORDS.items()}
CHOICES = {
    "knock": (0, 1, 5, 10, 10),
    "gin_bonus": (0, 25, 500),
    "undercut_bonus": (0, 10, 25),
    "big_gin": (0, 31),
    "oklahoma": (False, True),
    "spades_double": (False, True),
    "max_turns": (1, 9, 300, 300, 300, 300),
}
OF_THE_MATCH = {"target", "max_hands", "next_dealer", "game_bonus", "box_bonus", "shutout"}


def test_every_option_that_changes_a_hand_is_tried():
    assert {option.name for option in Gin.offered()} == {*CHOICES, *OF_THE_MATCH}


def runs_and_sets(laid):
    return [bits(card for meld in laid if (meld[0][0] == meld[1][0]) == is_set for card in meld) for is_set in (0, 1)]


def play_in_step(seed):
    """Returns how the hand ended. Half the packs are nearly in order, since those are rich in melds that overlap."""
    random = Random(seed)
    options = {name: random.choice(values) for name, values in CHOICES.items()}
    rules = game("gin", options | {"spades_double": options["spades_double"] and options["oklahoma"]})
    blur = random.choice((4, 1_000))
    pack = sorted(PACK, key=lambda card: NUMBER[card] % 16 + random.uniform(0, blur))
    match, plays, patience = start(rules, 2).dealt(random.randrange(2), pack), [], random.choice((0, 0.9, 1))
    board = match.board()
    views = [
        hand.dealt(bits(match.shown(seat)), bits(board.pile), rules_of(rules, board.knock_limit)) for seat in (0, 1)
    ]
    while (seat := match.to_move) is not None:
        turn, view = turn_of(match, seat, plays, random), views[seat].copy()
        assert sorted(WORDS[move] for move in hand.legal(view)) == sorted(turn.legal)
        assert view_of(rules, turn.board, plays, seat, turn.cards).tolist() == view.tolist()
        move = strategy("greedy")(turn) if random.random() < 0.9 else random.choice(turn.legal)
        if move.startswith("knock ") and random.random() < patience and "discard " + move[6:] in turn.legal:
            move = "discard " + move[6:]
        for each in 0, 1:
            hand.observe(views[each], CODES[move], each == seat, bits(match.hand.stock[:1]))
        plays.append(match.judge(seat, parse_move(move)))
        match = match.played(plays[-1])
    assert [each[hand.PHASE] for each in views] == [hand.OVER] * 2
    score, last = match.score(), plays[-1]
    assert (score.outcome == "void") == (not move.startswith("knock"))
    if move.startswith("knock"):
        kept, other = bits(match.shown(last.seat)), bits(match.shown(1 - last.seat))
        points = hand.showdown(view, kept, *runs_and_sets(last.melds), other)
        assert points * (1 + board.doubled) == score.points[last.seat] - score.points[1 - last.seat]
        if list(melds.melds_of(kept)) == runs_and_sets(last.melds):  # or they chose differently among equals
            assert hand.knock_score(view, CODES[move], other) == points
    return score.outcome


@pytest.mark.parametrize("hands", [150, pytest.param(20_000, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_it_allows_the_same_moves_and_gives_the_same_score(hands):
    assert {play_in_step(seed) for seed in range(hands)} == {"knock", "undercut", "gin", "big_gin", "void"}


def test_it_finds_the_least_deadwood_with_a_discard_and_with_lay_offs():
    random = Random(0)
    for _ in range(300):
        low = random.randrange(8)
        cards = random.sample([card for card in PACK if low <= NUMBER[card] % 16 < low + 6], 21)
        own, other = tuple(cards[:11]), arrange(tuple(cards[11:]), ACE_LOW, aces_high=False).melds
        counts = [arrange(own[:n] + own[n + 1 :], ACE_LOW, aces_high=False).count for n in range(11)]
        assert melds.worth(melds.deadwood(bits(own[1:]))) == counts[0]
        assert melds.worth(melds.deadwood_after_discard(bits(own))) == min(counts)
        assert melds.worth(melds.defended(bits(own[1:]), *runs_and_sets(other))) == defend(0, own[1:], other).count
