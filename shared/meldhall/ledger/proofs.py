"""A proof that a leaf is in the ledger (C2SP `tlog-proof`), with the leaf as its `extra`."""

from collections.abc import Sequence

from msgspec import Struct

from meldhall.ledger.checkpoints import Checkpoint, read_checkpoint
from meldhall.ledger.fields import Malformed, in_base64, read_base64, read_hash, read_number, read_text
from meldhall.ledger.tree import includes

HEADER = "c2sp.org/tlog-proof@v1"
LONGEST_PROOF = 256 * 1024  # bytes
LONGEST_PATH = 63


class Proof(Struct, frozen=True, gc=False):
    leaf: bytes
    index: int
    path: tuple[bytes, ...]
    checkpoint: Checkpoint

    def __str__(self) -> str:
        head = f"{HEADER}\nextra {in_base64(self.leaf)}\nindex {self.index}\n"
        return f"{head}{path_lines(self.path)}\n{self.checkpoint}"

    @property
    def leads_to_root(self) -> bool:
        return includes(self.checkpoint.size, self.checkpoint.root, self.index, self.leaf, self.path)


def path_lines(path: Sequence[bytes]) -> str:
    return "".join(f"{in_base64(each)}\n" for each in path)


def read_path(lines: Sequence[str]) -> tuple[bytes, ...]:
    if len(lines) > LONGEST_PATH:
        raise Malformed(f"A proof may have at most {LONGEST_PATH} hashes")
    return tuple(read_hash(line, f"Hash {number} of the proof") for number, line in enumerate(lines, 1))


def read_proof(data: bytes) -> Proof:
    """Checks the form alone."""
    head, blank, checkpoint = read_text(data, "A proof", LONGEST_PROOF).partition("\n\n")
    first, extra, index, *path = (*head.split("\n"), *[""] * max(0, 2 - head.count("\n")))
    if first != HEADER:
        raise Malformed(f"A proof starts with the line {HEADER}")
    if not extra.startswith("extra "):
        raise Malformed("A proof's second line is `extra` and the leaf in base64")
    if not index.startswith("index "):
        raise Malformed("A proof's third line is `index` and a number")
    if not blank:
        raise Malformed("A proof ends with an empty line and a checkpoint, and this one is cut short")
    return Proof(
        read_base64(extra.removeprefix("extra "), "The proof's leaf"),
        read_number(index.removeprefix("index "), "The proof's index"),
        read_path(path),
        read_checkpoint(checkpoint.encode()),
    )
