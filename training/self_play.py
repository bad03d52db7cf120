"""Playing hands, and noting what the networks should have said."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.beliefs import CLUES, believe, clues
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.features import FEATURES, of_situation
from meldhall.engine.melds import deadwood
from meldhall.engine.network import FORECAST, ROOM, Network, certain
from meldhall.engine.values import after_discard, is_sensible
from training.players import CARDS, LEARNER, PLAIN, any_rules, deal, in_character, learnt, make, plain

TRACE = 0.6  # the λ of temporal differences: how much of a target is what really followed
TRIES, BLUNDERS = 0.1, 0.015  # the shares of moves that are any sensible one, and any at all
LONGEST = 80  # moves, after which a hand is void


@compiled
def _explored(view: Ints, moves: Ints, best: int, random: np.random.Generator) -> int:
    luck, other = random.random(), int(moves[int(random.random() * len(moves))])
    if hand.KNOCK <= best < hand.DRAW and luck > 0.7 and view[hand.PHASE] == hand.TO_DISCARD:
        return best % hand.KNOCK if best != hand.BIG_GIN else best  # or it would never learn what waiting brings
    if hand.KNOCK <= other < hand.DRAW:  # a knock's result is known without trying it
        return best
    return other if luck < BLUNDERS or (luck < TRIES and other != hand.TAKE and is_sensible(view, other)) else best


@compiled
def play(
    hands: int, opponents: Ints, believer: Network, network: Network, random: np.random.Generator
) -> tuple[Floats, Floats, Floats, Floats]:
    """Features with their two forecasts, for playing on and for knocking; and clues with what was so."""
    room, most = np.empty(ROOM, np.float32), 60 * hands + 4 * LONGEST
    features, targets = np.zeros((most, FEATURES), np.float32), np.zeros((most, 2 * FORECAST), np.float32)
    given, truths = np.zeros((most, CLUES), np.float32), np.zeros((most, 3), np.float32)
    bests, spare = np.zeros((LONGEST, FORECAST), np.float32), np.empty(FORECAST, np.float32)
    steps, ahead = np.zeros((LONGEST, 3), np.int64), np.zeros((2, FORECAST), np.float32)
    rows = noted = 0
    for _ in range(hands):
        if max(rows, noted) > 60 * hands:
            break
        views, stock = deal(random, any_rules(random))
        kinds, seat, points, made = np.zeros(2, np.int64), 0, 0, 0
        kinds[int(random.random() * 2)] = opponents[int(random.random() * len(opponents))]
        while views[0, hand.PHASE] != hand.OVER and made < LONGEST:
            view, other = views[seat], views[1 - seat, hand.HELD]
            moves, row = hand.legal(view), -1
            if kinds[seat] == PLAIN:
                move = best = plain(view, moves, random)
            else:
                beliefs = believe(view, believer)
                best = learnt(view, moves, beliefs, network, features[rows], bests[made])
                move = in_character(kinds[seat], view, moves, best, random)
            if kinds[seat] == LEARNER:
                move = _explored(view, moves, best, random)
                if moves[0] < hand.DRAW:
                    knock = moves[int(random.random() ** 3 * len(moves))]
                    for each in (knock if hand.KNOCK <= knock < hand.BIG_GIN else -1, move):
                        if 0 <= each < hand.BIG_GIN:
                            of_situation(view, beliefs, features[rows])
                            after_discard(view, beliefs, network, each, features[rows], room, spare)
                            if each >= hand.KNOCK:
                                certain(hand.knock_score(view, each, other), targets[rows, FORECAST:])
                            row, rows = rows if each < hand.KNOCK else -1, rows + 1
                elif move != hand.TAKE and view[hand.PHASE] != hand.AT_WALL:
                    row, rows = rows, rows + 1
                card = CARDS[int(random.random() * 52)]
                if not (view[hand.PILE] ^ view[hand.TOP]) >> card & 1:
                    clues(view, card, given[noted])
                    truths[noted, 0], truths[noted, 2] = other >> card & 1, deadwood(other) >> card & 1
                    truths[noted, 1] = not other >> card & 1 and not deadwood(other | 1 << card) >> card & 1
                    noted += 1
            if hand.KNOCK <= move < hand.DRAW:
                points = hand.knock_score(view, move, other) * (1 - 2 * seat)
            steps[made, 0], steps[made, 1], steps[made, 2] = seat, row, move == best
            seat, made = make(views, stock, seat, move), made + 1
        certain(points, ahead[0])
        certain(-points, ahead[1])
        for step in range(made - 1, -1, -1):
            seat, row, trace = steps[step, 0], steps[step, 1], TRACE**0.5 * steps[step, 2]  # two steps make a turn
            for index in range(FORECAST):
                if row >= 0:
                    targets[row, index] = ahead[seat, index]
                ahead[seat, index] = trace * ahead[seat, index] + (1 - trace) * bests[step, index]
    return features[:rows], targets[:rows], given[:noted], truths[:noted]


@compiled
def duel(hands: int, opponent: int, believer: Network, network: Network, random: np.random.Generator) -> float:
    """The network's points a hand against that kind of player, under the usual rules."""
    given, into, total = np.empty(FEATURES, np.float32), np.empty(FORECAST, np.float32), 0
    for number in range(hands):
        views, stock = deal(random, np.array([40, 10, 25, 25, 0]))
        seat = 0
        while views[0, hand.PHASE] != hand.OVER:
            view, kind = views[seat], LEARNER if seat == number % 2 else opponent
            moves = hand.legal(view)
            if kind == PLAIN:
                move = plain(view, moves, random)
            else:
                move = in_character(
                    kind, view, moves, learnt(view, moves, believe(view, believer), network, given, into), random
                )
            if hand.KNOCK <= move < hand.DRAW:
                total += hand.knock_score(view, move, views[1 - seat, hand.HELD]) * (1 if seat == number % 2 else -1)
            seat = make(views, stock, seat, move)
    return total / hands
