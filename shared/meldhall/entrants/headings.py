"""What the words of a heading, or of a status, say."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from meldhall.entrants import vocabulary as words

Part = Literal["full", "name", "first", "last", "infix", "middle", "alias"]
_LONGEST = 120  # characters of a cell that are looked at
_LONGEST_PHRASE = 3  # words
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_PLAIN = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae"})
_HEADING = (
    *("NAME", "FULL", "FIRST", "LAST", "INFIX", "MIDDLE", "ALIAS", "PLAYER", "BUYER"),
    *("RATING", "RATING_IF_NUMBERS", "RATING_IF_HIGH", "STATUS", "COMING", "OTHER", "FILLER"),
)
_STATUS = ("GONE", "UNSURE", "STAYING", "YES", "NO")


class Heading(Struct, frozen=True):
    """`kinds` name the lists of the vocabulary that its words are in. It `is_known` if every word is in one."""

    kinds: frozenset[str]
    is_known: bool
    part: Part | None

    @property
    def is_rating(self) -> bool:
        return any(kind.startswith("RATING") for kind in self.kinds)


@lru_cache(4096)
def heading(cell: str) -> Heading:
    if len(cell) > _LONGEST or re.search(r"[;\t|@]", cell):
        return Heading(frozenset(), False, None)
    kinds, unknown = _kinds(re.sub(r"\(.*\)", " ", cell).strip() or cell, _HEADING)
    remark = _kinds(" ".join(re.findall(r"\((.*)\)", cell)), ("FIRST", "LAST", "BUYER", "PLAYER"))[0]
    kinds |= remark if kinds & {"NAME", "FIRST", "LAST", "FULL"} else set()
    if any(word.endswith(tuple(words.OTHER_ENDINGS.split())) for word in unknown):
        kinds.add("OTHER")
    if any("rating" in word and not re.search("(ope|deco|b)rating", word) for word in unknown):
        kinds.add("RATING")
    if any(word.endswith("status") for word in unknown):
        kinds.add("STATUS")
    if any(re.fullmatch(r".{3,}(name|naam|navn|namn|nimi)", word) for word in unknown):
        kinds.add("NAME")
    if re.search("[#№]", cell):
        kinds.add("OTHER")
    return Heading(frozenset(kinds), not unknown and bool(kinds - {"FILLER"}), _part(kinds, cell))


def _part(kinds: set[str], cell: str) -> Part | None:
    is_a_persons = kinds & {"FULL", "FIRST", "LAST"} and not re.search(r"(first|last)(?![\W_]*name)", cell.lower())
    is_sentence = kinds & {"NAME", "FULL"} and kinds & {"PLAYER", "FULL", "FIRST", "LAST"} and len(tokens(cell)) > 4
    if any(kind.startswith(("RATING", "STATUS")) for kind in kinds):
        return None
    if "OTHER" in kinds and not is_a_persons and not is_sentence:
        return None
    halves = kinds & {"FIRST", "LAST"}
    said = set(tokens(cell))
    # "Nom et prénom" and "Ad Soyad" name both halves, where "Nom de famille" and "Name (last)" name one.
    joined = "NAME" in kinds and halves and (not said & {"first", "last", "given"} or said & {"and"})
    if "FULL" in kinds or len(halves) == 2 or joined:
        return "full"
    parts: dict[str, Part] = {"INFIX": "infix", "MIDDLE": "middle", "FIRST": "first", "LAST": "last", "NAME": "name"}
    parts |= {"ALIAS": "alias", "PLAYER": "name", "BUYER": "name"}
    return next((part for kind, part in parts.items() if kind in kinds), None)


@lru_cache(4096)
def status(cell: str) -> Literal["gone", "unsure", "staying", "yes", "no", "unknown"]:
    if cell in ("1", "0"):
        return "yes" if cell == "1" else "no"
    kinds, unknown = _kinds(cell, _STATUS)
    if "GONE" in kinds:
        is_plain = len(unknown) <= 1 or unknown[0] in ("by", "durch", "vom", "par", "por", "door")
        return "gone" if is_plain and not kinds & {"UNSURE", "NO"} and "not" not in unknown else "unsure"
    if "UNSURE" in kinds:
        return "unsure"
    if kinds & {"YES", "NO"}:
        first = tokens(cell)[0]
        if is_in(first, "YES") or is_in(first, "NO"):
            return "yes" if is_in(first, "YES") else "no"
    return "staying" if "STAYING" in kinds and not {"not", "nicht", "niet"} & set(unknown) else "unknown"


@lru_cache(4096)
def asks_if_gone(title: str) -> bool:
    """Whether a heading is such as "Refunded?" or "Cancelled on", and not "Refund policy accepted"."""
    kinds, unknown = _kinds(title, ("GONE", "BESIDE_GONE"))
    return "GONE" in kinds and not unknown


def is_in(cell: str, kind: str) -> bool:
    """Whether the cell is one word or phrase of that list of the vocabulary."""
    return "".join(tokens(cell)) in _index((kind,))


def has(cell: str, kind: str) -> bool:
    return bool(_kinds(cell, (kind,))[0])


def tokens(cell: str) -> list[str]:
    """The words, without case or accents. Marks that are vowels, as in Indian scripts, stay."""
    text = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", cell[:_LONGEST]))
    text = unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", text)).casefold().translate(_PLAIN)
    return "".join(each if unicodedata.category(each)[0] in "LM" else " " for each in text).split()


@cache
def _index(kinds: tuple[str, ...]) -> dict[str, str]:
    """Each word's kind; of two, the earlier."""
    return {"".join(tokens(word)): kind for kind in reversed(kinds) for word in getattr(words, kind).split()}


def _kinds(cell: str, among: tuple[str, ...]) -> tuple[set[str], list[str]]:
    """The kinds of the longest phrases that are known, and the words that are not."""
    index, kinds, unknown = _index(among), set[str](), list[str]()
    unspaced = bool(_UNSPACED.search(cell))
    rest = tokens(cell)
    if unspaced:
        rest = [piece for word in rest for piece in (word if _UNSPACED.search(word) else [word])]
    if len(rest) > 1 and re.fullmatch("[a-rt-z]", rest[-1]):  # as in "Player A"
        unknown.append(rest.pop())
    while rest:
        for length in range(min(len(rest), 6 if unspaced else _LONGEST_PHRASE), 0, -1):
            if kind := index.get("".join(rest[:length])):
                # After a word for a person, 名 is their name and not just its first half.
                kinds.add("NAME" if rest[0] == "名" and length == 1 and kinds else kind)
                break
        else:
            halves = next((pair for pair in _splits(rest[0]) if all(half in index for half in pair)), ())
            kinds.update(index[half] for half in halves)
            unknown += [] if halves else [rest[0]]
        rest = rest[length:]
    return kinds, unknown


def _splits(word: str) -> list[tuple[str, str]]:
    """The ways in which it may be two words written as one, as "Spielername" and "playersname" are."""
    return [(word[:at], word[at:]) for at in range(4, len(word) - 3)] if len(word) <= 30 else []
