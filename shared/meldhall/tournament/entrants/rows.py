"""A list as rows of text, and how a fault in it is told."""

from msgspec import Struct

from meldhall.refusal import Refusal
from meldhall.tournament.plan import MOST_ENTRANTS

MOST_ROWS = 2 * MOST_ENTRANTS  # that are not empty
MOST_COLUMNS = 100  # any further ones are ignored


class Row(Struct, frozen=True, gc=False):
    """`number` counts from 1, empty rows included, as a spreadsheet does."""

    number: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


def fault(message: str, row: Row | None = None) -> Refusal:
    return Refusal("bad_entrants", f"Row {row.number}: {message}" if row else message)


def too_long() -> Refusal:
    return fault(f"The list is too long: a tournament takes at most {MOST_ENTRANTS:,} entrants")


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:60] + "…")
