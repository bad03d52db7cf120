"""Which rows of a list are people who are coming."""

import re
from collections.abc import Sequence

from meldhall.tournament.entrants.choices import Answer, Choices, Question, RowNumbers, spans
from meldhall.tournament.entrants.columns import Columns
from meldhall.tournament.entrants.contents import Column, is_unrated
from meldhall.tournament.entrants.header import is_repeat
from meldhall.tournament.entrants.headings import has, status
from meldhall.tournament.entrants.naming import name_in
from meldhall.tournament.entrants.report import LeftOutRow, Reading
from meldhall.tournament.entrants.rows import Row, quoted, some

_FOOTER = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|average|count|totaal|totale|totalt|razem|celkem|toplam|итого|всего|合計|合计)"
    r"( (players|entrants|entries))?(:.*| \d.*)?",
    re.IGNORECASE,
)
_REMARK = re.compile(r".*\S\s*(?:\((.+)\)|\s[-–—]\s(.+))")
_MOST_QUESTIONS = 5  # about single statuses; the rest are asked about together


def is_footer(row: Row) -> bool:
    """Beside the other half of a name, "Sum" and "Count" are somebody's."""
    cells = [row.cell(column) for column in range(3)]
    words = [cell for cell in cells if cell[:1].isalpha()]
    return any(map(_FOOTER.fullmatch, cells[:2])) and all(map(_FOOTER.fullmatch, words))


def text_of(row: Row) -> str:
    return ", ".join(cell.strip() for cell in row.cells if cell.strip())[:80]


def coming(
    rows: Sequence[Row], header: Row | None, columns: Columns, choices: Choices, reading: Reading
) -> list[tuple[Row, str]]:
    """Each such row with its name. The others, and the doubts, are added to the reading."""
    kept, found = RowNumbers(choices.keep_rows), []
    doubts: dict[tuple[str, bool], list[tuple[Row, str]]] = {}  # by what is odd, and whether they are let in meanwhile
    for row in rows:
        name, spare = name_in(row, columns.names), name_in(row, columns.spare)
        verdict, why = _verdict(row, name, columns.statuses)
        if row.number in kept and (name or spare):
            found.append((row, name or spare))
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
    reading.questions += [_question(why, named, is_in) for (why, is_in), named in doubts.items()]
    return found


def _verdict(row: Row, name: str, statuses: Sequence[Column]) -> tuple[str, str]:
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
    if said in ("yes", "no"):
        if has(column.title, "GONE"):
            return "gone" if said == "yes" else "staying"
        return (
            "staying"
            if said == "yes"
            else "gone"
            if column.says("COMING")
            else "unsure"
            if column.says("STATUS")
            else "staying"
        )
    if said == "unknown":  # one word that everybody has sets nobody apart
        return "unsure" if column.says("STATUS") and column.is_mixed and not is_unrated(cell) else "staying"
    if said == "gone" and not column.says("STATUS") and not column.is_statuses and len(cell.split()) > 1:
        return "unsure"  # a remark such as "refund please"
    return said


def _question(why: str, named: list[tuple[Row, str]], is_in: bool) -> Question:
    rows, is_one = spans(row.number for row, _ in named), len(named) == 1
    answers = [Answer("Enter them", Choices(keep_rows=rows)), Answer("Leave them out", Choices(skip_rows=rows))]
    who = f"{some([quoted(name) for _, name in named])} {'is' if is_one else 'are'}"
    return Question(f"{who} {why}. Do they play?", answers if is_in else answers[::-1])
