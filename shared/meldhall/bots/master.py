"""The gin engine's opinion of a turn, and the house bot that plays by it. Importing this loads Numba."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from meldhall.bots.turn import Turn
from meldhall.engine import hand
from meldhall.engine.beliefs import believe
from meldhall.engine.compiling import Floats, Ints
from meldhall.engine.equity import MIDDLES, Equity
from meldhall.engine.network import FORECAST, SCALE
from meldhall.engine.outlook import usual_wins
from meldhall.engine.translation import WORDS, bits, view_of
from meldhall.engine.values import POINTS, after_card, forecasts, is_sensible
from meldhall.engine.weights import weights
from meldhall.rules.cards import Card
from meldhall.rules.gin import Gin

LEAST_ERROR = 0.5  # points. The networks learnt from one teacher, whose faults their spread does not show
SPREADS = 2  # standard deviations between the networks, that an error covers
LEAST_SLOPE = 1e-4  # of a match, that a point is taken to be worth when the match is all but decided


class MoveValue(NamedTuple):
    """`points` is the hand's expected result for the seat: its points less the opponent's.

    `worth` is the same with the state of the match allowed for, and is what moves are chosen by. `error` is how far out
    the difference between this move and the best may be.
    """

    move: str
    points: float
    worth: float
    error: float


def play(turn: Turn) -> str:
    return turn.legal[0] if len(turn.legal) == 1 else value_moves(turn)[0].move


def value_moves(turn: Turn, hands_left: int | None = None) -> list[MoveValue]:
    """Every legal move, the best first. `hands_left` counts those that may follow this one; a turn does not say."""
    view, stake = _view(turn), 2 if turn.board.doubled else 1
    worths, beliefs = _worths_now(turn, hands_left), believe(view, weights().believer)
    found = np.array([forecasts(view, beliefs, network, worths) for network in weights().valuers]) * SCALE * stake
    moves, points, worth = hand.legal(view), found[:, :, 0], found.mean(axis=0) @ worths
    order = sorted(range(len(moves)), key=lambda row: (not is_sensible(view, int(moves[row])), -worth[row]))
    errors = np.hypot(LEAST_ERROR * stake, SPREADS * (points - points[:, order[:1]]).std(axis=0, ddof=1))
    return [MoveValue(WORDS[moves[n]], float(points[:, n].mean()), float(worth[n]), float(errors[n])) for n in order]


def grade(values: Sequence[MoveValue], move: str) -> tuple[float, bool]:
    """The expected points that a move loses to the best, and whether that is a mistake.

    It is one only if it is worse by more than the error both for the hand and for the match.
    """
    best, made = values[0], next(each for each in values if each.move == move)
    loss = max(0.0, best.points - made.points)
    return loss, min(loss, best.worth - made.worth) > made.error


def value_draws(turn: Turn, cards: Iterable[Card]) -> dict[Card, float]:
    """The seat's expected points if its draw brings each of these cards, and it then does its best."""
    view, made, found = _view(turn), np.empty(FORECAST, np.float32), dict.fromkeys(cards, 0.0)
    beliefs, valuers = believe(view, weights().believer), weights().valuers
    for card in found:
        for network in valuers:
            after_card(view, beliefs, network, POINTS, bits([card]), made)
            found[card] += float(made[0]) * SCALE * (2 if turn.board.doubled else 1) / len(valuers)
    return found


def _view(turn: Turn) -> Ints:
    assert isinstance(turn.game, Gin)
    return view_of(turn.game, turn.board, turn.plays, turn.seat, turn.cards)


def _worths_now(turn: Turn, hands_left: int | None) -> Floats:
    game, own, other = turn.game, turn.totals[turn.seat], turn.totals[1 - turn.seat]
    assert isinstance(game, Gin)
    hands_left = game.max_hands - 1 if hands_left is None else hands_left
    return _worths(game.target, hands_left, usual_wins(game), own, other, 2 if turn.board.doubled else 1)


@lru_cache(maxsize=4_096)
def _worths(target: int, hands_left: int, wins: tuple[float, ...], own: int, other: int, stake: int) -> Floats:
    """What each part of a forecast is worth. The expected points are its surest part, so they count as they are, and
    the bands' chances count only for how the chance of the match departs from a straight line."""
    chances = Equity(target, hands_left, wins).by_band(own, other, stake)
    gains, points = chances - chances[len(wins)], np.concatenate([-MIDDLES[::-1], [0], MIDDLES])
    usual = np.array([*wins[::-1], 0, *wins])
    slope = (usual * points * gains).sum() / (usual * points * points).sum()
    return np.array([1, *((gains / slope - points) / SCALE)], np.float32) if slope > LEAST_SLOPE else POINTS
