"""What a hand of a game can score. A score that was kept by hand is checked against this."""

from collections.abc import Sequence

from msgspec import Struct


class ScoreLimits(Struct, frozen=True, gc=False):
    """Bounds that no hand can pass, though none may reach them either."""

    least: int  # for one seat in one hand
    most: int
    one_scorer: bool = False  # all seats but one score nothing
    one_blank: bool = False  # some seat scores nothing
    zero_sum: bool = False

    def fault(self, points: Sequence[int], hands: int) -> str | None:
        """Why the seats cannot have scored these points in that many hands or fewer."""
        span = "one hand" if hands == 1 else f"{hands:,} hands"
        if min(points) < 0 == self.least:
            return "nobody scores less than 0"
        if min(points) < self.least * hands:
            return f"nobody loses {-min(points):,} in {span}"
        if max(points) > self.most * hands:
            return f"nobody scores {max(points):,} in {span}"
        if self.one_scorer and len([each for each in points if each]) > hands:
            return "only one player scores in a hand"
        if self.one_blank and hands == 1 and all(points):
            return "the winner of a hand scores 0"
        balance: int = sum(points)
        if self.zero_sum and balance:
            return f"the losers pay the winner, so the scores add up to 0 and not to {balance:,}"
        return None
