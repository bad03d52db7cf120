"""What has been said of a match that is not, or not yet, played online: who has come, its hands and its reports."""

from typing import Literal

from msgspec import Struct

Way = Literal["confirmed", "entered", "deadline", "forfeit"]


class Outcome(Struct, frozen=True, gc=False):
    """`totals` and `places` are by seat, and `absent` names players."""

    totals: tuple[int, ...]
    places: tuple[int, ...]
    absent: tuple[int, ...]


class Visit(Struct, frozen=True, gc=False):
    """A player's time at the table. Renewing an arrival makes it longer."""

    player: int
    since: int
    until: int


class Reported(Struct, frozen=True, gc=False):
    seq: int
    at: int
    player: int
    outcome: Outcome
    has_record: bool


class Settled(Struct, frozen=True, gc=False):
    """How the match got a result."""

    seq: int
    at: int
    way: Way
    outcome: Outcome
    report: Reported | None = None  # that was confirmed
    confirmer: int | None = None
    author: int | None = None  # who entered it, as an index into the tournament's `authors`
    record: int | None = None  # the seq of the entry that holds its game record


class Scorecard(Struct, frozen=True, gc=False):
    visits: tuple[Visit, ...] = ()  # oldest first
    hands: tuple[tuple[int, ...], ...] = ()  # the points of each, by seat
    reports: tuple[Reported, ...] = ()  # all that were made
    disputers: tuple[int, ...] = ()  # who have disputed a report, and made none of their own since
    settled: tuple[Settled, ...] = ()  # the last one counts
    writers: tuple[int | None, ...] = ()  # for each hand and each stepping away, its player; None for the director

    @property
    def standing(self) -> tuple[Reported, ...]:
        """Each player's latest report."""
        return tuple({report.player: report for report in self.reports}.values())

    @property
    def is_begun(self) -> bool:
        """Whether somebody has said that the match is played with real cards."""
        return bool(self.hands or self.reports)

    @property
    def is_disputed(self) -> bool:
        return bool(self.disputers) or len({report.outcome for report in self.standing}) > 1

    def objectors(self, outcome: Outcome) -> set[int]:
        return {*self.disputers, *(report.player for report in self.standing if report.outcome != outcome)}

    def last_visit(self, player: int) -> Visit | None:
        return next((visit for visit in reversed(self.visits) if visit.player == player), None)

    def is_here(self, player: int, now: int) -> bool:
        visit = self.last_visit(player)
        return visit is not None and now < visit.until
