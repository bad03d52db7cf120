"""From a file's bytes to names and ratings."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from meldhall.likeness import TakenNames
from meldhall.names import checked_name, name_key
from meldhall.refusal import Refusal
from meldhall.tournament.entrants.bare import named_and_rated
from meldhall.tournament.entrants.header import find_header, is_header
from meldhall.tournament.entrants.rows import Row, fault, quoted, too_long
from meldhall.tournament.entrants.text import GUESSED, decoded, text_rows
from meldhall.tournament.entrants.workbook import workbook_rows
from meldhall.tournament.plan import HIGHEST_RATING, MOST_ENTRANTS, Applicant

LARGEST_FILE = 8 * 1024 * 1024  # bytes
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old xls file, or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}
_WHOLE = re.compile(r"\+?(\d{1,7}|[1-9]\d{0,2}(?:[.,'’ ]\d{3}){1,2})(?:[.,]0{1,2}|[.,]0{4,})?")
_EXPONENT = re.compile(r"\d(\.\d{1,15})?e\+?0?\d", re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|[-–—=_*#:|+ ]+")  # a ruled line, or the fence of a list from a chat
_FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|average|count)( (players|entrants|entries))?(:.*| \d.*)?", re.I
)
_UNRATED = ("", "-", "–", "—")
_INVISIBLE = "\u200b\u200e\u200f\u2060 "
# Read as Windows-1252, other encodings give symbols inside words, capitals after small letters, or runs of accents.
_GARBLED = re.compile(r"[¡-¿×÷€‚ƒ„…†‡ˆ‰‹›•˜™](?<![´·ªº])|[a-z][À-ÖØ-ÞŠŒŽŸ]|[a-z]‘(?![A-Za-z])|[À-ÿ]{4}")


def read_entrants(data: bytes) -> list[Applicant]:
    """Raises `Refusal` for anything that is wrong or could be read in two ways, with the row where there is one."""
    if len(data) > LARGEST_FILE:
        raise fault(f"The file is larger than {LARGEST_FILE // 2**20} MB")
    for mark, what in _OTHER_FILES.items():
        if data.startswith(mark):
            raise fault(f"This is {what}; save the list as xlsx or CSV")
    if data.startswith(b"PK\3\4"):
        return _applicants(_listed(workbook_rows(data)), guessed=False)
    text, encoding = decoded(data)
    return _applicants(_listed(text_rows(text)), guessed=encoding == GUESSED)


def _listed(rows: Sequence[Row]) -> list[Row]:
    """The entrants' rows as two cells, a name and a rating."""
    rows = [row for row in rows if not _DECORATION.fullmatch("".join(row.cells).strip())]
    while rows and _is_footer(rows[-1]):
        rows.pop()
    if not (header := find_header(rows)):
        return named_and_rated(rows) if rows else []
    listed = (row for row in rows[header.index + 1 :] if not is_header(row, header.names))
    pairs = (Row(row.number, (" ".join(map(row.cell, header.names)), row.cell(header.rating))) for row in listed)
    return [row for row in pairs if row.cell(0) or row.cell(1)]  # a numbered line that nobody has filled in is empty


def _is_footer(row: Row) -> bool:
    """Beside the other half of a name, "Sum" and "Count" are somebody's."""
    cells = [row.cell(column) for column in range(3)]
    words = [cell for cell in cells if cell[:1].isalpha()]
    return any(map(_FOOTER.fullmatch, cells[:2])) and all(map(_FOOTER.fullmatch, words))


def _applicants(rows: Sequence[Row], guessed: bool) -> list[Applicant]:
    if not rows:
        raise fault("There are no names in this list")
    if len(rows) > MOST_ENTRANTS:
        raise too_long()
    applicants, taken = [], TakenNames[tuple[str, int]]()
    for row in rows:
        name = _name(row, guessed)
        if found := taken.like(name):
            other, first = found
            is_same = name_key(other) == name_key(name)
            clash = f"is in row {first} too" if is_same else f"looks like {quoted(other)} in row {first}"
            raise fault(f"{quoted(name)} {clash}; remove one, or tell them apart by an initial", row)
        taken.add(name, (name, row.number))
        applicants.append(Applicant(name, _rating(row)))
    return applicants


def _name(row: Row, guessed: bool) -> str:
    text = row.cell(0).strip(_INVISIBLE)
    if not text:
        raise fault(f"the rating {quoted(row.cell(1))} has no name beside it", row)
    try:
        name = checked_name(text)
    except Refusal as refusal:
        raise fault(f"{quoted(text)} cannot be entered. {refusal}", row) from None
    if "\ufffd" in name or (guessed and _GARBLED.search(name)):
        raise fault(f"{quoted(name)} looks garbled; save the file as CSV UTF-8", row)
    if re.search(r"\w@\w+\.\w", name):
        raise fault(f"{quoted(name)} holds an email address, and names are public for good", row)
    if re.search(r"[,;|\t]\s*\d+\s*($|[,;|\t\r\n])", text):
        raise fault(f"{quoted(text)} looks like several cells; check this row's separators and double quotes", row)
    if re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", name):
        raise fault(f"the name is the spreadsheet's error {name}", row)
    return name


def _rating(row: Row) -> int | None:
    """A rating is whole, so "1.820" and "1,820" can only be thousands."""
    text = unicodedata.normalize("NFKC", row.cell(1)[:100]).strip(_INVISIBLE).removeprefix("'")
    if text in _UNRATED:
        return None
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text).normalize():f}".replace(".", " point ")  # so that no fraction passes for thousands
    found = _WHOLE.fullmatch(text)
    if not found or (rating := int(re.sub(r"\D", "", found[1]))) > HIGHEST_RATING:
        wanted = f"a whole number from 0 to {HIGHEST_RATING:,}"
        raise fault(f"the rating {quoted(row.cell(1))} is not {wanted}; leave it empty for an unrated player", row)
    return rating
