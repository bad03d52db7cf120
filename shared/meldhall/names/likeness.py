"""Which names a reader would take for one another, by Unicode's list of confusable characters (UTS #39).

That list is made for web addresses, and alone would confuse Marnie with Mamie, and Ido with Idan in Hebrew. So it is
applied with the exceptions below. Nothing here is audited, so the rule and its data can change; `rebuild` then lists
the accounts under their new keys.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from meldhall.names.spelling import name_key, visible

Owner = TypeVar("Owner")

# Unicode lists these as O, l, rn, i, ae and oe, and the signs as other signs. Readers see the difference.
_TOLD_APART = '01mıæÆœŒ`"%'
# In other scripts, two letters that Unicode lists together are different letters, which those who read it tell apart.
_SCRIPTS_WITH_DUPLICATES = ("LATIN", "ARABIC")
_NO_SCRIPT = ("COMMON", "INHERITED")
_NEARLY_ALIKE = str.maketrans("i1|ı0", "llllo")
_DOTS = (
    (re.compile("(?<=[ij])\u0307"), ""),  # a dot on the letter's own dot
    (re.compile("ı(?=[\u0300-\u0314])"), "i"),  # an accent takes the dot's place on either
    (re.compile("\u064a(?![\\w\u0654])"), "\u0649\u0324"),  # only at a word's end do the Arabic yehs differ, by dots
)


class _Looks(NamedTuple):
    """Names are alike if they share a spelling, or share an outline and are not of the same `writing`."""

    spellings: frozenset[str]
    outlines: frozenset[tuple[str, str]]
    writing: tuple[str, int] | None  # the script and length of a name that its readers take letter by letter


class TakenNames(Generic[Owner]):
    """Names with their owners. Likeness is no single key: "lan" is like both "Ian" and "Lan", which are not alike."""

    def __init__(self) -> None:
        self._spellings: dict[str, Owner] = {}
        self._outlines: dict[tuple[str, str], dict[tuple[str, int] | None, Owner]] = {}

    def add(self, name: str, owner: Owner) -> None:
        looks = _looks(name)
        for spelling in looks.spellings:
            self._spellings.setdefault(spelling, owner)
        for outline in looks.outlines:
            self._outlines.setdefault(outline, {}).setdefault(looks.writing, owner)

    def like(self, name: str) -> Owner | None:
        """The owner of a name that a reader would take this one for."""
        looks = _looks(name)
        for spelling in sorted(looks.spellings):
            if spelling in self._spellings:
                return self._spellings[spelling]
        for outline in sorted(looks.outlines):
            for writing, owner in self._outlines.get(outline, {}).items():
                if writing is None or writing != looks.writing:
                    return owner
        return None


def look_key(name: str) -> str:
    """One key for all names that are alike, and for some that are only nearly so, such as Ian, Lan and 1an."""
    outline = _skeleton(name_key(_skeleton(visible(name, ""))))
    return name_key(outline).translate(_NEARLY_ALIKE).replace("rn", "m")


@lru_cache(maxsize=4096)  # each entry to a tournament is compared with all its entrants
def _looks(name: str) -> _Looks:
    shown = {visible(name, " "), visible(name, "")}  # a blank is a gap in one font, and nothing in another
    spellings = {name_key(name), *(name_key(_with_plain_signs(name_key(each))) for each in shown)}
    skeletons = [_skeleton(each) for each in shown]
    outlines = {("in any case", name_key(each)) for each in skeletons}
    outlines |= {("as written", each.replace("I", "l").replace("|", "l")) for each in skeletons}
    return _Looks(frozenset(spellings), frozenset(outlines), _writing(name_key(visible(name, ""))))


def _skeleton(name: str) -> str:
    """Each character as the one that it looks like. A capital I stays, so that letter case can still be folded."""
    if name.isascii():
        return name
    name = unicodedata.normalize("NFD", name)
    for pattern, plain in _DOTS:
        name = pattern.sub(plain, name)
    for _ in range(2):  # for what the first pass takes apart, such as a ligature
        name = unicodedata.normalize("NFKD", name.translate(_prototypes()))
    return " ".join(name.split())


def _with_plain_signs(name: str) -> str:
    """One form for each apostrophe, hyphen and so on, with the letters as they are."""
    if name.isascii():
        return name
    signs = (each for each in set(name) if _script(each) in _NO_SCRIPT)
    return name.translate({ord(sign): sign.translate(_prototypes()) for sign in signs})


def _writing(name: str) -> tuple[str, int] | None:
    scripts = set() if name.isascii() else set(map(_script, set(name))).difference(_NO_SCRIPT)
    if len(scripts) != 1 or scripts.intersection(_SCRIPTS_WITH_DUPLICATES):
        return None
    return scripts.pop(), len(name)


@lru_cache(maxsize=4096)
def _script(character: str) -> str:
    from confusable_homoglyphs.categories import alias

    return str(alias(character))


@cache
def _prototypes() -> dict[int, str]:
    """For `str.translate`: each confusable character, and the text that stands for all that look like it."""
    from confusable_homoglyphs.confusables import confusables_data  # a megabyte, which plain ASCII names do without

    # The library lists each pair in both directions, and puts right-to-left text between left-to-right marks.
    alike = {
        text.strip("\u200e"): [other["c"].strip("\u200e") for other in others]
        for text, others in confusables_data.items()
    }
    prototypes = {}
    for text, (other, *more) in alike.items():
        if len(text) == 1 and not more and (len(other) > 1 or len(alike[other]) > 1 or other < text):
            prototypes[text] = other.replace("l", "I") if text.isupper() else other
    for character in _TOLD_APART:
        if len(spelt_out := prototypes.pop(character)) > 1:  # what looks like "rn" looks like "m"
            prototypes = {text: other.replace(spelt_out, character) for text, other in prototypes.items()}
    return {ord(text): other for text, other in prototypes.items() if not text.isascii()}
