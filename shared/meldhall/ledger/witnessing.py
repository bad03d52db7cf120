"""What a server and a witness say to each other (C2SP `tlog-witness`), and the witness's judgement."""

from msgspec import Struct

from meldhall.ledger.checkpoints import Checkpoint, read_checkpoint
from meldhall.ledger.fields import Malformed, read_number, read_text
from meldhall.ledger.notes import LONGEST_NOTE, NoteKey, Signature, read_signatures
from meldhall.ledger.proofs import LONGEST_PROOF, path_lines, read_path
from meldhall.ledger.tree import EMPTY_ROOT, extends
from meldhall.stream.refusal import Refusal

SIZE_TYPE = "text/x.tlog.size"  # of the answer that gives a witness's latest size


class Witness(Struct, frozen=True, gc=False):
    """`url` is what comes before `/add-checkpoint`."""

    key: NoteKey
    url: str


class Submission(Struct, frozen=True, gc=False):
    """A checkpoint, with the proof that it extends the one of `old` leaves."""

    old: int
    path: tuple[bytes, ...]
    checkpoint: Checkpoint

    def __str__(self) -> str:
        return f"old {self.old}\n{path_lines(self.path)}\n{self.checkpoint}"


def read_submission(data: bytes) -> Submission:
    head, blank, checkpoint = read_text(data, "A request", LONGEST_PROOF).partition("\n\n")
    first, *path = head.split("\n")
    if not blank or not first.startswith("old "):
        raise Malformed("A request is `old` and a size, the lines of a proof, an empty line, and a checkpoint")
    old = read_number(first.removeprefix("old "), "The old size")
    submission = Submission(old, read_path(path), read_checkpoint(checkpoint.encode()))
    if old > submission.checkpoint.size:
        raise Malformed("The old size is larger than the checkpoint's")
    return submission


def require_extension(latest: Checkpoint | None, submission: Submission) -> None:
    """Refuses unless the submission goes on from the latest checkpoint that the witness has cosigned."""
    size, root = (latest.size, latest.root) if latest else (0, EMPTY_ROOT)
    checkpoint = submission.checkpoint
    if submission.old != size:
        raise Refusal("other_size", f"The latest checkpoint that was cosigned has {size:,} leaves")
    if checkpoint.size == size and checkpoint.root != root:
        raise Refusal("other_root", f"This is a fork: the checkpoint of {size:,} leaves had another root")
    if not extends(checkpoint.size, checkpoint.root, size, root, submission.path):
        raise Refusal("inconsistent", f"The proof does not show that this extends the checkpoint of {size:,} leaves")


def read_size(answer: bytes) -> int:
    return read_number(read_text(answer, "The witness's size", 20).removesuffix("\n"), "The witness's size")


def read_cosignature(answer: bytes, witness: NoteKey, checkpoint: Checkpoint) -> Signature:
    signatures = read_signatures(read_text(answer, "The witness's answer", LONGEST_NOTE))
    if not any(map(witness.is_named_by, signatures)):
        raise Malformed("The witness's answer has no signature with the name and key of its vkey")
    if not (found := checkpoint.adding(signatures).signature_of(witness)):
        raise Malformed("The witness's signature is false")
    return found
