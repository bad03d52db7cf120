"""A season's table as it is shown, and its sheets for a spreadsheet. `shown` gives what stands for a name."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from meldhall.files.sheets import Cell
from meldhall.season.events import Scoring
from meldhall.season.standings import Standing
from meldhall.season.state import Leg, Season

COLUMNS = 10  # the latest events, which a table shows one by one

Shown = Callable[[str], str]


class Column(Struct, frozen=True, gc=False):
    id: str
    number: int
    name: str


class EventPoints(Struct, frozen=True, gc=False):
    """Unless it `counts`, it is not among the member's best."""

    place: int
    points: float
    counts: bool


class SeasonRow(Struct, frozen=True, gc=False):
    """`came` counts their events. `latest` follows the table's `columns`, with null for one that they missed."""

    place: int
    member: int
    name: str
    points: float
    came: int
    latest: list[EventPoints | None]


class SeasonView(Struct, frozen=True, gc=False):
    """Of its `events`, `counted` have closed and `awaited` have not; any others were dropped. `members` have come."""

    id: str
    name: str
    club: str
    club_name: str
    scoring: Scoring
    opened_at: int
    ended: bool
    events: int
    counted: int
    awaited: int
    columns: list[Column]
    members: int
    rows: list[SeasonRow]


class SeasonTable:
    """What every view of one state of a season has in common, so that a page costs no more in a large club."""

    def __init__(self, season: Season, standings: list[Standing]) -> None:
        self.season = season
        self.standings = standings
        self.by_member = {each.member: each for each in standings}
        self.counted = [leg for leg in season.legs.values() if leg.counted and not leg.dropped]
        self.awaited = season.awaited

    def view(self, club_name: str, offset: int, limit: int, shown: Shown) -> SeasonView:
        season, latest = self.season, self.counted[-COLUMNS:]
        return SeasonView(
            id=season.id,
            name=shown(season.opened.title),
            club=season.opened.club,
            club_name=shown(club_name),
            scoring=season.opened.scoring,
            opened_at=season.opened_at,
            ended=bool(season.closed),
            events=len(season.legs),
            counted=len(self.counted),
            awaited=len(self.awaited),
            columns=[Column(leg.id, leg.number, shown(leg.title)) for leg in latest],
            members=len(self.standings),
            rows=[self._row(each, latest, shown) for each in self.standings[offset : offset + limit]],
        )

    def standings_sheet(self, shown: Shown) -> Iterator[list[Cell]]:
        """An event's points are there whether or not they count; the last column names those that do not."""
        titles = (f"{leg.number}: {shown(leg.title)}" for leg in self.counted)
        yield ["place", "member", "name", "points", "events", *titles, "not counted"]
        for each in self.standings:
            row = self._row(each, self.counted, shown)
            points = (cell.points if cell else None for cell in row.latest)
            yield [
                row.place,
                row.member,
                row.name,
                row.points,
                row.came,
                *points,
                " ".join(map(str, sorted(each.spare))),
            ]

    def results_sheet(self, shown: Shown) -> Iterator[list[Cell]]:
        """A row for each player of each match."""
        yield ["event", "event name", "round", "match", "member", "name", "total", "place", "source"]
        season = self.season
        for leg in self.counted:
            assert leg.counted
            who: dict[int, tuple[int | None, str]] = {each.player: (None, each.name) for each in leg.counted.finishes}
            for entered, finish in leg.members():
                member = season.merged.get(entered, entered)
                who[finish.player] = member, season.names[member]
            for number, match in enumerate(leg.counted.meetings, 1):
                for player, total, place in zip(match.players, match.totals, match.places, strict=True):
                    person = who[player][0], shown(who[player][1])
                    yield [leg.number, shown(leg.title), match.round, number, *person, total, place, match.source]

    def _row(self, each: Standing, legs: Sequence[Leg], shown: Shown) -> SeasonRow:
        name, cells = shown(self.season.names[each.member]), [event_points(each, leg.number) for leg in legs]
        return SeasonRow(each.place, each.member, name, each.hundredths / 100, len(each.awards), cells)


def event_points(standing: Standing, event: int) -> EventPoints | None:
    award = standing.awards.get(event)
    return EventPoints(award.place, award.hundredths / 100, event not in standing.spare) if award else None
