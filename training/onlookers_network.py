"""Learning the onlooker's network, from hands between players of every kind."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.beliefs import believe
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.features import FEATURES
from meldhall.engine.network import FORECAST, ROOM, Network, certain, forecast, run
from meldhall.engine.onlooker import OF_BOTH, of_both
from training.learning import Learner, of_forecasts
from training.players import EAGER, LEARNER, PATIENT, any_rules, deal, in_character, learnt, make
from training.players_network import FIRST_RATE, HANDS_A_ROUND, LAST_RATE
from training.self_play import LONGEST

KINDS = np.array([LEARNER, LEARNER, LEARNER, PATIENT, PATIENT, EAGER])
TRACE = 0.8


def learn_onlooker(rounds: int, believer: Network, valuer: Network, random: np.random.Generator) -> Network:
    learner, kept = Learner((OF_BOTH, 48, 32, FORECAST), of_forecasts, random), []
    for number in range(rounds):
        trace = TRACE if number > 5 else 1.0  # its first forecasts are no guide
        kept.append(_watch(HANDS_A_ROUND, KINDS, trace, believer, valuer, learner.network, random))
        for index in *random.integers(number // 2, number + 1, size=3), -1:
            learner.learn(*kept[index], FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (number / rounds))
    return learner.network


@compiled
def _watch(
    hands: int,
    kinds: Ints,
    trace: float,
    believer: Network,
    valuer: Network,
    onlooker: Network,
    random: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The features at the start of each turn, and what followed for the seat to move."""
    most = 25 * hands + LONGEST
    features, targets = np.zeros((most, OF_BOTH), np.float32), np.zeros((most, FORECAST), np.float32)
    given, spare, room = np.empty(FEATURES, np.float32), np.empty(FORECAST, np.float32), np.empty(ROOM, np.float32)
    rows = 0
    for _ in range(hands):
        views, stock = deal(random, any_rules(random))
        chosen = kinds[int(random.random() * len(kinds))], kinds[int(random.random() * len(kinds))]
        seat, points, start = 0, 0, rows
        while views[0, hand.PHASE] != hand.OVER and rows - start < LONGEST and start + LONGEST < most:
            view = views[seat]
            moves = hand.legal(view)
            if moves[0] >= hand.DRAW:
                of_both(view, views[1 - seat], features[rows])
                rows += 1
            best = learnt(view, moves, believe(view, believer), valuer, given, spare)
            move = in_character(chosen[seat], view, moves, best, random)
            if hand.KNOCK <= move < hand.DRAW:
                points = hand.knock_score(view, move, views[1 - seat, hand.HELD])
            seat = make(views, stock, seat, move)
        for row in range(rows - 1, start - 1, -1):  # the seats take turns, so each row is the mirror of the next
            if row == rows - 1:
                certain(points, targets[row])
                continue
            forecast(run(onlooker, features[row + 1], room), spare)
            for index in range(FORECAST):
                mirror, sign = (FORECAST - index, 1) if index else (0, -1)
                targets[row, index] = sign * (trace * targets[row + 1, mirror] + (1 - trace) * spare[mirror])
    return features[:rows], targets[:rows]
