"""Standings, pairings and results as CSV for a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence

from meldhall.files.sheets import Cell, sheet
from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.rounds import RoundView


def standings_csv(table: Crosstable) -> bytes:
    rounds = (f"round {number}" for number in range(1, len(table.rounds) + 1))
    head = ["place", "player", "name", "rating", "attendance", "score", "penalty", *table.tiebreaks, *rounds]
    rows = (
        [
            *(row.place, row.player, row.name, row.rating, row.attendance, row.score, row.penalty),
            *(tally.total for tally in row.tiebreaks),
            *(None if outing.how in ("playing", "missed") else outing.points for outing in row.rounds),
        ]
        for row in table.rows
    )
    return _csv(head, rows)


def pairings_csv(rounds: Iterable[RoundView]) -> bytes:
    """A row for each player in each round."""
    head = ["round", "table", "seat", "player", "name", "opponents"]
    return _csv(head, (row[: len(head)] for round_ in rounds for row in _seats(round_)))


def results_csv(rounds: Iterable[RoundView]) -> bytes:
    head = ["round", "table", "seat", "player", "name", "opponents", "total", "place", "points", "note", "table id"]
    return _csv(head, (row for round_ in rounds if round_.status != "offered" for row in _seats(round_)))


def _seats(round_: RoundView) -> Iterator[list[Cell]]:
    for table in round_.tables:
        for seat, side in enumerate(table.seats):
            others = " / ".join(other.name for other in table.seats if other is not side)
            notes = {"in play": not table.finished, "absent": side.absent, "corrected": table.corrected}
            notes |= {"reported": table.source == "reported", "game record": table.source == "record"}
            note = ", ".join(text for text, holds in notes.items() if holds)
            who: list[Cell] = [round_.round, table.number, seat, side.player, side.name, others]
            yield [*who, side.total, side.place, side.points, note, table.table if table.online else None]
    for bye in round_.byes:
        note = "requested bye" if bye.requested else "bye"
        yield [round_.round, None, None, bye.player, bye.name, f"({note})", None, None, bye.points, note, None]


def _csv(head: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return sheet([head, *rows])
