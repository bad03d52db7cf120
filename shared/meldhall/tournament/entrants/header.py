"""Finding the header row, and the columns that it names."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from meldhall.tournament.entrants.rows import Row, fault, quoted

SEARCHED = 20  # rows that may hold titles and the header
_LONGEST_HEADING = 40

# Headings without case, accents, spaces or punctuation. A column from an earlier line is preferred.
_NAME = (
    "name names fullname playername playersname entrantname participantname nameofplayer yourname nom nombre nome naam",
    "player players entrant entrants participant participants competitor spieler teilnehmer joueur jugador speler",
)
_FIRST = ("first firstname firstnames givenname forename vorname prenom voornaam",)
_LAST = ("last lastname surname familyname nachname nomdefamille apellido apellidos cognome achternaam",)
_RATING = ("rating ratings", "elo rtg wertung classement")


class Header(Struct, frozen=True, gc=False):
    """`names` are the columns that make up a name, in order. `index` is the header's among the rows."""

    index: int
    names: tuple[int, ...]
    rating: int | None


def find_header(rows: Sequence[Row]) -> Header | None:
    """Of the first rows, the one that names the most, since a title may read "Players" too."""
    found = [header for index, row in enumerate(rows[:SEARCHED]) if (header := _read(index, row))]
    return max(found, key=lambda header: len(header.names) + (header.rating is not None), default=None)


def is_header(row: Row, names: Sequence[int]) -> bool:
    """Whether the row only repeats the headings of these columns, as a list that was joined from pages does."""
    known = " ".join((*_NAME, *_FIRST, *_LAST)).split()
    return all(_heading(row.cell(column)) in known for column in names)


def _read(index: int, row: Row) -> Header | None:
    headings = [_heading(cell) for cell in row.cells]
    first, last, name = (_column(row, headings, words) for words in (_FIRST, _LAST, _NAME))
    # Beside just one half of a name, a column called "name" is the other half.
    parts = (name if first is None else first, name if last is None else last)
    names = tuple(dict.fromkeys(column for column in parts if column is not None))
    if not names:
        return None
    rated = " ".join(heading for heading in headings if re.search(r"^elo|rating(?!date|change|id)", heading))
    return Header(index, names, _column(row, headings, (*_RATING, rated)))


def _column(row: Row, headings: Sequence[str], preferences: Sequence[str]) -> int | None:
    for words in map(str.split, preferences):
        columns = [column for column, heading in enumerate(headings) if heading in words]
        if len(columns) > 1:
            one, other = (quoted(row.cell(column)) for column in columns[:2])
            raise fault(f"the columns {one} and {other} mean the same; rename or remove one", row)
        if columns:
            return columns[0]
    return None


def _heading(cell: str) -> str:
    if len(cell) > _LONGEST_HEADING or re.search(r"[,;\t|]", cell):
        return ""
    return re.sub(r"\(.*\)|[\W_\u0300-\u036f]", "", unicodedata.normalize("NFKD", cell).casefold())
