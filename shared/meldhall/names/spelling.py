"""What a player's name may be. Names are public and permanent, so they are checked on the way in."""

import unicodedata
from typing import Literal

from meldhall.stream.refusal import Refusal

HouseBot = Literal["random", "greedy", "strong", "master"]

NAME_LENGTH = 60
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")  # would garble the text around
# Drawn as an empty space, though Unicode classes them as signs or letters: the blank braille cell, the half fill space,
# the object replacement, two Egyptian blanks, the Khitan filler and the null notehead.
_BLANK = "\u2800\u303f\ufffc\U00013441\U00013442\U00016fe4\U0001d159"
_IGNORABLE = r"\p{Default_Ignorable_Code_Point}"


def checked_name(text: str, longest: int = NAME_LENGTH) -> str:
    """The name in composed form with single spaces, or a refusal that says what is wrong with it.

    Joiners and variation selectors stay, since many scripts are spelt with them.
    """
    name = plain_text(text, longest)
    if not any(unicodedata.category(character)[0] in "LNPS" for character in visible(name)):
        raise Refusal("bad_name", "A name needs at least one visible character")
    return name


def checked_words(what: str, text: str, longest: int) -> str:
    """Text as plain as a name. A refusal calls it `what`, such as "The reason"."""
    try:
        return checked_name(text, longest)
    except Refusal as refusal:
        raise Refusal("bad_request", refusal.message.replace("A name", what)) from None


def plain_text(text: str, longest: int) -> str:
    """`checked_name` for a name that a log holds already, and which may therefore be blank."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if len(name) > longest:
        raise Refusal("name_too_long", f"A name may have at most {longest} characters, and this one has {len(name)}")
    for character in name:
        if unicodedata.category(character) in ("Cc", "Cs") or character in _REORDERING:
            raise Refusal("bad_name", f"A name may not hold the control character U+{ord(character):04X}")
    return name


def visible(name: str, blank: str = " ") -> str:
    """The name without the characters that show nothing. Those that may take up room are replaced by `blank`."""
    if not name.isascii():
        import regex  # only here, so that commands start without it

        name = regex.sub(rf"(?V1)[{_BLANK}[{_IGNORABLE}&&\p{{Letter}}]]", blank, name)  # the Hangul fillers are letters
        name = regex.sub(rf"[{_IGNORABLE}\p{{Format}}]", "", name)
    return " ".join(name.split())


def name_key(name: str) -> str:
    """What a search finds a name by. Stores hold it, so it cannot change; `likeness.py` says which names look alike."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
