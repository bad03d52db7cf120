"""The luck of some cards on top of the stock, and a bound on how seldom chance gives as much.

Each card of the stock is ranked by what it would be worth to the player. A *tilt* is a stock that favours the better
cards, and the evidence for it is how much likelier it makes the cards that were on top. For an honest player each card
multiplies that by a factor whose mean is exactly 1, whatever went before. So by Ville's inequality it ever reaches k
with a chance of at most 1/k: after few cards or many, and however often it is looked at. So does a mean of such.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from math import exp, fsum, log, sqrt
from operator import add

from msgspec import Struct

from meldhall.rules.cards import Card, Cards

TILTS = (0.05, 0.1, 0.2, 0.4, 0.8)  # about how many standard deviations each adds to a card


class Sums(Struct, frozen=True, gc=False):
    """Over some cards. A card's rank is the share of the stock that is worse, with half of its equals, less a half."""

    count: int = 0
    ranks: float = 0.0
    variance: float = 0.0  # of `ranks`, for an honest player
    evidence: tuple[float, ...] = (0.0,) * len(TILTS)  # its logarithm, for each tilt

    def __add__(self, other: "Sums") -> "Sums":
        evidence = tuple(map(add, self.evidence, other.evidence))
        return Sums(self.count + other.count, self.ranks + other.ranks, self.variance + other.variance, evidence)

    @property
    def mean_rank(self) -> float:
        """From 0 to 1. A half is to be expected."""
        return 0.5 + self.ranks / self.count if self.count else 0.5

    @property
    def deviations(self) -> float:
        return self.ranks / sqrt(self.variance) if self.variance else 0.0


class Luck(Struct, frozen=True, gc=False):
    """A stacked stock shows in all the `draws`. Knowing the top card shows sooner in the `choices` of pile or stock."""

    draws: Sums = Sums()
    choices: Sums = Sums()

    def __add__(self, other: "Luck") -> "Luck":
        return Luck(self.draws + other.draws, self.choices + other.choices)

    def chance(self, among: int = 1) -> float:
        """At most this often would any of so many honest players show as much evidence."""
        evidence = self.draws.evidence + self.choices.evidence
        most = max(evidence)
        mixed = most + log(fsum(exp(each - most) for each in evidence) / len(evidence))
        return exp(min(0.0, log(among) - mixed))


def luck_of_top(values: Mapping[Card, float], stock: Cards) -> Sums:
    """`values` must not depend on the stock's order."""
    worths, size = sorted(values[card] for card in stock), len(stock)

    def rank(worth: float) -> float:
        return (bisect_left(worths, worth) + bisect_right(worths, worth) - size) / (2 * size)

    ranks, top = list(map(rank, worths)), rank(values[stock[0]])
    variance = fsum(each * each for each in ranks) / size
    if not variance:
        return Sums(count=1)
    slopes = [tilt / sqrt(variance) for tilt in TILTS]
    evidence = [slope * top - log(fsum(exp(slope * each) for each in ranks) / size) for slope in slopes]
    return Sums(1, top, variance, tuple(evidence))
