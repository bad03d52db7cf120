"""What a player's name may be. Names are public and permanent, so they are checked on the way in."""

import unicodedata
from typing import Literal

from meldhall.refusal import Refusal

HouseBot = Literal["random", "greedy", "strong"]

NAME_LENGTH = 60
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")  # would garble the text around


def checked_name(text: str, longest: int = NAME_LENGTH) -> str:
    """The name in composed form with single spaces, or a refusal that says what is wrong with it."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if len(name) > longest:
        raise Refusal("name_too_long", f"A name may have at most {longest} characters, and this one has {len(name)}")
    for character in name:
        if unicodedata.category(character) in ("Cc", "Cs") or character in _REORDERING:
            raise Refusal("bad_name", f"A name may not hold the control character U+{ord(character):04X}")
    if not any(unicodedata.category(character)[0] in "LNPS" for character in name):
        raise Refusal("bad_name", "A name needs at least one visible character")
    return name


def name_key(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
