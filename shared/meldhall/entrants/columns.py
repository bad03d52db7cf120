"""What each column of a list is used for, or why it is left out."""

from collections.abc import Sequence

from meldhall.entrants.choices import NONE, Answer, Choices, Question
from meldhall.entrants.contents import NUMBERS, TEXT, Column
from meldhall.entrants.headings import asks_if_gone, has, status
from meldhall.entrants.naming import Naming
from meldhall.entrants.report import ListColumn, Use
from meldhall.entrants.rows import ListRow, fault, quoted, some


class Columns:
    """`statuses` are the columns that may say that somebody is not coming."""

    def __init__(self, header: ListRow | None, rows: Sequence[ListRow], choices: Choices) -> None:
        width = max(len(row.cells) for row in (*rows, header or rows[0]))
        self._all = [Column(index, header, rows) for index in range(width)]
        self.filled = [each for each in self._all if each.cells]
        self._choices, self._rows = choices, rows
        self.questions: list[Question] = []
        self.names: tuple[Column, ...] = ()
        self.spare: tuple[Column, ...] = ()
        self.rating: Column | None = None
        self.statuses: list[Column] = []

    def judge(self) -> None:
        choices = self._choices
        naming = Naming(self.filled, self._rows, self._chosen_names(choices.name_columns))
        self.names, self.spare = naming.parts, naming.spare
        self.questions += filter(None, [naming.question])
        others = [each for each in self.filled if each not in self.names]
        self.rating = self._chosen(choices.rating_column) if choices.rating_column else self._rating(others)
        if choices.status_column:
            self.statuses = list(filter(None, [self._chosen(choices.status_column)]))
        else:
            self.statuses = [each for each in others if each is not self.rating and _is_status(each)]

    def described(self) -> list[ListColumn]:
        uses: dict[Column | None, Use] = dict.fromkeys(self.statuses, "status")
        uses[self.rating] = "rating"
        uses.update(dict.fromkeys(self.names, "name"))
        return [
            ListColumn(each.letter, each.title[:60], "".join(each.cells[:1])[:60], use, "" if use else self._why(each))
            for each in self._all
            if (use := uses.get(each)) or each.cells
        ]

    def _chosen_names(self, choice: str | None) -> tuple[Column, ...]:
        if not choice:
            return ()
        is_one = any(each.title.casefold() == choice.casefold() for each in self._all)
        return tuple(dict.fromkeys(self._find(each) for each in ([choice] if is_one else choice.split(","))))

    def _chosen(self, choice: str) -> Column | None:
        return None if choice.casefold() == NONE else self._find(choice)

    def _find(self, choice: str) -> Column:
        wanted = choice.strip().casefold()
        found = [each for each in self._all if each.letter.casefold() == wanted]
        if found := found or [each for each in self._all if each.title.casefold() == wanted != ""]:
            return found[0]
        known = some([f"{each.letter} {quoted(each.title or each.cells[0])}" for each in self.filled], 12)
        raise fault(f"There is no column {quoted(choice)}; there are {known}")

    def _rating(self, others: list[Column]) -> Column | None:
        worded = [each for each in others if each.heading.is_rating and not (each.says("OTHER") and _is_about(each))]
        numbers = [each for each in others if each.kind == NUMBERS and not each.is_counting]
        tiers = (
            [each for each in worded if each.title.casefold() in ("rating", "ratings")],
            [each for each in worded if each.says("RATING") and (each.kind == NUMBERS or each.heading.is_known)],
            [each for each in worded if each.says("RATING_IF_NUMBERS") and each in numbers],
            [each for each in worded if each.is_ratings],
        )
        if found := next(filter(None, tiers), None):
            return (
                found[0] if len(found) == 1 else self._ask("Several columns hold ratings. Which is for seeding?", found)
            )
        unknown = [each for each in numbers if not each.heading.kinds - {"FILLER"}]
        if not any(each.title for each in self.filled if each.kind != TEXT) and not self.names[0].heading.part:
            if len(unknown) > 1:  # nothing but their size tells the columns of a list without a header apart
                return self._ask(
                    "Several columns hold numbers. Which holds ratings?",
                    sorted(unknown, key=lambda c: not c.is_ratings),
                )
            return unknown[0] if unknown else None
        likely = [each for each in unknown if each.is_ratings]
        if len(likely) == 1 and not self.names[0].heading.part:
            return likely[0]
        if not likely:
            return None
        # In English an unknown heading is seldom a word for ratings, and in another language it mostly is.
        is_english = any(has(each.title, "ENGLISH") for each in self.names)
        return self._ask(f"Column {likely[0]} may hold ratings. Does it?", likely, is_english or len(likely) > 1)

    def _ask(self, text: str, columns: list[Column], required: bool = True) -> Column:
        answers = [Answer(f"Ratings from {each}", Choices(rating_column=each.letter)) for each in columns[:4]]
        self.questions.append(Question(text, [*answers, Answer("No ratings", Choices(rating_column=NONE))], required))
        return columns[0]

    def _why(self, column: Column) -> str:
        if column.is_counting:
            return "a count"
        if column.kind != TEXT:
            return column.kind
        if column.says("BUYER") and column.is_names:
            return "not the player's name"
        if column.heading.part == "middle":
            return "middle names"
        if column.heading.part or (column.is_full_names and not column.heading.kinds):
            return "other names"
        return "other text"


def _is_about(column: Column) -> bool:
    """Whether a heading such as "Rating date" or "FIDE ID" is about ratings, and holds none."""
    said = column.title.casefold()
    return (
        any(word in said for word in ("date", "change", "id", "code", "number")) and not column.is_ratings
    ) or "date" in said


def _is_status(column: Column) -> bool:
    if asks_if_gone(column.title):
        return True
    if column.says("COMING") and (column.is_statuses or (column.kind == TEXT and column.heading.is_known)):
        return True
    if column.kind != TEXT or (column.heading.part and not column.is_statuses):
        return False
    return column.says("STATUS") or any(status(cell) in ("gone", "unsure") for cell in set(column.cells))
