"""A rating over time, thinned so that it stays small."""

from typing import NamedTuple

MOST_POINTS = 100


class Point(NamedTuple):
    """The rating after the player's match of this number."""

    games: int
    at: int
    rating: int


def extended(points: list[Point], latest: Point) -> list[Point]:
    """The first match, the latest, and between them every one, or every second, fourth and so on."""
    step = _step(latest.games)
    if step > _step(latest.games - 1):
        return [*(point for point in points if (point.games - 1) % step == 0), latest]
    return [*(points[:-1] if (latest.games - 2) % step else points), latest]


def _step(games: int) -> int:
    return 1 << (max(games - 2, 0) // (MOST_POINTS - 1)).bit_length()
