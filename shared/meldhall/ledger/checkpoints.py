"""Checkpoints (C2SP `tlog-checkpoint`): a ledger's origin, size and root, signed by its server and its witnesses."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from meldhall.ledger.fields import Malformed, in_base64, read_hash, read_number, read_text
from meldhall.ledger.notes import LOG_KEY, LONGEST_NOTE, NoteKey, Signature, read_signatures
from meldhall.log.signatures import SigningKey


class Checkpoint(Struct, frozen=True, gc=False):
    """`text` is what is signed. It has the three fields, and may go on with lines that mean nothing here."""

    origin: str
    size: int
    root: bytes
    text: str
    signatures: tuple[Signature, ...]

    def __str__(self) -> str:
        return f"{self.text}\n{''.join(map(str, self.signatures))}"

    def adding(self, signatures: Iterable[Signature]) -> "Checkpoint":
        return replace(self, signatures=(*self.signatures, *signatures))

    def signature_of(self, key: NoteKey) -> Signature | None:
        """A true one."""
        return next((each for each in self.signatures if key.has_made(each, self.text)), None)

    def has_false_signature_of(self, key: NoteKey) -> bool:
        return any(key.is_named_by(each) and not key.has_made(each, self.text) for each in self.signatures)


def log_key(origin: str, key: str) -> NoteKey:
    return NoteKey(origin, LOG_KEY, key)


def signed_checkpoint(origin: str, size: int, root: bytes, signer: SigningKey) -> Checkpoint:
    text = f"{origin}\n{size}\n{in_base64(root)}\n"
    return Checkpoint(origin, size, root, text, (log_key(origin, signer.key).sign(signer, text),))


def read_checkpoint(data: bytes) -> Checkpoint:
    """Checks the form, and no signature."""
    body, blank, signatures = read_text(data, "A checkpoint", LONGEST_NOTE).rpartition("\n\n")
    lines = body.split("\n")
    if not blank or len(lines) < 3 or not all(lines):
        raise Malformed("A checkpoint has an origin, a size and a root on a line each, an empty line, and signatures")
    size, root = read_number(lines[1], "A checkpoint's size"), read_hash(lines[2], "A checkpoint's root")
    return Checkpoint(lines[0], size, root, body + "\n", read_signatures(signatures))
