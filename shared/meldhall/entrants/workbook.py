"""The sheets of an xlsx, xls or ods file."""

import io
import re
import subprocess
import sys
import warnings
from contextlib import suppress
from typing import Any
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from msgspec import Struct, json

from meldhall.entrants import calamine_process
from meldhall.entrants.rows import MOST_COLUMNS, MOST_ROWS, ListRow, fault, too_long
from meldhall.stream.refusal import Refusal

LARGEST_UNPACKED = 24 * 1024 * 1024  # bytes
MOST_PARTS = 500
MOST_ELEMENTS = 400_000  # of XML, in all parts: 2,048 entrants with 30 columns need about 250,000
MOST_SHEETS = 20
MOST_SECONDS = 15  # for an xls or ods file
DEEPEST = 50
_LAST_ROW = 1_048_576  # of any sheet


class Sheet(Struct, frozen=True):
    title: str
    is_visible: bool
    rows: list[ListRow]


def sheets_of(data: bytes, kind: str) -> list[Sheet]:
    """Those that are not empty."""
    try:
        if kind != "xls":
            _require_small(data)
        return [sheet for sheet in (_by_openpyxl(data) if kind == "xlsx" else _by_calamine(data)) if sheet.rows]
    except Refusal:
        raise
    except Exception:  # zipfile and openpyxl raise errors of every kind for a damaged file
        raise fault(f"This is no {kind} file, or a damaged one; save it again as xlsx or as CSV") from None


def _by_calamine(data: bytes) -> list[Sheet]:
    command = [sys.executable, "-P", calamine_process.__file__, str(MOST_ROWS), str(MOST_COLUMNS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise _too_large() from None
    except OSError as error:
        raise fault(f"The reader of xls and ods files did not start ({error.strerror}); use xlsx or CSV") from None
    if done.returncode == calamine_process.LOCKED:
        raise fault("This is a file with a password; save a copy without one")
    if done.returncode == calamine_process.TOO_LARGE or re.search(rb"memory allocation|exceeds maximum", done.stderr):
        raise _too_large()
    done.check_returncode()
    found = json.decode(done.stdout, type=list[tuple[str, bool, list[tuple[int, tuple[str, ...]]]]])
    if len(found) > MOST_SHEETS:
        raise _too_large()
    return [Sheet(title, is_visible, [ListRow(*row) for row in rows]) for title, is_visible, rows in found]


def _by_openpyxl(data: bytes) -> list[Sheet]:
    import openpyxl  # slow to load, and most lists are text

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        return [Sheet(sheet.title, sheet.sheet_state == "visible", _rows(sheet)) for sheet in book.worksheets]


def _rows(sheet: Any) -> list[ListRow]:
    sheet.reset_dimensions()  # some programs write wrong ones
    rows: list[ListRow] = []
    empty = None
    for number, values in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), 1):
        if number > _LAST_ROW:
            raise too_long()
        if len(rows) > MOST_ROWS:  # it is refused only if it is the sheet to be read
            break
        if values is empty:  # openpyxl fills a gap with one object, over and over
            continue
        cells = tuple(["" if value is None else str(value) for value in values])
        if "".join(cells).strip():
            rows.append(ListRow(number, cells))
        else:
            empty = values
    return rows


def _require_small(data: bytes) -> None:
    """Measure every part before a library, which has no limits of its own, reads any."""
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise _too_large()
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise ValueError("no workbook is packed like this, and zipfile unpacks the other kinds without a limit")
        gauge = _Gauge()
        for part in parts:
            with archive.open(part) as file:
                gauge.measure(file.read(part.file_size))


def _too_large() -> Refusal:
    return fault("This workbook is too large or too intricate to read; save just the list, as CSV")


class _Gauge:
    def __init__(self) -> None:
        self._elements = self._sheets = self._depth = 0
        self._row = self._column = self._width = 0  # how far an ods sheet reaches

    def measure(self, part: bytes) -> None:
        self._depth = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.StartDoctypeDeclHandler = self._refuse  # its entities could multiply the text
        with suppress(expat.ExpatError):  # a picture, or a damaged part that the library will stop at too
            parser.Parse(part, True)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        self._depth += 1
        self._sheets += name.rpartition(":")[2] == "sheet"
        if self._elements > MOST_ELEMENTS or self._depth > DEEPEST or self._sheets > MOST_SHEETS:
            raise _too_large()
        if name.startswith("table:"):
            self._reach(name, attributes)

    def _reach(self, name: str, attributes: dict[str, str]) -> None:
        """One element of an ods file may stand for a million rows or cells, which is harmless only for empty ones."""
        if name == "table:table":
            self._row = self._width = 0
        elif name == "table:table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif name.endswith("table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._width = max(self._width, self._column)
                if self._row * self._width > calamine_process.MOST_CELLS:
                    raise _too_large()

    def _close(self, name: str) -> None:
        self._depth -= 1

    def _refuse(self, *declaration: object) -> None:
        raise _too_large()
