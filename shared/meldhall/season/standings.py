"""A season's table. Points are whole hundredths, rounded once for each event, so the table adds up as it is shown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from meldhall.season.events import FinalStanding, Finish, Scoring
from meldhall.season.state import Leg, Season

Awards = Mapping[int, "Award"]  # by member


class Award(Struct, frozen=True, gc=False):
    """What the event of that number gave a member."""

    event: int
    place: int
    hundredths: int


class Standing(Struct, frozen=True, gc=False):
    """`awards` are by the event's number. Those in `spare` are not among the member's best, and do not count."""

    place: int
    member: int
    hundredths: int
    awards: Mapping[int, Award]
    spare: frozenset[int]


def standings(season: Season) -> list[Standing]:
    return added_up(season, awards_by_event(season))


def awards_by_event(season: Season) -> Iterator[Awards]:
    """Lazy, so that a caller can rest between events."""
    return (_awards(season, leg) for leg in season.legs.values() if leg.counted and not leg.dropped)


def added_up(season: Season, by_event: Iterable[Awards]) -> list[Standing]:
    """Best first. Members with equal points share a place, and are in the order of their numbers."""
    awards: dict[int, dict[int, Award]] = defaultdict(dict)
    for event in by_event:
        for member, award in event.items():
            awards[member][award.event] = award
    best, rows = season.opened.scoring.best, []
    for member, own in awards.items():
        ranked = sorted(own.values(), key=lambda award: -award.hundredths)
        spare = frozenset(award.event for award in ranked[best:]) if best else frozenset()
        rows.append((sum(award.hundredths for award in ranked[:best]), member, spare))
    table: list[Standing] = []
    for total, member, spare in sorted(rows, key=lambda row: (-row[0], row[1])):
        place = table[-1].place if table and table[-1].hundredths == total else len(table) + 1
        table.append(Standing(place, member, total, awards[member], spare))
    return table


def final_standings(season: Season) -> tuple[FinalStanding, ...]:
    return tuple(FinalStanding(each.member, each.place, each.hundredths) for each in standings(season))


def _awards(season: Season, leg: Leg) -> Awards:
    """Should two who came to one event be merged, the better finish counts."""
    assert leg.counted
    sharing, field = Counter(finish.place for finish in leg.counted.finishes), len(leg.counted.finishes)
    found: dict[int, Award] = {}
    for member, finish in leg.members():
        points = _points(season.opened.scoring, finish, sharing[finish.place], field)
        found.setdefault(season.merged.get(member, member), Award(leg.number, finish.place, points))
    return found


def _points(scoring: Scoring, finish: Finish, sharing: int, field: int) -> int:
    """Those who share a place share the points of the places that they take up."""
    if finish.disqualified:
        return 0
    if scoring.by == "match":
        won, divisor = _ratio(finish.wins)
        points = won * scoring.win
    elif scoring.places:
        points, divisor = sum(scoring.places[finish.place - 1 : finish.place - 1 + sharing]), sharing
    else:
        points, divisor = 2 * (field - finish.place + 1) - (sharing - 1), 2
    return 100 * scoring.coming + (200 * points + divisor) // (2 * divisor)


@lru_cache(maxsize=1_024)
def _ratio(wins: str) -> tuple[int, int]:
    return Fraction(wins).as_integer_ratio()
