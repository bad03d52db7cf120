"""A record's bytes as numbered lines, each sorted by its shape. Nothing here knows the players or the game."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from meldhall.stream.refusal import Refusal

MAX_BYTES = 1_048_576
_LONGEST_MESSAGE = 750

HEAD_WORDS = ("rules", "players", "dealer", "scores")
DEAL_WORDS = ("up", "wild", "house", "stock")
KEYWORDS = frozenset((*HEAD_WORDS, *DEAL_WORDS, "reshuffle", "hand"))
ONLY_SPACES = 'put only spaces between players, as in "players: Ann Bo"'

# Phones and word processors curl the quotes that people type.
_NAME = re.compile(r'\s*(?:"([^"]*)"|“([^"“”]*)”|([^\s"#:]+))(?![^\s#:])')
_BREAK = re.compile(r"\r\n|\r|\n")


class RecordLine(Struct, frozen=True, gc=False):
    """`field` is `KEYWORD: rest`, `cards` is `NAME: rest`, and `move` is `NAME rest`."""

    number: int
    text: str
    shape: Literal["hand", "field", "cards", "move", "unreadable"]
    word: str  # the keyword in lower case, or the name; of an unreadable line, the reason
    rest: str = ""  # with its comment, if any


class BadLine(Refusal):
    """A refusal, and the line of the record that earned it."""

    def __init__(self, line: int, code: str, message: str) -> None:
        if len(message) > _LONGEST_MESSAGE:  # it may repeat a player's name, which can be of any length
            kept = (_LONGEST_MESSAGE - 1) // 2
            message = f"{message[:kept]}…{message[-kept:]}"
        super().__init__(code, message)
        self.line = line
        self.args = line, code, message  # pickle and copy call the constructor with these

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


@contextmanager
def reading(line: RecordLine) -> Iterator[None]:
    """Blames the line for any refusal. A head or a deal has only one code, whatever the rules would call the fault."""
    try:
        yield
    except Refusal as refusal:
        raise BadLine(line.number, "bad_record", refusal.message) from None


def unreadable(message: str) -> Refusal:
    return Refusal("bad_record", message)


def cited(text: str) -> str:
    """A user's words, short enough for a message."""
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def decode(data: bytes | str) -> str:
    raw = data[: MAX_BYTES + 1].encode(errors="surrogatepass") if isinstance(data, str) else data
    if len(raw) > MAX_BYTES:
        advice = "give a longer match's log to `meldhall verify`, or check it in parts"
        raise BadLine(1, "bad_record", f"a record may be at most 1 MB ({MAX_BYTES:,} bytes); {advice}")
    not_text = BadLine(1, "bad_record", "this is not text in UTF-8, or UTF-16 with a BOM; save it as UTF-8 plain text")
    try:
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text[:2]:  # UTF-32, or UTF-16 without its BOM
        raise not_text
    return text


def split(text: str) -> list[str]:
    """Lines as an editor counts them; `str.splitlines` breaks at more."""
    return _BREAK.split(text)


def lines_of(text: str) -> Iterator[RecordLine]:
    """All lines but the blank ones and the comments."""
    for number, whole in enumerate(split(text), 1):
        said = whole.strip()
        if said and not said.startswith("#"):
            yield _line(number, said)


def _line(number: int, text: str) -> RecordLine:
    opening = _NAME.match(text)
    if opening is None:
        return RecordLine(number, text, "unreadable", _name_fault(text))
    word, rest = opening[opening.lastindex or 0], text[opening.end() :].lstrip()
    keyword = word.lower() if opening[3] and word.lower() in KEYWORDS else None
    if keyword == "hand":
        if uncommented(rest):
            return RecordLine(
                number, text, "unreadable", '"hand" stands alone on its line; put anything else after a #'
            )
        return RecordLine(number, text, "hand", keyword)
    if rest.startswith(":"):
        return RecordLine(number, text, "field" if keyword else "cards", keyword or word, rest[1:])
    if keyword:
        return RecordLine(number, text, "unreadable", f'{cited(word)} needs a colon after it, as in "{keyword}: …"')
    return RecordLine(number, text, "move", word, rest)


def uncommented(rest: str) -> str:
    """For the rest of a line that names no player; in a name, # opens no comment."""
    return rest.partition("#")[0].strip()


def names_in(rest: str) -> list[str]:
    names, at = [], 0
    while found := _NAME.match(rest, at):
        if found[3] and found[3].lower() in KEYWORDS:
            raise unreadable(f"{found[3]} is a keyword; as a name it goes in double quotes")
        names.append(found[found.lastindex or 0])
        at = found.end()
    if uncommented(rest[at:]):
        raise unreadable(_name_fault(rest[at:].strip()))
    return names


def written(name: str) -> str:
    """A name as a record spells it."""
    bare = _NAME.fullmatch(name)
    return name if bare and bare[3] == name and name.lower() not in KEYWORDS and name[0] != "“" else f'"{name}"'


def _name_fault(text: str) -> str:
    if text.startswith(":"):
        return "a colon is out of place; a name that holds one goes in double quotes"
    if re.match(r'"[^"]*",', text):
        return f"a comma is out of place; {ONLY_SPACES}"
    return f"the double quotes in {cited(text)[1:-1]} must go round one whole name, with a blank or a colon after"
