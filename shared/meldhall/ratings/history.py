"""A rating over time, thinned so that it stays small: every match, or every second, fourth and so on from the first."""

from msgspec import Struct

from meldhall.ratings.standing import Standing

MOST_POINTS = 100


class Point(Struct, frozen=True, gc=False, array_like=True):
    """The rating after the player's match of this number."""

    games: int
    at: int
    rating: int


def is_kept(standing: Standing) -> bool:
    """Whether its latest match is one of the history's. Most of a regular's are not, which spares the store."""
    games = standing.tally.games
    return (games - 1) % _step(games) == 0


def up_to(kept: list[Point], standing: Standing) -> list[Point]:
    """The points that are still wanted, and then the latest."""
    games = standing.tally.games
    step = _step(games)
    earlier = (point for point in kept if point.games < games and (point.games - 1) % step == 0)
    return [*earlier, Point(games, standing.at, standing.skill.rating)]


def _step(games: int) -> int:
    return 1 << (max(games - 2, 0) // (MOST_POINTS - 1)).bit_length()
