"""Outs and undercuts, held to the referee. The chance of winning needs Numba, so `tests/engine` has it."""

from collections import Counter
from itertools import chain

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from meldhall.bots import strategy
from meldhall.rules.cards import JOKER, PACK, less, parse_cards
from meldhall.rules.gin import knocking_discards
from meldhall.rules.melding import cards_of
from meldhall.rules.moves import Knock
from meldhall.table.commentary import Outs, Undercut, commentary
from meldhall.table.outs import gin_outs, likely_discard
from tests.table.felt import Felt
from tests.table.positions import positions


def gin_position(mover, other, pile, stock=None, **hand):
    table = Felt("gin").dealt().table
    held, pile = (parse_cards(mover), parse_cards(other)), parse_cards(pile)
    rest = less(PACK, chain(*held, pile))
    hand = {"to_move": 0, "phase": "play" if len(held[0]) == 11 else "draw", "discards": 5} | hand
    hand = replace(table.match.hand, held=held, pile=pile + rest[stock or 52 :], stock=rest[:stock], **hand)
    return replace(table, match=replace(table.match, hand=hand))


WAITING = "5h 6h 7h Qc Qd Qs 9c 9d 2s Ks", "8h Ac Ad Ah 3c 4c Jd Td 6s 7s"


def test_outs_are_told_by_where_they_lie():
    own, other = commentary(gin_position(*WAITING, "9h 5c 4h"), False).outs
    assert own == Outs(("Qh", "9s"), ("8h",), ("4h",), ("9h",), knock=("9h", "9s"))
    assert (other.held, other.pile, other.dead) == (("9d", "Qd"), (), ("5c",))


def test_a_top_card_is_dead_to_whoever_cannot_take_it_and_so_is_the_stock_at_the_wall():
    assert commentary(gin_position(*WAITING, "4h", to_move=1), False).outs[0].dead == ("4h",)
    assert commentary(gin_position(*WAITING, "4h", to_move=1, phase="offer", dealer=0), False).outs[0].pile == ("4h",)
    wall = gin_position(*WAITING, "4h", phase="wall")
    hand = wall.match.hand
    hand = replace(hand, stock=("9s", "9h"), pile=(*less(hand.stock, ["9s", "9h"]), "4h"))
    outs = commentary(replace(wall, match=replace(wall.match, hand=hand)), False).outs[0]
    assert (outs.stock, outs.pile, outs.dead) == ((), (), ("4h", "9h", "Qh", "9s"))


def test_an_undercut_allows_for_lay_offs():
    knocker = "5h 6h 7h Qc Qd Qs 9c 9d 9s 4s Ks"
    said = commentary(gin_position(knocker, "8h Ac Ad Ah 3c 4c 5c Qh 2s As", "Kd"), False)
    assert said.undercuts == (Undercut(seat=0, count=4, against=2, points=27),)
    assert commentary(gin_position(knocker, "8d Ac Ad Ah 3c 4c 5c Qh 2s As", "Kd"), False).undercuts == ()


def test_in_gin_the_outs_that_end_a_hand_and_the_undercuts_are_those_that_the_referee_finds():
    def never_knocking(turn):
        move = strategy("greedy")(turn)
        discards = [f"discard {card}" for card in move.split()[1:2] if card in turn.discardable]
        return (discards or [move])[0]

    seen = Counter()
    for table in chain(*(positions("gin", seed, never_knocking) for seed in range(2))):
        match, hand, seat = table.match, table.match.hand, table.match.to_move
        if len(hand.cards) == 10:
            outs, count = gin_outs(hand.cards, 10), match.arrangement(seat).count
            gin, knock = (
                {card for card in less(PACK, hand.cards) if set(knocking_discards((*hand.cards, card), limit)) - {card}}
                for limit in (0, 10)
            )
            assert (set(outs.gin), set(outs.knock)) == (gin, knock - gin if count > 10 else set())
            seen.update(gin=len(gin), knock=len(outs.knock))
        elif (knock := Knock(likely_discard(hand.cards, hand.barred))) in match.legal(seat):
            score = match.played(match.judge(seat, knock)).score()
            warned = [each.points for each in commentary(table, False).undercuts if each.seat == seat]
            assert warned == [score.points[1 - seat]] * (score.outcome == "undercut")
            seen[score.outcome == "undercut"] += 1
    assert all(seen[kind] for kind in ("gin", "knock", True, False)), seen


@pytest.mark.parametrize(("rules", "seats", "options"), [("basic", 2, {}), ("500", 5, {"jokers": 2})])
def test_where_melds_go_on_the_table_an_out_is_a_card_that_the_referee_would_let_be_laid(rules, seats, options):
    for table in list(positions(rules, 1, seats=seats, **options))[::7]:
        game, hand, seat = table.match.game, table.match.hand, table.match.to_move

        def can_be_laid(card, game=game, hand=hand, seat=seat):
            held = tuple((*cards, card) if each == seat else cards for each, cards in enumerate(hand.held))
            return any(card in cards_of(move) for move in game.legal_layings(replace(hand, held=held)))

        outs = commentary(table, False).outs[seat]
        others = chain(*hand.held[:seat], *hand.held[seat + 1 :])
        for told, cards in (outs.stock, hand.stock), (outs.held, others), (outs.pile + outs.dead, hand.pile):
            assert sorted(told) == sorted(filter(can_be_laid, cards))
        assert rules == "basic" or not outs.dead
        assert options or JOKER not in outs.stock


@pytest.mark.parametrize("rules", ["indian", "vegas"])
def test_nothing_is_said_of_the_other_games(rules):
    assert commentary(Felt(rules).dealt().table, False) is UNSET
