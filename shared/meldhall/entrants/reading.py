"""From a file's bytes to names and ratings, with an account of how they were found."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from meldhall.entrants.attendance import coming, is_footer, text_of
from meldhall.entrants.choices import Answer, Choices, Question, RowNumbers
from meldhall.entrants.columns import Columns
from meldhall.entrants.contents import INVISIBLE, is_unrated, rating_in
from meldhall.entrants.encoding import ENCODINGS, Decoded, decoded
from meldhall.entrants.header import find_header, worded_header
from meldhall.entrants.headings import heading
from meldhall.entrants.kinds import type_of
from meldhall.entrants.report import LeftOutRow, ListedEntrant, Reading, notes
from meldhall.entrants.rows import MOST_ROWS, BadRow, ListRow, fault, quoted, some, too_long
from meldhall.entrants.text import text_rows
from meldhall.entrants.typed import named_and_rated
from meldhall.entrants.workbook import Sheet, sheets_of
from meldhall.names.likeness import TakenNames
from meldhall.names.spelling import checked_name, name_key
from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import HIGHEST_RATING, MOST_ENTRANTS, Applicant

LARGEST_FILE = 8 * 1024 * 1024  # bytes
_DECORATION = re.compile(r"```\w*|[-–—=_*#:|+ ]+")  # a ruled line, or the fence of a list from a chat
_UNAIDED = Choices()
_NO_NAMES = "There are no names in this list"


def examine(data: bytes, choices: Choices = _UNAIDED) -> Reading:
    """Raises `Refusal` only if the file cannot be opened. What other choices might mend is the reading's `fault`."""
    reading = Reading(type_of(data))
    if not data:
        raise fault(_NO_NAMES)
    if len(data) > LARGEST_FILE:
        raise fault(f"The file is larger than {LARGEST_FILE // 2**20} MB")
    source = decoded(data, choices.encoding) if reading.kind == "text" else sheets_of(data, reading.kind)
    text = source if isinstance(source, Decoded) else None
    try:
        if isinstance(source, Decoded):
            reading.encoding, reading.encodings = source.encoding, ENCODINGS
            if choices.sheet:
                raise fault("This is text, which has no sheets")
            rows, reading.separator = text_rows(source.text, choices)
        else:
            rows = _sheet(source, choices.sheet, reading)
        listed = _listed(rows, choices, reading)
        if question := text and text.question([row.cell(0) for row in listed]):
            reading.questions.insert(0, question)
        reading.entrants = _entrants(listed, text)
    except Refusal as refusal:
        reading.fault, reading.fault_row = refusal.message, refusal.row if isinstance(refusal, BadRow) else None
    reading.left_out.sort(key=lambda each: each.row)
    reading.notes = notes(reading)
    return reading


def settled(reading: Reading, spelt: Callable[[str, str], str]) -> list[Applicant]:
    """The entrants, unless there is a fault or a required question."""
    for question in reading.questions:
        if question.required:
            raise fault(f"{question.text} Choose one: {'; '.join(each.worded(spelt) for each in question.answers)}")
    if reading.fault:
        raise fault(reading.fault)
    return [Applicant(each.name, each.rating) for each in reading.entrants]


def read_entrants(data: bytes, choices: Choices = _UNAIDED) -> list[Applicant]:
    """Raises `Refusal` for anything that is wrong or could be read in two ways, with the row where there is one."""
    return settled(examine(data, choices), lambda name, value: f"{name}={quote(value, safe=',')}")


def _sheet(sheets: list[Sheet], chosen: str | None, reading: Reading) -> list[ListRow]:
    """The rows of the visible sheet whose header names a column of names, or of the only one."""
    reading.sheets = [each.title for each in sheets if each.is_visible]
    reading.hidden_sheets = [each.title for each in sheets if not each.is_visible]
    if chosen:
        if not (lists := [each for each in sheets if each.title.casefold() == chosen.casefold()]):
            raise fault(f"There is no sheet {quoted(chosen)}; there are {some([quoted(s.title) for s in sheets], 20)}")
    else:
        visible = [each for each in sheets if each.is_visible]
        lists = [each for each in visible if _has_names(each)] or visible
    if not lists:
        return []
    if len(lists) > 1:
        one, other = (quoted(each.title) for each in lists[:2])
        answers = [Answer(f"{quoted(s.title)}, of {len(s.rows):,} rows", Choices(sheet=s.title)) for s in lists]
        reading.questions.append(Question(f"The sheets {one} and {other} could both be the list. Which is?", answers))
    reading.sheet = lists[0].title
    if len(lists[0].rows) > MOST_ROWS:
        raise too_long()
    return lists[0].rows


def _has_names(sheet: Sheet) -> bool:
    header = worded_header(sheet.rows)
    return header is not None and any(heading(cell.strip()).part for cell in header.cells)


def _listed(rows: Sequence[ListRow], choices: Choices, reading: Reading) -> list[ListRow]:
    """The entrants' rows as two cells, a name and a rating."""
    header, rows = _body(rows, choices, reading)
    if not rows:
        return []
    columns = Columns(header, rows, choices)
    try:
        columns.judge()
    finally:
        reading.columns, reading.name_columns = columns.described(), [each.letter for each in columns.names]
    reading.questions += columns.questions
    found = coming(rows, header, columns, choices, reading)
    pairs = [(name, row.cell(columns.rating.index if columns.rating else None)) for row, name in found]
    if not columns.rating and len(columns.names) == 1 and (len(columns.filled) == 1 or not header):
        typed = named_and_rated([name for name, _ in pairs])
        pairs = pairs if choices.rating_column and any(rating for _, rating in typed) else typed
    return [ListRow(row.number, pair) for (row, _), pair in zip(found, pairs, strict=True)]


def _body(rows: Sequence[ListRow], choices: Choices, reading: Reading) -> tuple[ListRow | None, list[ListRow]]:
    """The header, and the rows between it and any totals."""
    skipped, kept = RowNumbers(choices.skip_rows), RowNumbers(choices.keep_rows)
    rows = [row for row in rows if not _DECORATION.fullmatch("".join(row.cells).strip())]
    while rows and is_footer(rows[-1]) and rows[-1].number not in kept:
        reading.left_out.append(LeftOutRow(rows[-1].number, text_of(rows.pop()), "a total"))
    if choices.header_row is None:
        header, question = find_header(rows)
        if question and not (rows[0].number in skipped or rows[0].number in kept):
            reading.questions.append(question)
        elif question:
            header = None
    elif not (header := next((row for row in rows if row.number == choices.header_row), None)) and choices.header_row:
        raise fault(f"Row {choices.header_row} is empty, and cannot be the header")
    reading.header_row = header.number if header else 0
    body = []
    for row in rows:
        if row.number < reading.header_row:
            reading.left_out.append(LeftOutRow(row.number, text_of(row), "above the header", keepable=False))
        elif row is not header:
            body.append(row)
    is_title = header and sum(map(bool, header.cells)) == 1 and not worded_header([header])
    return None if is_title and any(sum(map(bool, row.cells)) > 1 for row in body) else header, body


def _entrants(rows: Sequence[ListRow], text: Decoded | None) -> list[ListedEntrant]:
    if not rows:
        raise fault(_NO_NAMES)
    if len(rows) > MOST_ENTRANTS:
        raise too_long()
    entrants, taken = [], TakenNames[tuple[str, int]]()
    for row in rows:
        name = _name(row, text)
        if found := taken.like(name):
            other, first = found
            is_same = name_key(other) == name_key(name)
            clash = f"is in row {first} too" if is_same else f"looks like {quoted(other)} in row {first}"
            raise fault(f"{quoted(name)} {clash}; leave one out, or tell them apart by an initial", row)
        taken.add(name, (name, row.number))
        entrants.append(ListedEntrant(row.number, name, _rating(row)))
    return entrants


def _name(row: ListRow, source: Decoded | None) -> str:
    text = row.cell(0).strip(INVISIBLE)
    if not text:
        raise fault(f"the rating {quoted(row.cell(1))} has no name beside it", row)
    try:
        name = checked_name(text)
    except Refusal as refusal:
        raise fault(f"{quoted(text)} cannot be entered. {refusal}", row) from None
    if "\ufffd" in name or (source and source.is_garbled(name)):
        raise fault(f"{quoted(name)} looks garbled; choose another encoding, or save the file as CSV UTF-8", row)
    if re.search(r"\w@\w+\.\w", name):
        raise fault(f"{quoted(name)} holds an email address, and names are public for good", row)
    if re.search(r"[,;|\t]\s*\d+\s*($|[,;|\t\r\n])", text):
        raise fault(f"{quoted(text)} looks like several cells; check this row's separators and double quotes", row)
    if re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", name):
        raise fault(f"the name is the spreadsheet's error {name}", row)
    return name


def _rating(row: ListRow) -> int | None:
    if (rating := rating_in(row.cell(1))) is None and not is_unrated(row.cell(1)):
        wanted = f"a whole number from 0 to {HIGHEST_RATING:,}"
        raise fault(f"the rating {quoted(row.cell(1))} is not {wanted}; leave it empty for an unrated player", row)
    return rating
