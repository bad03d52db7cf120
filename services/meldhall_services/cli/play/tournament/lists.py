"""Reading a list of entrants at a terminal: the flags that steer it, its notices and its questions."""

import shlex
import sys
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from typer import Option, prompt

from meldhall.entrants import LARGEST_FILE, Answer, Choices, Question, examine, settled
from meldhall.tournament.plan import Applicant
from meldhall_services.cli.terminal import files
from meldhall_services.cli.terminal.output import warn


def _choice(metavar: str, explanation: str, **more: Any) -> Any:
    return Option(metavar=metavar, help=explanation, rich_help_panel="To read the list otherwise", **more)


@dataclass(frozen=True)
class ListFlags:
    """The fields of `Choices`."""

    name_columns: Annotated[str | None, _choice("COLUMNS", "Letters or headings, in a name's order: C,B.")] = None
    rating_column: Annotated[str | None, _choice("COLUMN", "A letter or heading, or none.")] = None
    status_column: Annotated[str | None, _choice("COLUMN", "Says who is not coming; or none.")] = None
    header_row: Annotated[int | None, _choice("ROW", "The header's row; 0 if there is none.", min=0)] = None
    skip_rows: Annotated[str | None, _choice("ROWS", "Leave these out: 3,7-9.")] = None
    keep_rows: Annotated[str | None, _choice("ROWS", "Enter these, whatever their status.")] = None
    sheet: Annotated[str | None, _choice("NAME", "Of a workbook.")] = None
    encoding: Annotated[str | None, _choice("NAME", "Of a text, such as windows-1250.")] = None
    separator: Annotated[str | None, _choice("NAME", "comma, semicolon, tab or bar.")] = None


def read_list(file: str, given: ListFlags) -> list[Applicant]:
    """Everything that is said goes to standard error, and questions are asked only of a person."""
    with files.reading(file) as opened:
        data = opened.read(LARGEST_FILE + 1)
    choices = Choices(**asdict(given))
    reading = examine(data, choices)
    while reading.questions and sys.stdin.isatty() and sys.stderr.isatty():
        choices = choices.plus(_asked(reading.questions[0]).choices)
        reading = examine(data, choices)
    for note in reading.notes:
        warn(note, style="")
    applicants = settled(reading, _flag)
    for question in reading.questions:
        taken, *others = question.answers
        warn(f"{question.text} Taken as: {taken.label}. Otherwise {'; '.join(map(_way, others))}")
    return applicants


def _asked(question: Question) -> Answer:
    warn(question.text)
    answers = {str(number): answer for number, answer in enumerate(question.answers, 1)}
    for number, answer in answers.items():
        warn(f"  {number}. {_way(answer)}", style="")
    while (typed := prompt(f"Type a number from 1 to {len(answers)}", err=True).strip()) not in answers:
        pass
    return answers[typed]


def _way(answer: Answer) -> str:
    return answer.worded(_flag)


def _flag(name: str, value: str) -> str:
    return f"--{name.replace('_', '-')} {shlex.quote(value)}"
