"""The rows of a CSV file or of pasted text, whatever its encoding and separator."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from meldhall.refusal import Refusal
from meldhall.tournament.entrants.header import SEARCHED, find_header
from meldhall.tournament.entrants.rows import MOST_COLUMNS, MOST_ROWS, Row, fault, too_long

SEPARATORS = "\t;,|"
GUESSED = "cp1252"  # what is left when a file is no Unicode; nearly any bytes can be read as it
_MOST_CHARACTERS = 2_000_000
_MOST_LINES = 50_000  # empty ones included
_LONGEST_LINE = 50_000  # Excel has 16,384 columns
_END = "\ufeff"  # added as a last line, which an open quote swallows; decoded text never holds it
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1] or ["utf-8", GUESSED]
    if len(encodings) > 1 and data.count(0) > len(data) // 8:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).replace("\ufeff", "").rstrip("\x1a")
            if "\0" not in text:
                return text, encoding
    raise fault("This is neither an xlsx file nor text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")


def text_rows(text: str) -> list[Row]:
    text = text.rstrip(SEPARATORS + " \r\n")  # a formatted sheet is saved with a million empty rows
    if len(text) > _MOST_CHARACTERS or max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise too_long()
    if max(map(len, re.split("[\r\n]", text))) > _LONGEST_LINE:
        raise fault(f"A line of the list may have at most {_LONGEST_LINE:,} characters")
    separator = _separator(text)
    rows = list(islice(_split(text, separator), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise too_long()
    if separator != ",":
        return rows
    header = find_header(rows)
    width = len(rows[header.index].cells) if header else 1
    if width == 1 and all(_is_one_name(row) for row in rows[header.index if header else 0 :]):
        return [Row(row.number, (",".join(row.cells).rstrip(", "),)) for row in rows]
    for row in rows[header.index :] if header else ():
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
            if (header := find_header(rows)) and len(rows[header.index].cells) > 1:
                return separator
    likeliest = max(widths, key=widths.__getitem__)
    return likeliest if widths[likeliest] else ","


def _split(text: str, separator: str) -> Iterator[Row]:
    """Spaces before a quoted cell are dropped, but others are kept: one after a comma marks "O'Neil, Sam"."""
    lines = io.StringIO(re.sub(f'{re.escape(separator)} {{1,20}}"', f'{separator}"', text) + "\n" + _END, newline="")
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator), 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise fault("a double quote is opened and never closed", Row(number, ()))
            cells = cells[:MOST_COLUMNS]
            if "".join(cells).strip() and not (number == 1 and cells[0].lower().startswith("sep=")):
                yield Row(number, tuple(cells))
    except csv.Error:
        raise fault("a cell is far too long; a double quote may be left open", Row(number + 1, ())) from None


def _is_one_name(row: Row) -> bool:
    """Whether the row is a name alone, or one typed as "O'Neil, Sam"."""
    rest = [cell for cell in row.cells[1:] if cell.strip()]
    return not rest or (len(rest) == 1 and rest[0][0] == " " and rest[0].strip()[0].isalpha() and "@" not in rest[0])
