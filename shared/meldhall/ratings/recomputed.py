"""The ratings in memory, for anyone who has the leaves and wants to check a server's."""

from collections import defaultdict
from collections.abc import Iterable

from meldhall.ledger.leaves import Leaf
from meldhall.ratings.boards import filed_under, order_of, weeks_counted
from meldhall.ratings.results import Kind, result_of, without_struck
from meldhall.ratings.standing import Standing, standings_after


class Recomputed:
    """Give it the `struck` leaves first, and then every leaf in order. `standings` is by game, and then by player."""

    def __init__(self, strikes: Iterable[Leaf]) -> None:
        self._counts = without_struck(strikes)
        self.standings: defaultdict[str, dict[str, Standing]] = defaultdict(dict)
        self.matches = 0

    def add(self, leaf: Leaf) -> None:
        if (result := result_of(leaf)) and self._counts(leaf):
            self.standings[result.rules] |= standings_after(result, self.standings[result.rules])
            self.matches += 1

    def board(self, rules: str, kind: Kind, now: int) -> list[tuple[str, Standing]]:
        """All who have a place, the best first."""
        weeks, everyone = weeks_counted(now), self.standings.get(rules, {}).items()
        placed = [(player, each) for player, each in everyone if each.kind == kind and filed_under(each) in weeks]
        return sorted(placed, key=lambda each: order_of(*each))
