"""Writing CSV that a spreadsheet opens as it is meant, and in which users' text stays text."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence

Cell = str | int | float | None
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def sheet(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a BOM, without which Excel misreads UTF-8."""
    return BOM_UTF8 + b"".join(map(line, rows))


def line(row: Sequence[Cell]) -> bytes:
    """Text is quoted, so that a `;` in it starts no new cell."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, row))
    return text.getvalue().encode()


def _cell(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else round(cell, 4)
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
