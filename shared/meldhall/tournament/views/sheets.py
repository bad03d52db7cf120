"""Standings, pairings and results as CSV for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.rounds import RoundView

Cell = str | int | float | None
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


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
    """With a BOM, without which Excel misreads UTF-8. Text is quoted, so that a `;` in it starts no new cell."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([head, *([_cell(cell) for cell in row] for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _cell(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else round(cell, 4)
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
