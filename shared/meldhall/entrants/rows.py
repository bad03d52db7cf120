"""A list as rows of text, and how a fault in it is told."""

from collections.abc import Sequence

from msgspec import Struct

from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import MOST_ENTRANTS

MOST_ROWS = 2 * MOST_ENTRANTS  # that are not empty
MOST_COLUMNS = 100  # any further ones are ignored


class ListRow(Struct, frozen=True, gc=False):
    """`number` counts from 1, empty rows included, as a spreadsheet does."""

    number: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class BadRow(Refusal):
    """A fault that leaving one row out would mend."""

    row: int


def fault(message: str, row: ListRow | None = None) -> Refusal:
    if not row:
        return Refusal("bad_entrants", message)
    refusal = BadRow("bad_entrants", f"Row {row.number}: {message}")
    refusal.row = row.number
    return refusal


def too_long() -> Refusal:
    return fault(f"The list is too long: a tournament takes at most {MOST_ENTRANTS:,} entrants")


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:60] + "…")


def letter(column: int) -> str:
    """As a spreadsheet labels its columns: 0 is A, and 26 is AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def some(words: Sequence[str], most: int = 3) -> str:
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)
