"""The rows of an xlsx file."""

import io
import warnings
from contextlib import suppress
from typing import Any
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from meldhall.refusal import Refusal
from meldhall.tournament.entrants.header import find_header
from meldhall.tournament.entrants.rows import MOST_COLUMNS, MOST_ROWS, Row, fault, quoted, too_long

LARGEST_UNPACKED = 24 * 1024 * 1024  # bytes
MOST_PARTS = 500
MOST_ELEMENTS = 400_000  # of XML, in all parts: 2,048 entrants with 30 columns need about 250,000
MOST_SHEETS = 20
DEEPEST = 50
_LAST_ROW = 1_048_576  # of any sheet


def workbook_rows(data: bytes) -> list[Row]:
    """Those of the visible sheet that has a header, or of the only one that is not empty."""
    try:
        _require_small(data)
        sheets = _sheets(data)
    except Refusal:
        raise
    except Exception:  # zipfile and openpyxl raise errors of every kind for a damaged file
        raise fault("This is no xlsx file, or a damaged one; save it again as xlsx or as CSV") from None
    lists = [title for title, rows in sheets.items() if find_header(rows)] or list(sheets)
    if len(lists) > 1:
        one, other = map(quoted, lists[:2])
        raise fault(f"The sheets {one} and {other} could both be the list; hide or remove one")
    return sheets[lists[0]] if lists else []


def _sheets(data: bytes) -> dict[str, list[Row]]:
    import openpyxl  # slow to load, and most lists are text

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        found = {sheet.title: _rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    return {title: rows for title, rows in found.items() if rows}


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs write wrong ones
    rows: list[Row] = []
    empty = None
    for number, values in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), 1):
        if number > _LAST_ROW or len(rows) > MOST_ROWS:
            raise too_long()
        if values is empty:  # openpyxl fills a gap with one object, over and over
            continue
        cells = tuple(["" if value is None else str(value) for value in values])
        if "".join(cells).strip():
            rows.append(Row(number, cells))
        else:
            empty = values
    return rows


def _require_small(data: bytes) -> None:
    """Measure every part before openpyxl, which is slow and has no limits of its own, reads any."""
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise _too_large()
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise ValueError("no xlsx file is packed like this, and zipfile unpacks the other kinds without a limit")
        gauge = _Gauge()
        for part in parts:
            with archive.open(part) as file:
                gauge.measure(file.read(part.file_size))


def _too_large() -> Refusal:
    return fault("This workbook is too large or too intricate to read; save just the list, as CSV")


class _Gauge:
    def __init__(self) -> None:
        self._elements = self._sheets = self._depth = 0

    def measure(self, part: bytes) -> None:
        self._depth = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.StartDoctypeDeclHandler = self._refuse  # its entities could multiply the text
        with suppress(expat.ExpatError):  # a picture, or a damaged part that openpyxl will stop at too
            parser.Parse(part, True)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        self._depth += 1
        self._sheets += name.rpartition(":")[2] == "sheet"
        if self._elements > MOST_ELEMENTS or self._depth > DEEPEST or self._sheets > MOST_SHEETS:
            raise _too_large()

    def _close(self, name: str) -> None:
        self._depth -= 1

    def _refuse(self, *declaration: object) -> None:
        raise _too_large()
