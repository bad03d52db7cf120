"""The players that the networks learn from and against, and their deals."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.melds import PLACES, VALUE, deadwood, deadwood_after_discard, worth
from meldhall.engine.network import FORECAST, Network
from meldhall.engine.values import POINTS, after_card, at_best, without_card

# `PLAIN` takes what melds, discards what leaves least, and knocks at once. The others discard as the network says:
# `EAGER` knocks at once, and `PATIENT` waits for gin in mid-hand.
LEARNER, PLAIN, EAGER, PATIENT = range(4)
CARDS = np.array([card for card in range(PLACES) if VALUE[card]])


@compiled
def any_rules(random: np.random.Generator) -> Ints:
    """Mostly the usual ones."""
    rules = np.array([300, 10, 25, 25, 0])
    if random.random() < 0.15:
        rules[1] = int(random.random() * 11)
    if random.random() < 0.15:
        most = 101 if random.random() < 0.3 else 41
        rules[2], rules[3] = int(random.random() * most), int(random.random() * most)
    if random.random() < 0.06:
        rules[4] = rules[2] + int(random.random() * 35)
    return rules


@compiled
def deal(random: np.random.Generator, rules: Ints) -> tuple[Ints, Ints]:
    """Both views, of which the first is to move, and the stock as bits from the bottom up."""
    pack = 1 << CARDS
    for index in range(51, 0, -1):
        other = int(random.random() * (index + 1))
        pack[index], pack[other] = pack[other], pack[index]
    views = np.empty((2, hand.FIELDS), np.int64)
    for seat in range(2):
        view = hand.dealt(pack[32 + 10 * seat : 42 + 10 * seat].sum(), pack[31], rules)
        for field in range(hand.FIELDS):
            views[seat, field] = view[field]
    return views, pack[:31]


@compiled
def make(views: Ints, stock: Ints, seat: int, move: int) -> int:
    """Returns the seat that is to move."""
    drawn = stock[views[seat, hand.STOCK] - 1]
    for each in range(2):
        hand.observe(views[each], move, each == seat, drawn)
    return seat if move in (hand.DRAW, hand.TAKE) else 1 - seat


@compiled
def least_deadwood(view: Ints, moves: Ints, knocks: bool, random: np.random.Generator) -> int:
    """Of the knocks or of the discards, at random among equals; or -1."""
    best, least = -1, 1e9
    for move in moves:
        if (move >= hand.KNOCK) == knocks:
            points = -1 if move == hand.BIG_GIN else worth(deadwood(view[hand.HELD] ^ 1 << move % hand.KNOCK))
            jittered = points + random.random() / 2
            if jittered < least:
                best, least = move, jittered
    return best


@compiled
def plain(view: Ints, moves: Ints, random: np.random.Generator) -> int:
    if moves[0] < hand.DRAW:
        return least_deadwood(view, moves, moves[0] >= hand.KNOCK, random)
    melds = not deadwood(view[hand.HELD] | view[hand.TOP]) & view[hand.TOP]
    return int(moves[-1] if melds or view[hand.PHASE] == hand.AT_WALL else moves[0])


@compiled
def learnt(view: Ints, moves: Ints, beliefs: Floats, network: Network, given: Floats, into: Floats) -> int:
    """The network's choice, with its forecast. It does not look ahead at a draw, and passes over a hopeless take."""
    if moves[0] < hand.DRAW:
        return at_best(view, beliefs, network, POINTS, into)
    without_card(view, beliefs, network, given, into)
    held, top = view[hand.HELD], view[hand.TOP]
    is_hopeless = (
        worth(deadwood_after_discard(held | top)) >= worth(deadwood(held)) and view[hand.PHASE] == hand.TO_DRAW
    )
    if len(moves) > 1 and not (is_hopeless and deadwood(held | top) & top):
        taken = np.empty(FORECAST, np.float32)
        after_card(view, beliefs, network, POINTS, top, taken)
        if taken[0] > into[0]:
            for index in range(FORECAST):
                into[index] = taken[index]
            return hand.TAKE
    return int(moves[0])


@compiled
def in_character(kind: int, view: Ints, moves: Ints, move: int, random: np.random.Generator) -> int:
    """What a player of this kind does where the network would make that move."""
    if kind == LEARNER or not hand.KNOCK <= moves[0] < hand.DRAW:
        return move
    waits = kind == PATIENT and 6 < view[hand.STOCK] < 28 and deadwood_after_discard(view[hand.HELD])
    if waits and view[hand.PHASE] == hand.TO_DISCARD:
        return move % hand.KNOCK
    return least_deadwood(view, moves, moves[0] >= hand.KNOCK, random)
