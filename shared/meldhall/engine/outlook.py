"""How a hand and its match stand, for an onlooker who sees both hands. It never depends on the order of the stock."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from meldhall.engine import hand
from meldhall.engine.beliefs import believe
from meldhall.engine.compiling import Floats, Ints
from meldhall.engine.equity import Equity
from meldhall.engine.network import FORECAST, ROOM, SCALE, VOID, certain, forecast, run
from meldhall.engine.onlooker import OF_BOTH, of_both
from meldhall.engine.translation import bits, rules_of, view_of
from meldhall.engine.values import POINTS, at_best
from meldhall.engine.weights import weights
from meldhall.rules.cards import PACK
from meldhall.rules.gin import Gin
from meldhall.rules.match import Match
from meldhall.rules.plays import Play

SAMPLE = 100  # deals, over which the usual points of a hand are taken
OKLAHOMA_LIMIT = 7  # about the mean


class Outlook(NamedTuple):
    """For seat 0, between equal players: the points to be expected from this hand, and the chance of the match."""

    points: float
    win: float


def outlook(match: Match, plays: Sequence[Play]) -> Outlook:
    """At any point of a match of gin from which nobody has resigned. `plays` are those of the hand in play."""
    game, seat, board = match.game, match.to_move, match.board()
    assert isinstance(game, Gin)
    if match.stage == "score":
        score = match.score()
        return Outlook(score.points[0] - score.points[1], outlook(match.scored(score), ()).win)
    if match.stage == "over":
        return Outlook(0, (0 in match.winners) / len(match.winners) if match.winners else 0.5)
    equity = equity_of(game, 0 if match.is_closing else game.max_hands - match.hands)
    if seat is None or board is None:
        return Outlook(0, float(equity.between_hands(*match.totals)))
    mover, waiter = (view_of(game, board, plays, each, match.shown(each)) for each in (seat, 1 - seat))
    made, stake = _for_mover(mover, waiter), 2 if board.doubled else 1
    points = float(made[0]) * SCALE * stake
    win = float(made[1:] @ equity.by_band(match.totals[seat], match.totals[1 - seat], stake))
    return Outlook(-points, 1 - win) if seat else Outlook(points, win)


def equity_of(game: Gin, hands_left: int) -> Equity:
    return Equity(game.target, hands_left, usual_wins(game))


def usual_wins(game: Gin) -> tuple[float, ...]:
    """The chance that a given player wins a new hand with points in each band."""
    return _usual_wins(tuple(rules_of(game, OKLAHOMA_LIMIT if game.oklahoma else game.knock)))


@lru_cache(maxsize=256)
def _usual_wins(rules: tuple[int, ...]) -> tuple[float, ...]:
    random, total = Random(0), np.zeros(FORECAST)
    for _ in range(SAMPLE):
        up, *cards = random.sample(PACK, 21)
        total += _seen(*(hand.dealt(bits(held), bits([up]), np.array(rules)) for held in (cards[:10], cards[10:])))
    return tuple(map(float, (total[VOID + 1 :] + total[VOID - 1 : 0 : -1]) / (2 * SAMPLE)))


def _for_mover(mover: Ints, waiter: Ints) -> Floats:
    """In mid-turn, the turn is taken to end as the engine would end it."""
    if mover[hand.PHASE] not in (hand.TO_DISCARD, hand.MUST_KNOCK):
        return _seen(mover, waiter)
    made, points = np.empty(FORECAST, np.float32), 0
    move = at_best(mover, believe(mover, weights().believer), weights().valuers[0], POINTS, made)
    if move >= hand.KNOCK:
        points = hand.knock_score(mover, move, waiter[hand.HELD])
    hand.observe(mover, move, True, 0)
    hand.observe(waiter, move, False, 0)
    if mover[hand.PHASE] == hand.OVER:
        certain(points, made)
        return made
    theirs = _seen(waiter, mover)
    return np.concatenate([-theirs[:1], theirs[:0:-1]])


def _seen(mover: Ints, waiter: Ints) -> Floats:
    given, made = np.empty(OF_BOTH, np.float32), np.empty(FORECAST, np.float32)
    of_both(mover, waiter, given)
    forecast(run(weights().onlooker, given, np.empty(ROOM, np.float32)), made)
    return made
