"""Who has left a match, and the order of the seats in it."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from meldhall.rules.plays import Seat

Way = Literal["out", "resigned", "forfeited"]


class Departure(Struct, frozen=True, gc=False):
    """A seat is put `out` by its total, has `resigned`, or has `forfeited` together with others."""

    way: Way
    moment: int  # larger for later leavers, and the same for those who count as leaving together
    hand: int | None  # the hand that was in play


Departures = tuple[Departure | None, ...]  # one for each seat at the table


def departed(before: Departures, seats: Collection[Seat], way: Way, hand: int | None = None) -> Departures:
    latest = max(filter(None, before), key=lambda departure: departure.moment, default=None)
    if latest and hand is not None and latest.hand == hand and latest.way == way == "resigned":
        departure = latest
    else:
        departure = Departure(way, latest.moment + 1 if latest else 1, hand)
    return tuple(departure if seat in seats else earlier for seat, earlier in enumerate(before))


def places_of(totals: Sequence[int], departures: Departures, lowest_wins: bool) -> tuple[int, ...]:
    """Those who stayed, then those put out, then those who gave up. Level seats share a place: 1, 1, 3."""

    def behind(total: int, departure: Departure | None) -> tuple[int, int, int]:
        by_total = total if lowest_wins else -total
        if departure is None:
            return 0, 0, by_total
        return 1 if departure.way == "out" else 2, -departure.moment, 0 if departure.way == "forfeited" else by_total

    keys = list(map(behind, totals, departures))
    return tuple(1 + sum(other < key for other in keys) for key in keys)
