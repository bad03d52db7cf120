"""What the director may decide about a list, and the questions that ask them to."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from meldhall.entrants.rows import fault, quoted

NONE = "none"
_SPAN = re.compile(r"([0-9]{1,7})(?:-([0-9]{1,7}))?")


class Choices(Struct, frozen=True, omit_defaults=True):
    """What is left out is judged from the list. A column is its letter or heading, and rows are such as `3,7-9`."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    name_columns: str | None = None
    rating_column: str | None = None
    status_column: str | None = None
    skip_rows: str | None = None
    keep_rows: str | None = None

    def given(self) -> dict[str, str | int]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def plus(self, answer: "Choices") -> "Choices":
        """Rows add up, and any other choice replaces the earlier one."""
        changes = answer.given()
        for name in ("skip_rows", "keep_rows"):
            if name in changes and (earlier := getattr(self, name)):
                changes[name] = f"{earlier},{changes[name]}"
        return replace(self, **changes)


class Answer(Struct, frozen=True):
    """To give this answer, read the list again with these choices added."""

    label: str
    choices: Choices

    def worded(self, spelt: Callable[[str, str], str]) -> str:
        """`spelt` words one choice, as a flag or as a parameter."""
        return f"{self.label} ({' '.join(spelt(name, str(value)) for name, value in self.choices.given().items())})"


class Question(Struct, frozen=True):
    """The list has been read by the first answer. Unless one is `required`, a program may go on with that."""

    text: str
    answers: list[Answer]
    required: bool = True


class RowNumbers:
    """The rows that a choice such as `3,7-9` names."""

    def __init__(self, text: str | None) -> None:
        self._spans = []
        for part in filter(None, (text or "").replace(" ", "").split(",")):
            if not (found := _SPAN.fullmatch(part)) or int(found[2] or found[1]) < int(found[1]):
                raise fault(f"{quoted(part)} names no rows; write them as 3,7-9")
            self._spans.append(range(int(found[1]), int(found[2] or found[1]) + 1))

    def __contains__(self, number: int) -> bool:
        return any(number in span for span in self._spans)


def spans(numbers: Iterable[int]) -> str:
    """3, 7, 8 and 9 as `3,7-9`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
