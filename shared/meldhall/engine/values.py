"""The forecast after each legal move, from a view alone."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.beliefs import IN_STOCK, unseen
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.features import FEATURES, of_hand, of_situation
from meldhall.engine.melds import count, deadwood, deadwood_after_discard, first
from meldhall.engine.network import FORECAST, ROOM, SCALE, Network, certain, forecast, run

LAST_RESORT = 1e4  # taken from the value of a move that is not sensible
POINTS = np.eye(FORECAST, dtype=np.float32)[0]  # weights by which only the expected points count


@compiled
def is_sensible(view: Ints, move: int) -> bool:
    """Whether it keeps the melds more or less whole. The network has seen too little of other moves to choose one."""
    if move >= hand.BIG_GIN:
        return True
    held = view[hand.HELD]
    loose, least = deadwood(held ^ 1 << move % hand.KNOCK), deadwood_after_discard(held)
    if not least and not loose and not view[hand.BIG_GIN_BONUS]:
        return move >= hand.KNOCK  # gin cannot be bettered
    return count(loose) <= count(least) + 1


@compiled
def after_discard(
    view: Ints, beliefs: Floats, network: Network, move: int, given: Floats, room: Floats, into: Floats
) -> None:
    """For a discard or a knock. `given` has the situation already, and is left with the move's features."""
    held = view[hand.HELD]
    discard = 1 << move % hand.KNOCK
    if move == hand.BIG_GIN:  # valued as gin, which it is at least, with the other bonus
        left = held
        while deadwood(held ^ (left & -left)):
            left &= left - 1
        discard = left & -left
    of_hand(view, beliefs, held ^ discard, discard, given)
    forecast(run(network, given, room)[FORECAST if move >= hand.KNOCK else 0 :], into)
    if move == hand.BIG_GIN:
        into[0] += (view[hand.BIG_GIN_BONUS] - view[hand.GIN_BONUS]) / SCALE
    elif move < hand.KNOCK and view[hand.TURNS_LEFT] == 1:
        certain(0, into)


@compiled
def utility(made: Floats, weights: Floats) -> float:
    total = 0.0
    for index in range(FORECAST):
        total += made[index] * weights[index]
    return total


@compiled
def at_best(view: Ints, beliefs: Floats, network: Network, weights: Floats, into: Floats) -> int:
    """The best way to end a turn, and its forecast. `weights` says what each part of a forecast is worth."""
    given, room, made = np.empty(FEATURES, np.float32), np.empty(ROOM, np.float32), np.empty(FORECAST, np.float32)
    of_situation(view, beliefs, given)
    best, most = -1, -1e9
    for move in hand.legal(view):
        sensible = is_sensible(view, move)
        if sensible or most < -LAST_RESORT / 2:
            after_discard(view, beliefs, network, move, given, room, made)
            value = utility(made, weights) - LAST_RESORT * (not sensible)
            if value > most:
                best, most = move, value
                for index in range(FORECAST):
                    into[index] = made[index]
    return best


@compiled
def after_card(view: Ints, beliefs: Floats, network: Network, weights: Floats, card: int, into: Floats) -> None:
    """The forecast once the seat has this card, as a bit: by a take if it is the top of the pile, else by a draw."""
    view = view.copy()
    hand.observe(view, hand.TAKE if card == view[hand.TOP] else hand.DRAW, True, card)
    at_best(view, beliefs, network, weights, into)


@compiled
def without_card(view: Ints, beliefs: Floats, network: Network, given: Floats, into: Floats) -> None:
    """The network's own forecast for a draw or a pass, with no look ahead. `given` is left with the features."""
    of_situation(view, beliefs, given)
    of_hand(view, beliefs, view[hand.HELD], 0, given)
    forecast(run(network, given, np.empty(ROOM, np.float32)), into)
    if view[hand.PHASE] == hand.AT_WALL:
        certain(0, into)


@compiled
def forecasts(view: Ints, beliefs: Floats, network: Network, weights: Floats) -> Floats:
    """In the order of `hand.legal`. A draw's is the mean over the cards that it may bring, each played at best."""
    moves = hand.legal(view)
    found, made = np.zeros((len(moves), FORECAST), np.float32), np.empty(FORECAST, np.float32)
    given, room = np.empty(FEATURES, np.float32), np.empty(ROOM, np.float32)
    of_situation(view, beliefs, given)
    for row, move in enumerate(moves):
        if move == hand.TAKE:
            after_card(view, beliefs, network, weights, view[hand.TOP], found[row])
        elif move == hand.PASS:
            without_card(view, beliefs, network, given, found[row])
        elif move == hand.DRAW:
            total, left = 1e-9, unseen(view)
            while left:
                card, left = first(left), left & left - 1
                after_card(view, beliefs, network, weights, 1 << card, made)
                total += beliefs[IN_STOCK, card]
                for index in range(FORECAST):
                    found[row, index] += beliefs[IN_STOCK, card] * made[index]
            for index in range(FORECAST):
                found[row, index] /= total
        else:
            after_discard(view, beliefs, network, move, given, room, found[row])
    return found
