"""The rows of a CSV file or of pasted text, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from meldhall.entrants.choices import Choices, RowNumbers
from meldhall.entrants.header import SEARCHED, worded_header
from meldhall.entrants.rows import MOST_COLUMNS, MOST_ROWS, ListRow, fault, quoted, too_long
from meldhall.stream.refusal import Refusal

SEPARATORS = "\t;,|"
NAMED = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_MOST_CHARACTERS = 2_000_000
_MOST_LINES = 50_000  # empty ones included
_LONGEST_LINE = 50_000  # Excel has 16,384 columns
_END = "\ufeff"  # added as a last line, which an open quote swallows; decoded text never holds it


def text_rows(text: str, choices: Choices) -> tuple[list[ListRow], str]:
    """The rows, and the name of their separator."""
    text = text.rstrip(SEPARATORS + " \r\n")  # a formatted sheet is saved with a million empty rows
    if len(text) > _MOST_CHARACTERS or max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise too_long()
    if max(map(len, re.split("[\r\n]", text))) > _LONGEST_LINE:
        raise fault(f"A line of the list may have at most {_LONGEST_LINE:,} characters")
    separator = NAMED.get(choices.separator, choices.separator) if choices.separator else _separator(text)
    if separator not in NAMED.values():
        raise fault(f"{quoted(separator)} is none of the separators: {', '.join(NAMED)}")
    rows = list(islice(_split(text, separator), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise too_long()
    return _with_commas(rows, choices) if separator == "," else rows, next(k for k in NAMED if NAMED[k] == separator)


def _with_commas(rows: list[ListRow], choices: Choices) -> list[ListRow]:
    """A comma may be part of a name, and not the end of a cell."""
    chosen = next((row for row in rows if row.number == choices.header_row), None)
    header = worded_header(rows) if choices.header_row is None else chosen
    width, skipped = len(header.cells) if header else 1, RowNumbers(choices.skip_rows)
    listed = [row for row in rows[rows.index(header) if header else 0 :] if row.number not in skipped]
    if width == 1 and not choices.separator and all(map(_is_one_name, listed)):
        return [ListRow(row.number, (",".join(row.cells).rstrip(", "),)) for row in rows]
    for row in listed if header else ():
        if any(cell.strip() for cell in row.cells[width:]):
            raise fault("there are more cells than the header has; put a cell that holds a comma in double quotes", row)
    return rows


def _separator(text: str) -> str:
    """The one that Excel's first line names, or that gives a header of several columns, or else the likeliest."""
    if named := re.match(r'"?sep=([\t;,|])"?\s', text, re.IGNORECASE):
        return named[1]
    widths = dict.fromkeys(SEPARATORS, 0)
    for separator in SEPARATORS:
        with suppress(Refusal):  # it is raised again if this separator is chosen
            rows = list(islice(_split(text, separator), SEARCHED))
            widths[separator] = sum(len(row.cells) > 1 for row in rows)
            if (header := worded_header(rows)) and len(header.cells) > 1:
                return separator
    likeliest = max(widths, key=widths.__getitem__)
    return likeliest if widths[likeliest] else ","


def _split(text: str, separator: str) -> Iterator[ListRow]:
    """Spaces before a quoted cell are dropped, but others are kept: one after a comma marks "O'Neil, Sam"."""
    lines = io.StringIO(re.sub(f'{re.escape(separator)} {{1,20}}"', f'{separator}"', text) + "\n" + _END, newline="")
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator), 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise fault(f"Row {number}: a double quote is opened and never closed")
            cells = cells[:MOST_COLUMNS]
            if "".join(cells).strip() and not (number == 1 and cells[0].lower().startswith("sep=")):
                yield ListRow(number, tuple(cells))
    except csv.Error:
        raise fault(f"Row {number + 1}: a cell is far too long; a double quote may be left open") from None


def _is_one_name(row: ListRow) -> bool:
    """Whether the row is a name alone, or one typed as "O'Neil, Sam"."""
    rest = [cell for cell in row.cells[1:] if cell.strip()]
    return not rest or (len(rest) == 1 and rest[0][0] == " " and rest[0].strip()[0].isalpha() and "@" not in rest[0])
