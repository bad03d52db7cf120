"""A list without a header: telling its columns by what they hold."""

import re
from collections.abc import Sequence

from meldhall.tournament.entrants.rows import Row, fault, quoted

ADD_A_HEADER = 'put a header above the list, such as "Name, Rating" or "First name, Last name, Rating"'
_NUMBER = re.compile(r"\d[\d.,'’\s]*")
_CONTACT = re.compile(r".*@.*|\+?[\d\s()/-]{9,}")
_BULLET = re.compile(r"(?:\d{1,4}[.)]|[-*•·–])\s+(.+)")
_TRAILING_RATING = re.compile(r"(.*[^\s–-])[\s–-]{1,5}\(?([1-9]\d{2,3})\)?")
_LONGEST_LINE = 200


def named_and_rated(rows: Sequence[Row]) -> list[Row]:
    """The rows as two cells, a name and a rating."""
    width = max(len(row.cells) for row in rows)
    filled = {column: [cell for row in rows if (cell := row.cell(column))] for column in range(width)}
    numbers, texts = list[int](), list[int]()
    for column, cells in filled.items():
        if not cells or _mostly(_CONTACT, cells) or _counts(cells, len(rows)):
            continue
        (numbers if _mostly(_NUMBER, cells) else texts).append(column)
    if not texts:
        raise fault(f"there is no name here; {ADD_A_HEADER}", rows[0])
    for columns, what in (texts, "a name"), (numbers, "a rating"):
        if len(columns) > 1:
            row = next(row for row in rows if row.cell(columns[1]))
            raise fault(f"it is not clear whether {quoted(row.cell(columns[1]))} is {what}; {ADD_A_HEADER}", row)
    rating = numbers[0] if numbers else None
    if len(rows) > 1 and all(row.cell(rating) for row in rows[1:]) and not _NUMBER.fullmatch(rows[0].cell(rating)):
        raise fault(f"{quoted(rows[0].cell(texts[0]))} has no rating and may be a title; {ADD_A_HEADER}", rows[0])
    pairs = [(row.cell(texts[0]), row.cell(rating)) for row in rows]
    return [Row(row.number, pair) for row, pair in zip(rows, pairs if numbers else _typed(pairs), strict=True)]


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell[:_LONGEST_LINE])) for cell in cells) >= len(cells)


def _counts(cells: Sequence[str], rows: int) -> bool:
    """Whether the column just numbers the rows."""
    return [cell.rstrip(".") for cell in cells] == [str(number) for number in range(1, rows + 1)]


def _typed(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Lines as they are typed in a message, such as "1. Ann Lee (1820)". "Bot 100" and "Bot 101" stay names."""
    lines = [line for line, _ in pairs]
    if any(len(line) > _LONGEST_LINE for line in lines):
        return pairs
    if len(bullets := [found[1] for line in lines if (found := _BULLET.fullmatch(line))]) == len(lines):
        lines = bullets
    rated = [(found[1], found[2]) if (found := _TRAILING_RATING.fullmatch(line)) else (line, "") for line in lines]
    is_rated = 2 * sum(bool(rating) for _, rating in rated) > len(lines) > 1
    return rated if is_rated and len({name for name, _ in rated}) == len(lines) else [(line, "") for line in lines]
