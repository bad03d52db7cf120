"""What each round gave each player. Points are whole numbers of a small unit, so arithmetic is exact and quick."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from meldhall.tournament.fixture import Fixture

# A result is a multiple of 1/120 at up to six seats. A tie-break takes a mean of up to five, then times a result.
POINT = 120 * 60 * 120
HALF = POINT // 2

How = Literal["played", "forfeit_win", "no_show", "bye", "requested_bye", "missed", "playing"]


class Outing(Struct, frozen=True, gc=False):
    """One player's round. `faced` has the opponents who came, each with the player's result against them."""

    how: How
    points: int = 0
    fixture: Fixture | None = None
    faced: tuple[tuple[int, int], ...] = ()
    spread: int = 0  # their total less the mean of those opponents' totals


MISSED = Outing("missed")


def outings(fixtures: Iterable[Fixture], byes: Iterable[int], granted: Mapping[int, int]) -> dict[int, Outing]:
    """By player, for all but those who missed the round. `granted` has the half points of requested byes."""
    found = {player: Outing("requested_bye", half_points * HALF) for player, half_points in granted.items()}
    found |= dict.fromkeys(byes, Outing("bye", POINT))
    for fixture in fixtures:
        for seat, player in enumerate(fixture.players):
            found[player] = outing_at(fixture, seat)
    return found


def exact(points: int) -> str:
    return str(Fraction(points, POINT))


def decimal(points: int) -> float:
    """For showing only: places are never decided by it."""
    return points / POINT


def outing_at(fixture: Fixture, seat: int) -> Outing:
    players, result = fixture.players, fixture.result
    if result is None:
        return Outing("playing", 0, fixture)
    if players[seat] in result.absent:
        return Outing("no_show", 0, fixture)
    others = [other for other, player in enumerate(players) if other != seat and player not in result.absent]
    if not others:
        return Outing("forfeit_win", POINT, fixture)
    place = result.places[seat]
    faced = tuple(
        (players[other], POINT if place < result.places[other] else HALF if place == result.places[other] else 0)
        for other in others
    )
    points = (sum(won for _, won in faced) + POINT * len(result.absent)) // (len(players) - 1)
    against = sum(result.totals[other] for other in others) * POINT // len(others)
    return Outing("played", points, fixture, faced, result.totals[seat] * POINT - against)
