"""Who is on a leaderboard at a given time, and in what order.

A player is filed under the week of the oldest of the matches that the board wants. A read takes the best of each week
that still counts, so it never meets those who have stopped playing, however many they are.
"""

from meldhall.ratings.model import DECIMALS
from meldhall.ratings.standing import RECENT_MATCHES, Standing

WEEK = 7 * 86_400_000  # ms
EARLIER_WEEKS = 8  # count, beside the present one
_FIRST_MONDAY = 4 * 86_400_000
_ABOVE_ALL = 5 * 10**9


def week_of(at: int) -> int:
    return (at - _FIRST_MONDAY) // WEEK


def weeks_counted(now: int) -> range:
    """With the next, since the process that ended a match may be a moment ahead of the one that reads."""
    return range(week_of(now) - EARLIER_WEEKS, week_of(now) + 2)


def filed_under(standing: Standing) -> int | None:
    return week_of(standing.recent[0]) if len(standing.recent) == RECENT_MATCHES else None


def recent_matches(standing: Standing, now: int) -> int:
    """How many it has of those that a leaderboard wants."""
    return sum(week_of(at) in weeks_counted(now) for at in standing.recent)


def order_of(player: str, standing: Standing) -> str:
    """Sorts the highest score first, and equal ones by id."""
    return f"{_ABOVE_ALL - round(standing.score.mu * 10**DECIMALS):010}/{player}"
