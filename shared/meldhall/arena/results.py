"""Adding up an arena's matches, with intervals that take a set of deals as one observation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import fsum, sqrt

from msgspec import Struct
from msgspec.structs import replace

from meldhall.arena.refereeing import Fault, Finish, Forfeit, Outcome
from meldhall.arena.schedule import Fixture, Plan

Z_95 = 1.96


class Standing(Struct, frozen=True):
    """`share` is of the matches won, and `interval` its 95% one. `mean_total` leaves out matches with a forfeit."""

    bot: str
    matches: int
    wins: float
    share: float
    interval: tuple[float, float]
    mean_total: float | None
    forfeits: int


class Forfeits(Struct, frozen=True):
    """All of one bot's for one fault. `why` and `deals` are of the first."""

    bot: str
    fault: Fault
    why: str
    deals: int
    count: int = 1


class Results(Struct, frozen=True):
    """`bots` has the best first. `groups` has the same for each group of bots that met."""

    rules: str
    options: dict[str, int | bool | str]
    seats: int
    seed: int
    matches: int
    bots: list[Standing]
    groups: list[list[Standing]]
    forfeits: list[Forfeits]


def interval(shares: Sequence[float]) -> tuple[float, float]:
    """For the mean of independent shares from 0 to 1.

    As in Agresti and Coull's, about two whole wins and two whole losses are added first. So a few sets that happen to
    agree never give a narrow interval.
    """
    added = Z_95**2 / 2
    count = len(shares) + 2 * added
    mean = (fsum(shares) + added) / count
    variance = (fsum(share * share for share in shares) + added) / count - mean * mean
    margin = Z_95 * sqrt(variance / (count - 1))
    return max(0.0, mean - margin), min(1.0, mean + margin)


class _Account:
    def __init__(self) -> None:
        self.wins: defaultdict[int, float] = defaultdict(float)  # by set of deals
        self.counts: Counter[str] = Counter()

    def add(self, deals: int, seat: int, seats: int, outcome: Outcome) -> None:
        if isinstance(outcome, Finish):
            winners = outcome.winners
            self.counts.update(matches=1, finished=1, total=outcome.totals[seat])
        else:
            winners = tuple(other for other in range(seats) if other != outcome.seat)
            self.counts.update(matches=1, forfeits=int(seat == outcome.seat))
        self.wins[deals] += 1 / len(winners) if seat in winners else 0

    def standing(self, bot: str) -> Standing:
        matches, finished, wins = self.counts["matches"], self.counts["finished"], fsum(self.wins.values())
        low, high = interval([won * len(self.wins) / matches for won in self.wins.values()])
        total = round(self.counts["total"] / finished, 2) if finished else None
        ends = round(low, 4), round(high, 4)
        return Standing(bot, matches, round(wins, 2), round(wins / matches, 4), ends, total, self.counts["forfeits"])


class Scoreboard:
    """Give it the outcomes in the order of the plan's fixtures, and the results depend on nothing else."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._names = plan.names
        self._overall: defaultdict[int, _Account] = defaultdict(_Account)
        self._groups: dict[frozenset[int], defaultdict[int, _Account]] = {}
        self._forfeits: dict[tuple[int, Fault], Forfeits] = {}

    def add(self, fixture: Fixture, outcome: Outcome) -> Forfeits | None:
        """Returns a forfeit that is the bot's first for that fault."""
        for accounts in self._overall, self._groups.setdefault(frozenset(fixture.bots), defaultdict(_Account)):
            for seat, bot in enumerate(fixture.bots):
                accounts[bot].add(fixture.deals, seat, self._plan.seats, outcome)
        if not isinstance(outcome, Forfeit):
            return None
        key = fixture.bots[outcome.seat], outcome.fault
        if earlier := self._forfeits.get(key):
            self._forfeits[key] = replace(earlier, count=earlier.count + 1)
            return None
        self._forfeits[key] = Forfeits(self._names[key[0]], outcome.fault, outcome.why, fixture.deals + 1)
        return self._forfeits[key]

    def results(self) -> Results:
        plan, forfeits = self._plan, list(self._forfeits.values())
        overall, *groups = map(self._standings, (self._overall, *self._groups.values()))
        return Results(plan.rules, plan.options, plan.seats, plan.seed, plan.matches, overall, groups, forfeits)

    def _standings(self, accounts: dict[int, _Account]) -> list[Standing]:
        return sorted((accounts[bot].standing(self._names[bot]) for bot in sorted(accounts)), key=lambda s: -s.share)
