"""The numbers and hashes in the ledger's text formats, each of which has exactly one spelling."""

import re
from base64 import b64decode, b64encode

from meldhall.ledger.tree import HASH_SIZE, LARGEST_SIZE
from meldhall.stream.refusal import Refusal


class Malformed(Refusal):
    """A key, checkpoint, proof or witness's message is not in its format."""

    def __init__(self, message: str) -> None:
        super().__init__("malformed", message)
        self.args = (message,)  # pickle and copy call the constructor with these


def in_base64(data: bytes) -> str:
    return b64encode(data).decode()


def read_base64(text: str, what: str) -> bytes:
    try:
        if in_base64(data := b64decode(text, validate=True)) == text:
            return data
    except ValueError:
        pass
    raise Malformed(f"{what} is not in base64")


def read_hash(text: str, what: str) -> bytes:
    if len(digest := read_base64(text, what)) != HASH_SIZE:
        raise Malformed(f"{what} must have {HASH_SIZE} bytes, and has {len(digest):,}")
    return digest


def read_number(text: str, what: str) -> int:
    if not re.fullmatch("0|[1-9][0-9]{0,18}", text) or int(text) > LARGEST_SIZE:
        raise Malformed(f"{what} must be a number below 2^63, with no sign and no leading zero")
    return int(text)


def read_text(data: bytes, what: str, longest: int) -> str:
    if len(data) > longest:
        raise Malformed(f"{what} may have at most {longest:,} bytes")
    try:
        text = data.decode()
    except UnicodeError:
        raise Malformed(f"{what} is not UTF-8") from None
    if re.search(r"[\0-\t\v-\x1f]", text):
        raise Malformed(f"{what} may hold no control character other than LF")
    return text
