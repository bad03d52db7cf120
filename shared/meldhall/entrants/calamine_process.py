"""A program that reads an xls or ods file on standard input, and prints its sheets as JSON.

Calamine sets aside memory for every cell between a sheet's corners, and ends its process if there is not enough.
So it runs apart from the server. Its arguments are the most rows and columns to print.
"""

import io
import json
import sys
from contextlib import suppress

MOST_MEMORY = 512 * 2**20  # bytes; only Linux holds a process to it
MOST_CELLS = 4_000_000  # between the corners of a sheet
TOO_LARGE, LOCKED = 3, 4  # exit codes


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def main(most_rows: int, most_columns: int) -> int:
    import python_calamine as calamine

    data = sys.stdin.buffer.read()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except calamine.PasswordError:
        return LOCKED
    sheets = []
    for about in book.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.height * sheet.width > MOST_CELLS:
            return TOO_LARGE
        top, left = sheet.start or (0, 0)
        rows: list[tuple[int, list[str]]] = []
        for number, values in enumerate(sheet.to_python(), top + 1):
            cells = [*[""] * min(left, most_columns), *map(_text, values[:most_columns])][:most_columns]
            if "".join(cells).strip() and len(rows) <= most_rows:
                rows.append((number, cells))
        sheets.append((about.name, about.visible == calamine.SheetVisibleEnum.Visible, rows))
    printed = json.dumps(sheets)
    if len(printed) > MOST_MEMORY // 16:
        return TOO_LARGE
    sys.stdout.write(printed)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except MemoryError:
        sys.exit(TOO_LARGE)
