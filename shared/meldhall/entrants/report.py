"""How a list was read, as data for a page's controls and as sentences for every preview."""

from typing import Literal

from msgspec import Struct, field

from meldhall.entrants.choices import Question, spans
from meldhall.entrants.encoding import ENCODINGS
from meldhall.entrants.rows import quoted, some

Use = Literal["name", "rating", "status"]
MOST_REASONS = 10  # for leaving rows out, that are put into words


class ListedEntrant(Struct, frozen=True):
    """An entrant, and the row of the list that names them."""

    row: int
    name: str
    rating: int | None


class ListColumn(Struct, frozen=True):
    """A column that is not empty. `use` is null if it was left out, and `why` then says why."""

    letter: str
    heading: str
    example: str
    use: Use | None
    why: str

    def __str__(self) -> str:
        return f"{self.letter} {quoted(self.heading)}" if self.heading else f"{self.letter} ({quoted(self.example)}…)"


class LeftOutRow(Struct, frozen=True):
    """A row that is not empty and gave no entrant. If it is `keepable`, `keep_rows` enters it after all."""

    row: int
    text: str
    why: str
    keepable: bool = True


class Reading(Struct):
    """How a list was read. With a `fault` nobody can be entered, until the list or a choice is changed."""

    kind: Literal["text", "xlsx", "xls", "ods"] = "text"
    encoding: str | None = None
    encodings: dict[str, str] = field(default_factory=dict)
    separator: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    hidden_sheets: list[str] = field(default_factory=list)
    header_row: int = 0
    name_columns: list[str] = field(default_factory=list)
    columns: list[ListColumn] = field(default_factory=list)
    entrants: list[ListedEntrant] = field(default_factory=list)
    left_out: list[LeftOutRow] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    fault: str | None = None
    fault_row: int | None = None
    notes: list[str] = field(default_factory=list)


def notes(reading: Reading) -> list[str]:
    told = [_source(reading)]
    by_letter = {column.letter: column for column in reading.columns}
    if names := [str(by_letter[each]) for each in reading.name_columns if each in by_letter]:
        used = {column.use: column for column in reading.columns}
        sentence = f"Names from column{'s' * (len(names) > 1)} {' + '.join(names)}; "
        is_rated = any(each.rating is not None for each in reading.entrants)
        otherwise = "ratings from the ends of the lines" if is_rated else "no column of ratings"
        sentence += f"ratings from column {used['rating']}" if "rating" in used else otherwise
        told.append(sentence + (f"; who is coming from column {used['status']}." if "status" in used else "."))
    if unused := [f"{column}, {column.why}" for column in reading.columns if not column.use]:
        told.append(f"Columns left out: {'; '.join(unused)}.")
    if reading.entrants:
        header = f"The header is row {reading.header_row}" if reading.header_row else "There is no header"
        told.append(f"{header}; entrants from {_rows([each.row for each in reading.entrants])}.")
    reasons: dict[str, list[LeftOutRow]] = {}
    for each in reading.left_out:
        reasons.setdefault(each.why, []).append(each)
    for why, rows in list(reasons.items())[:MOST_REASONS]:
        told.append(f"Left out {_rows([each.row for each in rows])}, {why}: {some([quoted(r.text) for r in rows])}.")
    if others := [each.row for rows in list(reasons.values())[MOST_REASONS:] for each in rows]:
        told.append(f"Left out {_rows(others)} too.")
    return told


def _source(reading: Reading) -> str:
    if reading.encoding:
        encoding = ENCODINGS.get(reading.encoding, reading.encoding)
        split = reading.separator and (len(reading.columns) > 1 or not reading.entrants)
        return f"Read as text in {encoding}{f', split at each {reading.separator}' if split else ''}."
    others = [quoted(each) for each in reading.sheets if each != reading.sheet]
    hidden = [quoted(each) for each in reading.hidden_sheets if each != reading.sheet]
    sentence = f"Read the sheet {quoted(reading.sheet)} of an" if reading.sheet else "Read an"
    sentence += f" {reading.kind} file"
    sentence += f"; other sheets left out: {some(others)}" if others else ""
    return sentence + (f"; hidden sheets left out: {some(hidden)}." if hidden else ".")


def _rows(numbers: list[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {some(spans(numbers).split(','), 12)}"
