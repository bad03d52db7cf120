"""Phrases that the sentences about a tournament share."""

from collections.abc import Iterable

from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Tournament

MOST_LISTED = 5


def listed(items: Iterable[str], last: str = " and ") -> str:
    """As "Ann, Bo and Cy"; of many, the first few and how many more."""
    named = list(items)
    if len(named) > MOST_LISTED:
        named[MOST_LISTED - 1 :] = [f"{len(named) - MOST_LISTED + 1:,} others"]
    return last.join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def names(tournament: Tournament, players: Iterable[int]) -> str:
    return listed(map(tournament.name, players))


def table_name(fixture: Fixture) -> str:
    return f"table {fixture.number} of round {fixture.round}"


def figure(points: float) -> str:
    return f"{round(points, 2):g}"
