"""Which columns make up the players' names."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from meldhall.entrants.choices import Answer, Choices, Question
from meldhall.entrants.contents import TEXT, Column
from meldhall.entrants.headings import has, is_in
from meldhall.entrants.rows import ListRow, fault, quoted

Parts = tuple[Column, ...]  # of one name, in order
_MOST_ANSWERS = 5


class Naming:
    """`parts` are the columns to use, and `spare` those that name somebody else in each row, such as the buyer."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[ListRow], chosen: Parts) -> None:
        self._columns, self._rows = columns, rows
        self.question: Question | None = None
        named = [each for each in columns if each.heading.part and each.kind == TEXT and not each.is_statuses]
        if not named and not any(each.is_full_names and not each.says("OTHER") for each in columns):
            named = [each for each in columns if each.heading.part and each.heading.is_known]
        buyers = self._ways([each for each in named if each.says("BUYER")])
        players = self._ways([each for each in named if each.says("PLAYER") and not each.says("BUYER")])
        plain = self._ways([each for each in named if not each.says("PLAYER") and not each.says("BUYER")])
        plain = plain or ([] if players else [(each,) for each in named if each.heading.part == "alias"])
        self.parts = chosen or (self._by_words(players, plain) if players or plain else self._by_contents(buyers))
        self.spare = next((way for way in (*plain, *buyers) if way != self.parts), ())

    def _ways(self, named: list[Column]) -> list[Parts]:
        """The ways in which the columns about one person give a name, the likeliest first."""
        known = {each.heading.part for each in named if each.heading.is_known}
        named = [
            each for each in named if each.heading.is_known or (each.heading.part not in known and each.is_varied_names)
        ]
        first, last, name, full, infix = (
            [each for each in named if each.heading.part == part] for part in ("first", "last", "name", "full", "infix")
        )
        if name and bool(first) != bool(last):  # beside just one half of a name, "name" is the other, or the whole
            if self._holds(name[0], (first or last)[0]):
                return [(name[0],)]
            first, last = first or name[:1], last or name[:1]
        if not (first and last):
            return [(each,) for each in full + name or first + last]
        if is_in(last[0].title, "FAMILY_FIRST") or has(last[0].title[-1:], "FAMILY_FIRST"):
            return [(last[0], first[0])]
        infix = infix or [each for each in self._columns if _is_infixes(each) and each not in first + last]
        if len(first) > 1 and len(last) > 1:
            return list(zip(first, last, strict=False))
        return [(first[0], *infix[:1], *last[:2])]

    def _holds(self, whole: Column, half: Column) -> bool:
        pairs = [(row.cell(whole.index), row.cell(half.index)) for row in self._rows if row.cell(half.index)]
        return 2 * sum(one != other and f" {other} " in f" {one.replace(',', ' ')} " for one, other in pairs) > len(
            pairs
        )

    def _by_words(self, players: list[Parts], plain: list[Parts]) -> Parts:
        """A column that says that it is the player's name beats one that says "name", which may be the buyer's."""
        sure = [way for way in players if way[0].heading.kinds - {"PLAYER", "FILLER"}]
        rest = [way for way in players if way not in sure and (not plain or (way[0].is_names and way[0].is_filled))]
        ways = sure or plain + rest
        if sure and plain and 2 * len(sure[0][0].cells) <= len(plain[0][0].cells):  # such as "Guest's name, if any"
            ways = plain + sure
        ways = [way for way in ways if way[0].is_filled] or ways if not sure else ways
        unnamed = [(each,) for each in self._columns if not each.heading.kinds and each.is_full_names]
        if self._repeats(ways[0]):
            ways = ways + unnamed
        elif not players:
            ways = ways + [(each,) for each in self._columns if (each,) not in ways and self._may_attend(each, ways[0])]
        parts = self._among(ways)
        if self.question and parts in plain and all("guest" in way[0].title.lower() for way in ways if way != parts):
            self.question = replace(self.question, required=False)
        if len(parts) == 1 and not self.question:
            return self._with_other_half(parts[0])
        return parts

    def _may_attend(self, column: Column, named: Parts) -> bool:
        """Whether it may name who plays: as "Name on ticket" does, or by agreeing with "Name" in some rows only."""
        if column in named or not (column.is_full_names and column.is_filled and column.variety == 1):
            return False
        if column.says("BUYER") or column.heading.part == "alias":
            return False
        if column.says("NAME") and has(column.title, "ORDER"):
            return True
        is_shared = any(
            one == other != "" for one, other in zip(self._names((column,)), self._names(named), strict=True)
        )
        is_sale = any(has(each.title, "ORDER") for each in self._columns)
        return not column.says("OTHER") and not column.heading.is_known and (is_shared or is_sale)

    def _by_contents(self, buyers: list[Parts]) -> Parts:
        texts = [each for each in self._columns if each.kind == TEXT]
        texts = texts or [each for each in self._columns if each.kind == "codes"]
        if not texts:
            raise fault('No column holds names; put a header above the list, such as "Name, Rating"')
        free = [each for each in texts if not each.heading.kinds & {"OTHER", "STATUS", "COMING", "BUYER"}]
        names = [each for each in free if each.is_names and not _is_infixes(each)]
        names = [each for each in names if each.is_filled] or names or [each for each in free if not each.is_statuses]
        if len(texts) == 1 and free:
            return (texts[0],)
        if not names or (buyers and not any(each.is_varied_names for each in names)):
            return self._ask(
                "No heading says who plays. Which names are the players'?", buyers or [(t,) for t in texts]
            )
        varied = [each for each in names if each.variety > 0.5 or len(each.cells) < 4] or names
        if len(varied) == 1 and (len(names) == 1 or varied[0].is_full_names):
            return (varied[0],)
        if all(each.is_full_names for each in varied):
            return self._among([(each,) for each in varied])
        one, other, *_ = varied if len(varied) > 1 else names
        infix = [each for each in texts if _is_infixes(each)][:1]
        ways: list[Parts] = [(one, *infix, other), (other, *infix, one)]
        singles: list[Parts] = [(each,) for each in sorted(names, key=lambda each: not each.is_full_names)]
        ways = singles + ways if singles[0][0].is_full_names else ways + singles
        return self._ask("Several columns may hold names. Which names are right?", ways)

    def _among(self, ways: list[Parts]) -> Parts:
        """Of two columns of names, one that repeats a name holds buyers, as nobody plays twice."""
        distinct = list({tuple(self._names(way)): way for way in reversed(ways)}.values())[::-1]
        distinct.sort(key=ways.index)
        once = [way for way in distinct if not self._repeats(way)]
        if len(distinct) == 1:
            return distinct[0]
        if len(once) == 1:
            others = {name for way in distinct if way != once[0] for name in self._names(way)}
            if once[0][0].heading.part or others & set(self._names(once[0])):
                return once[0]
        return self._ask(
            "Several columns hold names. Which are the players'?", once + [w for w in distinct if w not in once]
        )

    def _with_other_half(self, name: Column) -> Parts:
        """Beside single words, a column of more single words under an unknown heading may be the rest of the name."""
        for other in self._columns if not name.is_full_names and name.heading.part != "full" else ():
            is_unknown = not other.heading.is_known and not other.heading.kinds - {"NAME", "FILLER"}
            is_half = other.is_varied_names and other.is_filled and not other.is_full_names
            if other is not name and is_unknown and is_half and abs(other.index - name.index) <= 2:
                text = f"Column {other} may be a part of the names. Which names are right?"
                joined: list[Parts] = [(name, other), (other, name)]
                is_plain = is_in(name.title, "ENGLISH") and other.title.isascii() and not other.says("NAME")
                return self._ask(text, [(name,), *joined] if is_plain else [*joined, (name,)], required=not is_plain)
        return (name,)

    def _ask(self, text: str, ways: list[Parts], required: bool = True) -> Parts:
        answers = []
        for way in ways[:_MOST_ANSWERS]:
            examples = ", ".join(quoted(name) for name in islice(filter(None, self._names(way)), 2))
            where = " + ".join(f"{each.letter} {quoted(each.title)}" if each.title else each.letter for each in way)
            answers.append(Answer(f"{examples} from {where}", Choices(name_columns=",".join(c.letter for c in way))))
        self.question = Question(text, answers, required)
        return ways[0]

    def _names(self, way: Parts) -> list[str]:
        return [name_in(row, way) for row in self._rows]

    def _repeats(self, way: Parts) -> bool:
        names = list(filter(None, self._names(way)))
        return len(set(names)) < len(names)


def name_in(row: ListRow, parts: Parts) -> str:
    return " ".join(filter(None, (row.cell(column.index) for column in parts)))


def _is_infixes(column: Column) -> bool:
    """Whether it holds only such words as "van der"."""
    is_free = not column.heading.kinds - {"MIDDLE", "FILLER"}
    cells = set(column.cells[:200])
    return is_free and all(cell.islower() and all(is_in(word, "PARTICLES") for word in cell.split()) for cell in cells)
