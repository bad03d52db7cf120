"""What cells hold, whatever their heading says."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from statistics import median

from meldhall.entrants.headings import heading, is_in, status
from meldhall.entrants.rows import ListRow, letter, quoted
from meldhall.names.spelling import NAME_LENGTH
from meldhall.tournament.plan import HIGHEST_RATING

INVISIBLE = "\u200b\u200e\u200f\u2060 "
TEXT, NUMBERS = "text", "numbers"
_SAMPLE = 200  # cells of a column that tell what it holds
_KINDS = {
    "email addresses": re.compile(r".*\w@\w.*"),
    "links": re.compile(r"(https?://|www\.)\S+"),
    "dates or times": re.compile(
        r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|.*\b\d{1,2}:\d\d\b.*|\d\d? \w{3,9}\.? \d{4}"
    ),
    "phone numbers or ids": re.compile(r"\+?(?=(?:\D*\d){8})[\d\s()/-]{9,}"),
    NUMBERS: re.compile(r"['+]?\d[\d.,'’\s]*([eE]\+?\d+)?"),
    "amounts": re.compile(r"[$€£₹¥] ?[\d.,]+|[\d.,]+ ?[$€£₹¥%]"),
    "codes": re.compile(r"#\w+|[A-Za-z]{1,5}[-_]\w*\d[\w-]*|(?=(?:\D*\d){4})[A-Z\d-]+|(?=.*\d)[\da-f-]{8,}"),
}
_WHOLE = re.compile(r"\+?(\d{1,7}|[1-9]\d{0,2}(?:[.,'’ ]\d{3}){1,2})(?:[.,]0{1,2}|[.,]0{4,})?")
_EXPONENT = re.compile(r"\d(\.\d{1,15})?e\+?0?\d", re.IGNORECASE)


def type_of(cell: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(cell[:200])), TEXT)


def is_unrated(cell: str) -> bool:
    return cell.strip(INVISIBLE) in ("", "-", "–", "—", "?") or (
        is_in(cell, "UNRATED") and not re.search(r"[\d#]", cell)
    )


def rating_in(cell: str) -> int | None:
    """A rating is whole, so "1.820" and "1,820" can only be thousands."""
    text = unicodedata.normalize("NFKC", cell[:100]).strip(INVISIBLE).removeprefix("'")
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text).normalize():f}".replace(".", " point ")  # so that no fraction passes for thousands
    rating = int(re.sub(r"\D", "", found[1])) if (found := _WHOLE.fullmatch(text)) else None
    return rating if rating is not None and rating <= HIGHEST_RATING else None


def is_name(cell: str) -> bool:
    """Whether it is spelt as people's names are: a few words of letters."""
    letters = all(unicodedata.category(each)[0] in "LMZ" or each in ".,'’-·・\u200c\u200d" for each in cell[:100])
    return letters and len(cell) <= NAME_LENGTH and 1 <= len(cell.split()) <= 6 and any(map(str.isalpha, cell))


def _is_whole(name: str) -> bool:
    """Chinese and Korean names are written without a space."""
    return len(name.split()) > 1 or bool(re.fullmatch(r"[\u4e00-\u9fff\uac00-\ud7af]{2,5}", name))


class Column:
    """`cells` are those below the header that are not empty."""

    def __init__(self, index: int, header: ListRow | None, rows: Sequence[ListRow]) -> None:
        self.index, self.letter = index, letter(index)
        self.title = " ".join(header.cell(index).split()) if header else ""
        self.heading = heading(self.title)
        self.cells = [cell for row in rows if (cell := row.cell(index))]
        self._rows = len(rows)
        self._sample = self.cells[:_SAMPLE]

    def __str__(self) -> str:
        examples = ", ".join(quoted(each[:30]) for each in list(dict.fromkeys(self._sample))[:2])
        return f"{self.letter}{f' {quoted(self.title)}' if self.title else ''} ({examples})"

    def says(self, kind: str) -> bool:
        return kind in self.heading.kinds

    @cached_property
    def kind(self) -> str:
        kinds = [type_of(cell) for cell in self._sample if not is_unrated(cell)]
        return next((kind for kind in _KINDS if kinds and 2 * kinds.count(kind) >= len(kinds)), TEXT)

    @cached_property
    def is_counting(self) -> bool:
        """Whether it just numbers the rows, from 1, or for three rows or more from anywhere."""
        numbers = [rating_in(cell.rstrip(".")) for cell in self.cells]
        start = numbers[0] if len(numbers) > 2 and numbers[0] is not None else 1
        return 2 * len(numbers) > self._rows and numbers == list(range(start, start + len(numbers)))

    @cached_property
    def is_statuses(self) -> bool:
        return 2 * sum(status(cell) != "unknown" for cell in self._sample) > len(self._sample)

    @cached_property
    def is_names(self) -> bool:
        return (
            self.kind == TEXT and 3 * sum(map(is_name, self._sample)) >= 2 * len(self._sample) and not self.is_statuses
        )

    @property
    def is_varied_names(self) -> bool:
        return self.is_names and self.variety > 0.5

    @cached_property
    def is_full_names(self) -> bool:
        return self.is_names and 3 * sum(map(_is_whole, self._sample)) >= 2 * len(self._sample)

    @cached_property
    def is_ratings(self) -> bool:
        """Whether its numbers are of the size of ratings, and are neither years nor a count."""
        numbers = [number for cell in self._sample if (number := rating_in(cell))]
        if self.kind != NUMBERS or not numbers or self.is_counting:
            return False
        is_years = len(numbers) > 2 and all(1930 <= number <= 2030 for number in numbers)
        return 600 <= median(numbers) <= 2900 and max(numbers) < 3500 and not is_years

    @property
    def is_filled(self) -> bool:
        return 3 * len(self.cells) >= 2 * self._rows

    @property
    def variety(self) -> float:
        """1 if no cell is repeated."""
        return len(set(self.cells)) / len(self.cells)

    @cached_property
    def is_mixed(self) -> bool:
        """Whether it sets rows apart, other than as those who have gone and all the rest."""
        others = {cell for cell in self.cells if status(cell) != "gone"}
        return len(others) > 1 or not self.is_filled
