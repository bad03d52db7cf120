"""Phrases that the sentences about a tournament share."""

from collections.abc import Collection, Iterable, Sequence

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


def scoreline(tournament: Tournament, fixture: Fixture, points: Sequence[int], absent: Collection[int] = ()) -> str:
    """As "Ann 104, Bo 61"."""
    figures = zip(fixture.players, points, strict=True)
    return ", ".join(f"{tournament.name(p)} " + ("absent" if p in absent else f"{own:,}") for p, own in figures)


def span(ms: int) -> str:
    """As "2 days and 3 hours", to the minute."""
    hours, minutes = divmod(round(ms / 60_000), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return listed(f"{count:,} {unit}{'s' * (count > 1)}" for count, unit in parts if count) or "less than a minute"


def figure(points: float) -> str:
    return f"{round(points, 2):g}"
