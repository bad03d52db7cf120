"""The arithmetic of one match, by `openskill`. The manual fixes every number here, so that anyone can repeat it."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

START = 1500
FIRST_SIGMA = 125.0
BETA = 110.0  # a lead of 400 points is then odds of about ten to one, as with Elo
TAU = 3.0
DECIMALS = 3  # machines may differ in the last bit of `exp`, and rounding keeps that from growing


class Skill(Struct, frozen=True, gc=False, array_like=True):
    mu: float = float(START)
    sigma: float = FIRST_SIGMA

    @property
    def rating(self) -> int:
        return round(self.mu)

    @property
    def deviation(self) -> int:
        return round(self.sigma)


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Each seat's skill after a match, not yet rounded."""
    model = _model()
    after = model.rate([[model.rating(skill.mu, skill.sigma)] for skill in skills], ranks=list(places))
    return [Skill(each.mu, each.sigma) for [each] in after]


def rounded_mean(skills: Sequence[Skill]) -> Skill:
    mu, sigma = sum(skill.mu for skill in skills), sum(skill.sigma for skill in skills)
    return Skill(round(mu / len(skills), DECIMALS), round(sigma / len(skills), DECIMALS))


def _gamma(*_: object) -> float:
    """The library's own is far below 1, which keeps sigma high for long, and ratings then follow the luck."""
    return 1.0


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # not at the top, since most commands rate nothing

    return BradleyTerryFull(mu=START, sigma=FIRST_SIGMA, beta=BETA, tau=TAU, gamma=_gamma)
