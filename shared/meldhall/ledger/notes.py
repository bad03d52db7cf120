"""Signed notes (C2SP `signed-note`): a text, lines of signatures by named keys, and those keys as text (vkeys)."""

import re
from hashlib import sha256

from msgspec import Struct

from meldhall.ledger.fields import Malformed, in_base64, read_base64
from meldhall.log.signatures import SigningKey, is_signed_by

LOG_KEY, WITNESS_KEY = 1, 4  # the types of signature: Ed25519, and Ed25519 with a time (C2SP `tlog-cosignature`)
LONGEST_NOTE = 128 * 1024  # bytes
LONGEST_NAME = 200
MOST_SIGNATURES = 100


class Signature(Struct, frozen=True, gc=False):
    name: str
    key_id: bytes
    data: bytes

    def __str__(self) -> str:
        return f"— {self.name} {in_base64(self.key_id + self.data)}\n"


class NoteKey(Struct, frozen=True, gc=False):
    """A public key in hex, with its name and its type of signature. As text it is a vkey."""

    name: str
    type: int
    key: str

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + self._typed).digest()[:4]

    @property
    def _typed(self) -> bytes:
        return bytes([self.type]) + bytes.fromhex(self.key)

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{in_base64(self._typed)}"

    def sign(self, signer: SigningKey, text: str, time: int = 0) -> Signature:
        """Only a witness signs the `time`, in seconds since 1970."""
        stamp = time.to_bytes(8) if self.type == WITNESS_KEY else b""
        return Signature(self.name, self.id, stamp + bytes.fromhex(signer.sign_bytes(_message(text, stamp))))

    def is_named_by(self, signature: Signature) -> bool:
        return (signature.name, signature.key_id) == (self.name, self.id)

    def has_made(self, signature: Signature, text: str) -> bool:
        split = 8 if self.type == WITNESS_KEY else 0
        stamp, sig = signature.data[:split], signature.data[split:]
        return self.is_named_by(signature) and is_signed_by(self.key, sig.hex(), _message(text, stamp))


def _message(text: str, stamp: bytes) -> bytes:
    return (f"cosignature/v1\ntime {int.from_bytes(stamp)}\n{text}" if stamp else text).encode()


def checked_key_name(name: str) -> str:
    if not name or len(name) > LONGEST_NAME or not name.isprintable() or re.search(r"[\s+]", name):
        raise Malformed(f"A key's name has 1 to {LONGEST_NAME} printable characters, with no space and no plus sign")
    return name


def read_vkey(text: str, wanted: int) -> NoteKey:
    name, *rest = text.strip().split("+", 2)
    if len(rest) != 2:
        raise Malformed("A vkey is a name, 8 hex digits and a key in base64, joined by plus signs")
    typed = read_base64(rest[1], "The vkey's last part")
    if len(typed) != 33 or typed[0] not in (LOG_KEY, WITNESS_KEY):
        raise Malformed("The vkey is not that of an Ed25519 key")
    key = NoteKey(checked_key_name(name), typed[0], typed[1:].hex())
    if key.id.hex() != rest[0].lower():
        raise Malformed("The vkey's 8 hex digits do not fit its name and key: it was mistyped")
    if key.type != wanted:
        whose = {LOG_KEY: "a ledger's", WITNESS_KEY: "a witness's"}
        raise Malformed(f"This is {whose[key.type]} vkey, where {whose[wanted]} is wanted")
    return key


def read_signatures(lines: str) -> tuple[Signature, ...]:
    if not lines.endswith("\n"):
        raise Malformed("There must be at least one signature, and each must end with LF")
    if lines.count("\n") > MOST_SIGNATURES:
        raise Malformed(f"There may be at most {MOST_SIGNATURES} signatures")
    return tuple(map(_read_signature, lines[:-1].split("\n")))


def _read_signature(line: str) -> Signature:
    if not (found := re.fullmatch(r"— ([^\s+]+) (\S+)", line)):
        raise Malformed("A signature's line is a long dash, a key's name and base64, with a space between each")
    if len(data := read_base64(found[2], "A signature")) < 5:
        raise Malformed("A signature is too short")
    return Signature(found[1], data[:4], data[4:])
