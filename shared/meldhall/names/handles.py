"""What an account's handle may be. It is a name that also goes into an address, and that nobody else may resemble."""

import re
import unicodedata

from meldhall.names.likeness import look_key
from meldhall.names.spelling import checked_name, visible
from meldhall.stream.refusal import Refusal

HANDLE_LENGTH = 30
ACCOUNT_PREFIX = "p"
ACCOUNT_ID = f"{ACCOUNT_PREFIX}-[a-z2-7]{{16}}"  # as part of a regular expression

_SIGNS = " _-.'’\u200c\u200d"  # the joiners are part of how Persian and Indian names are spelt


def checked_handle(text: str) -> str:
    try:
        handle = checked_name(text, HANDLE_LENGTH)
    except Refusal as refusal:
        raise Refusal("bad_handle", refusal.message.replace("A name", "A handle")) from None
    for character in handle:
        if unicodedata.category(character)[0] not in "LMN" and character not in _SIGNS:
            sign = f"“{character}”" if visible(character) else f"U+{ord(character):04X}"
            raise Refusal("bad_handle", f"A handle has letters, digits, spaces and _ - . ' only, and not {sign}")
    if not any(character.isalnum() for character in visible(handle)):
        raise Refusal("bad_handle", "A handle needs at least one letter or digit")
    if is_account_id(handle.lower()):
        raise Refusal("bad_handle", "A handle may not have the form of an account's id")
    return handle


def handle_key(name: str) -> str:
    """The same for a handle and all that look like it."""
    return look_key(name)


def is_account_id(text: str) -> bool:
    return re.fullmatch(ACCOUNT_ID, text) is not None
