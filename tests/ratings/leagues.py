"""Seeded matches among players of known strength, and how well a way of rating foretells them."""

from itertools import combinations
from math import log
from random import Random
from statistics import fmean

from meldhall.bots import STRATEGIES
from meldhall.ratings.results import Result, Seat
from meldhall.ratings.standing import standings_after
from meldhall.rules.games import game
from tests.bots.arena import play

POINTS_A_LOGIT = 400 / log(10)


def blend(better, worse, share):
    """A bot that makes this share of its moves as the better one would."""
    return lambda turn: STRATEGIES[better if turn.random.random() < share else worse](turn)


# Weakest first.
BLENDS = {
    "careless": blend("greedy", "random", 0.85),
    "hasty": blend("greedy", "random", 0.95),
    "greedy": STRATEGIES["greedy"],
    "able": blend("strong", "greedy", 0.7),
    "strong": STRATEGIES["strong"],
}


def result(players, places, rules="gin", at=0):
    return Result(rules, at, [Seat(player, place, "people") for player, place in zip(players, places, strict=True)])


def played(seed, matches, rules="gin"):
    """Real matches at the game's standard options, each between two of the blends."""
    random = Random(seed)
    for number in range(matches):
        players = random.sample(list(BLENDS), 2)
        match, _, _ = play(game(rules), [BLENDS[each] for each in players], f"{seed} {number}")
        yield result(players, match.places, rules)


def drawn(seed, matches, strengths, seats=(2,), drift=0.0):
    """Results by chance, at Elo's odds between any two. Each match moves its players' strengths by about `drift`."""
    random, strengths = Random(seed), dict(strengths)
    everyone = list(strengths)
    for _ in range(matches):
        players = random.sample(everyone, random.choice(seats))
        shown = [strengths[each] - POINTS_A_LOGIT * log(-log(random.random())) for each in players]
        yield result(players, [1 + sum(other > own for other in shown) for own in shown])
        for each in players:
            strengths[each] += random.gauss(0, drift)


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def outcomes(result):
    """For each two seats: both players, and 1, a half or 0 for the first."""
    for one, other in combinations(result.seats, 2):
        yield one.player, other.player, (one.place < other.place) + (one.place == other.place) / 2


class Coin:
    def rating(self, player):
        return 1500

    def learn(self, result):
        pass


class Elo:
    """K = 32, shared among a player's opponents."""

    def __init__(self):
        self.ratings = {}

    def rating(self, player):
        return self.ratings.get(player, 1500)

    def learn(self, result):
        surprises = [(a, b, won - chance(self.rating(a) - self.rating(b))) for a, b, won in outcomes(result)]
        for one, other, surprise in surprises:
            step = 32 * surprise / (len(result.seats) - 1)
            self.ratings |= {one: self.rating(one) + step, other: self.rating(other) - step}


class Ours:
    def __init__(self):
        self.standings = {}

    def rating(self, player):
        return self.standings[player].skill.rating if player in self.standings else 1500

    def learn(self, result):
        self.standings |= standings_after(result, self.standings)


def log_loss(rater, results):
    """Over the later half. Each match is foretold from the shown ratings before it is learnt."""
    losses = []
    for number, each in enumerate(results):
        if number >= len(results) // 2:
            for one, other, won in outcomes(each):
                foretold = chance(rater.rating(one) - rater.rating(other))
                losses.append(-won * log(foretold) - (1 - won) * log(1 - foretold))
        rater.learn(each)
    return fmean(losses)
