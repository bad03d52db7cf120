"""Which rows of a list are people who are coming."""

import re
from collections.abc import Sequence

from meldhall.entrants.choices import Answer, Choices, Question, RowNumbers, spans
from meldhall.entrants.columns import Columns
from meldhall.entrants.contents import TEXT, Column, is_unrated
from meldhall.entrants.header import is_repeat
from meldhall.entrants.headings import asks_if_gone, is_in, status
from meldhall.entrants.naming import name_in
from meldhall.entrants.report import LeftOutRow, Reading
from meldhall.entrants.rows import ListRow, quoted, some

_FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|average|count|totaal|totale|totalt|razem|celkem|toplam|итого|всего|合計|合计)"
    r"( (players|entrants|entries))?(:.*| \d.*)?|\d+ (players|entrants|entries|participants|attendees)( in all)?",
    re.IGNORECASE,
)
_REMARK = re.compile(r".*\S\s*(?:\((.+)\)|\s[-–—]\s(.+))")
_MOST_QUESTIONS = 5  # about single statuses; the rest are asked about together


def is_footer(row: ListRow) -> bool:
    """Beside the other half of a name, "Sum" and "Count" are somebody's."""
    cells = [row.cell(column) for column in range(3)]
    words = [cell for cell in cells if cell[:1].isalpha()]
    return any(map(_FOOTER.fullmatch, cells[:2])) and all(map(_FOOTER.fullmatch, words))


def text_of(row: ListRow) -> str:
    return ", ".join(cell.strip() for cell in row.cells if cell.strip())[:80]


def coming(
    rows: Sequence[ListRow], header: ListRow | None, columns: Columns, choices: Choices, reading: Reading
) -> list[tuple[ListRow, str]]:
    """Each such row with its name. The others, and the doubts, are added to the reading."""
    kept, skipped, found = RowNumbers(choices.keep_rows), RowNumbers(choices.skip_rows), []
    section = None

    # By what is odd, and whether they are let in meanwhile.
    doubts: dict[tuple[str, bool], list[tuple[ListRow, str]]] = {}
    for row in rows:
        name, spare = name_in(row, columns.names), name_in(row, columns.spare)
        verdict, why = _verdict(row, name, columns.statuses)
        if section and verdict == "staying":
            verdict, why = "unsure", f"listed under {quoted(section)}"
        if row.number in skipped:
            section = _section(row) or section
            reading.left_out.append(LeftOutRow(row.number, name or spare or text_of(row), "by your choice"))
        elif row.number in kept and (name or spare):
            found.append((row, name or spare))
        elif _section(row):
            section = _section(row)
            reading.left_out.append(LeftOutRow(row.number, text_of(row), "a heading"))
        elif header and is_repeat(row, header, [each.index for each in columns.names]):
            reading.left_out.append(LeftOutRow(row.number, text_of(row), "the header again"))
        elif verdict == "gone":
            reading.left_out.append(LeftOutRow(row.number, name or text_of(row), why, keepable=bool(name)))
        elif not name and (spare or not columns.rating or is_unrated(row.cell(columns.rating.index))):
            reading.left_out.append(
                LeftOutRow(row.number, spare or text_of(row), "without a player's name", bool(spare))
            )
            if spare:
                doubts.setdefault((f"named only in column {columns.spare[0].letter}", False), []).append((row, spare))
        else:
            found.append((row, name))
            if verdict == "unsure":
                doubts.setdefault((why if len(doubts) < _MOST_QUESTIONS else "marked otherwise", True), []).append(
                    (row, name)
                )
    reading.questions += [_question(why, named, plays) for (why, plays), named in doubts.items()]
    return found


def _verdict(row: ListRow, name: str, statuses: Sequence[Column]) -> tuple[str, str]:
    verdicts = {_status(column, cell): cell for column in statuses if (cell := row.cell(column.index))}
    if (remark := _REMARK.fullmatch(name[:200])) and status(remark[1] or remark[2]) in ("gone", "unsure"):
        verdicts["unsure"] = remark[1] or remark[2]
    for verdict in ("gone", "unsure"):
        if verdict in verdicts:
            cell = verdicts[verdict]
            column = next((each for each in statuses if row.cell(each.index) == cell), None)
            return verdict, f"marked {quoted(cell)}" + (f" in column {column.letter}" if column else "")
    return "staying", ""


def _status(column: Column, cell: str) -> str:
    said = status(cell)
    if asks_if_gone(column.title) and said not in ("gone", "unsure"):
        if said == "yes" or (column.kind == "dates or times" and not column.is_filled):
            return "gone"
        return "unsure" if column.kind != TEXT and re.search("[1-9]", cell) and column.is_mixed else "staying"
    if said == "no":
        return "gone" if column.says("COMING") else "unsure" if column.says("STATUS") else "staying"
    if said == "unknown":
        is_telling = (column.says("STATUS") or column.says("COMING")) and column.is_mixed
        return "unsure" if is_telling and not is_unrated(cell) else "staying"
    if said == "gone" and not column.says("STATUS") and not column.is_statuses and len(cell.split()) > 1:
        return "unsure"  # a remark such as "refund please"
    return said


def _section(row: ListRow) -> str | None:
    """The line's words, if it is such as "Waiting list" and so heads the rows below it."""
    text = text_of(row)
    return text if is_in(text, "GONE") or is_in(text, "UNSURE") else None


def _question(why: str, named: list[tuple[ListRow, str]], plays: bool) -> Question:
    rows, is_one = spans(row.number for row, _ in named), len(named) == 1
    answers = [Answer("Enter them", Choices(keep_rows=rows)), Answer("Leave them out", Choices(skip_rows=rows))]
    who = f"{some([quoted(name) for _, name in named])} {'is' if is_one else 'are'}"
    return Question(f"{who} {why}. Do they play?", answers if plays else answers[::-1])
