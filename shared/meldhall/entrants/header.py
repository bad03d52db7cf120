"""Finding the header: by its words, or else because it is unlike the rows below it."""

import re
import unicodedata
from collections.abc import Sequence

from meldhall.entrants.choices import Answer, Choices, Question
from meldhall.entrants.contents import TEXT, Column, is_name, is_unrated, type_of
from meldhall.entrants.headings import has, heading, is_in
from meldhall.entrants.rows import ListRow, quoted
from meldhall.entrants.typed import BULLET

SEARCHED = 20  # rows that may hold titles and the header
_LONGEST_LONE_NAME = 7  # letters; one longer word above full names is more often a heading than a player


def worded_header(rows: Sequence[ListRow]) -> ListRow | None:
    """Of the first rows, the one that names the most, since a title may read "Players" too."""
    scores = [_score(row, is_first=not index) for index, row in enumerate(rows[:SEARCHED])]
    return rows[scores.index(max(scores))] if any(scores) else None


def _score(row: ListRow, is_first: bool) -> int:
    cells = _filled(row)
    known = [found for cell in cells if (found := heading(cell)).is_known and not re.search(r"^\d|\d$", cell)]
    named = [each for each in known if each.part]
    if len(cells) == 1:
        # Further down, a word such as "Guest", "Nick" or "Ho" is somebody, as is "Ad" anywhere.
        is_plain = any(each.kinds & {"NAME", "FULL"} or is_in(cells[0], "PLAYER") for each in named)
        is_somebody = cells[0] in ("Nick", "Ad", "Adi", "Ho", "Ten", "Nev") or (cells[0] == "Guest" and not is_first)
        return int(bool(named) and (is_first or is_plain) and not is_somebody)
    if any(type_of(cell) != TEXT for cell in cells) and not (named and len(known) > 1):
        return int(any(cell.casefold() in ("name", "player") for cell in cells))
    is_plain = any(each.kinds & {"NAME", "FULL", "FIRST"} for each in named) and not {"Ad", "Adi"} & set(cells)
    return len(known) + len(named) if is_plain or (named and is_first and len(cells[0]) > 4) or len(known) > 1 else 0


def find_header(rows: Sequence[ListRow]) -> tuple[ListRow | None, Question | None]:
    worded = worded_header(rows)
    if worded and (len(_filled(worded)) > 1 or not _is_wider_below(rows, worded)):
        above = [_filled(row) for row in rows[: rows.index(worded)]]
        is_amid = len(_filled(worded)) == 1 and len(above) > 1 and all(_is_full_name(each[0]) for each in above)
        return worded, _whether_header(worded, proposed=True) if is_amid else None
    widest = max((len(_filled(row)) for row in rows[:SEARCHED]), default=0)
    if widest <= 1:
        return _above_lines(rows)
    top = next(row for row in rows if len(_filled(row)) > 1)
    below = rows[rows.index(top) + 1 :]
    if not below or any(type_of(cell) != TEXT for cell in _filled(top)):
        return (worded, None) if worded else _title_above(rows, top)
    columns = [column for index in range(len(top.cells)) if (column := Column(index, top, below)).cells]
    unlike = [each for each in columns if each.kind != TEXT and not is_unrated(each.title)]
    if not unlike:
        return (worded, None) if worded else _title_above(rows, top)
    like = [each for each in columns if each.is_full_names and _is_full_name(each.title) and not each.heading.kinds]
    return top, _whether_header(top, proposed=True) if like and len(unlike) == 1 else None


def is_repeat(row: ListRow, header: ListRow, names: Sequence[int]) -> bool:
    """Whether the row only repeats the headings of these columns, as a list that was joined from pages does."""
    return all(
        row.cell(column).casefold() == header.cell(column).casefold() != ""
        or row.cell(column).casefold() in ("name", "names", "player", "players", "first name", "last name")
        for column in names
    )


def _is_wider_below(rows: Sequence[ListRow], title: ListRow) -> bool:
    below = rows[rows.index(title) + 1 :][:SEARCHED]
    return 2 * sum(len(_filled(row)) > 1 for row in below) > len(below)


def _title_above(rows: Sequence[ListRow], top: ListRow) -> tuple[ListRow | None, Question | None]:
    """A lone cell above rows that all have several may be a title, or a player without a rating."""
    if top is rows[0] or any(len(_filled(row)) == 1 for row in rows[rows.index(top) :]):
        return _above_lines(rows) if top is not rows[0] and not _is_wider_below(rows, rows[0]) else (None, None)
    title = rows[rows.index(top) - 1]
    return title, _whether_header(title, proposed=True)


def _above_lines(rows: Sequence[ListRow]) -> tuple[ListRow | None, Question | None]:
    """In one column, only the look of the first line can tell a heading from a player."""
    if len(rows) < 2:
        return None, None
    lines = [_filled(row)[0] for row in rows[:200]]
    bulleted = [bool(BULLET.fullmatch(line)) for line in lines]
    if True in bulleted[1:4] and len(rest := bulleted[bulleted.index(True) :]) > 1 and all(rest) and not bulleted[0]:
        return rows[bulleted.index(True) - 1], None
    first, others = lines[0], lines[1:]
    if _is_plainly_a_heading(first):
        return rows[0], None
    words = heading(first)
    is_worded = has(first, "TITLE") or bool(words.kinds & {"NAME", "FULL", "PLAYER"})
    is_worded &= not any(has(line, "TITLE") or heading(line).kinds & {"NAME", "PLAYER"} for line in others[:3])
    is_apart = len(others) > 1 and rows[1].number > rows[0].number + 1 and rows[2].number == rows[1].number + 1
    is_lone = " " not in first and len(others) > 1 and 5 * sum(" " in line for line in others) >= 4 * len(others)
    is_unlike = len(others) > 1 and any(
        len(looks := set(map(look, others))) == 1 and look(first) not in looks for look in (_script, _is_prose, is_name)
    )
    if is_apart or (is_worded and not _is_full_name(first)) or (is_lone and len(first) > _LONGEST_LONE_NAME):
        return rows[0], _whether_header(rows[0], proposed=True)
    if is_worded and has(first, "TITLE") and not first.startswith("Gin "):
        return rows[0], _whether_header(rows[0], proposed=True)
    if is_unlike and (is_lone or _is_prose(first) or re.search(r"\d", first)):
        return rows[0], _whether_header(rows[0], proposed=True)
    return None, _whether_header(rows[0], proposed=False) if is_lone or is_worded else None


def _is_plainly_a_heading(line: str) -> bool:
    """Such as "Who plays?", "Sign-ups", "Registered players", "Teilnehmerliste" or "出席者"."""
    if line.endswith((*":：?", *"者員员簿単单表")) or (len(line) > 5 and is_in(line, "TITLE")):
        return True
    if compound := re.fullmatch(r"(\w{5,}?)s?(liste?|lijst|lista)", line):
        return has(compound[1], "PLAYER")
    return has(line, "PLAYER") and (has(line, "TITLE") or (_is_prose(line) and line.endswith("s")))


def _whether_header(row: ListRow, proposed: bool) -> Question:
    answers = [Answer("A header or title", Choices(header_row=row.number)), Answer("A player", Choices(header_row=0))]
    text = (
        f"Row {row.number}: {quoted(', '.join(_filled(row)))} is unlike the rows below it. Is it a header, or a player?"
    )
    return Question(text, answers if proposed else answers[::-1], required=proposed)


def _filled(row: ListRow) -> list[str]:
    return [cell.strip() for cell in row.cells if cell.strip()]


def _is_full_name(text: str) -> bool:
    return is_name(text) and " " in text and not _is_prose(text) and text.lower() != text.upper()


def _is_prose(text: str) -> bool:
    """Whether it starts with a capital and goes on in small letters, as a phrase does and a name does not."""
    first, *rest = text.split()
    return (
        first[0].isupper()
        and bool(rest)
        and rest[-1].islower()
        and rest[-1][0].isalpha()
        and not is_in(rest[-1], "PARTICLES")
    )


def _script(text: str) -> str:
    return next((unicodedata.name(each, "?").split()[0] for each in text if each.isalpha()), "")
