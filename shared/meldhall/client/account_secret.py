"""An account's secret: drawing it, reading a typed one, and what is derived from it. It never leaves the device."""

import re
import secrets
from hashlib import sha256

from meldhall.log.canonical import jcs
from meldhall.log.shuffle import seat_commitment
from meldhall.log.signatures import SigningKey
from meldhall.stream.refusal import Refusal

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32
_LENGTH = 28  # characters, which are 140 bits
_BETWEEN = re.compile(r"[\s\ufeff\u2010-\u2015-]")  # a word processor turns hyphens into dashes
_MISREAD = str.maketrans("oil", "011")
_SALTS = 1024  # without one, a server that used a table's id twice would know the seat's entropy the second time


class AccountSecret:
    """Only `text` shows it, so printing or logging one gives nothing away."""

    def __init__(self, characters: str) -> None:
        if stray := next((each for each in characters if each not in _ALPHABET), None):
            shown = f"“{stray}”" if stray.isascii() and stray.isprintable() else f"U+{ord(stray):04X}"
            raise Refusal("bad_secret", f"A secret has no {shown} in it")
        if len(characters) != _LENGTH:
            raise Refusal("bad_secret", f"A secret has {_LENGTH} letters and digits, and this has {len(characters)}")
        self._characters = characters

    @classmethod
    def draw(cls) -> "AccountSecret":
        return cls("".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)))

    @classmethod
    def read(cls, typed: str) -> "AccountSecret":
        """Forgives case, blanks, hyphens and letters that look like digits."""
        return cls(_BETWEEN.sub("", typed.lower()).translate(_MISREAD))

    @property
    def text(self) -> str:
        """In groups of four, for its owner to keep."""
        return "-".join(re.findall("....", self._characters))

    @property
    def login(self) -> str:
        """What the server is shown in its place."""
        return _derived("meldhall/1/login", self._characters)

    @property
    def key(self) -> str:
        """The public half of the Ed25519 key with which the account's seats sign."""
        return SigningKey(bytes.fromhex(_seed(self))).key

    def __repr__(self) -> str:
        return "AccountSecret(…)"


def seeds_at(secret: AccountSecret, table: str, seat: int) -> tuple[str, str]:
    """The account's own, and the one that a browser lends to a device which has only a link to this seat."""
    return _seed(secret), _derived("meldhall/1/lent-seed", _seed(secret), table, seat)


def draw_entropy(secret: AccountSecret, table: str, seat: int) -> str:
    """One that the account's other devices can find, so that any of them can reveal it."""
    return _entropy(secret, table, seat, secrets.randbelow(_SALTS))


def find_entropy(secret: AccountSecret, table: str, seat: int, commitment: str) -> str | None:
    """That with which another of the account's devices sat down, if it drew it so."""
    entropies = (_entropy(secret, table, seat, salt) for salt in range(_SALTS))
    return next((each for each in entropies if seat_commitment(table, seat, each) == commitment), None)


def _entropy(secret: AccountSecret, table: str, seat: int, salt: int) -> str:
    return _derived("meldhall/1/seat-entropy", _seed(secret), table, seat, salt)


def _seed(secret: AccountSecret) -> str:
    return _derived("meldhall/1/signing-key", secret._characters)


def _derived(*parts: str | int) -> str:
    return sha256(jcs(list(parts))).hexdigest()
