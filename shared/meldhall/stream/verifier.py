"""What the audit of one type of stream must do, once the chain and the signatures have been found to hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from meldhall.log.entry import Entry
from meldhall.stream.event import Event, Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import FailureCode, Flag, Gap, Note, StreamReport


class Fault(Exception):
    """A check fails. The entry in hand is to blame, unless `seq`, or `stream` and `seq`, name another."""

    def __init__(self, code: FailureCode, message: str, seq: int | None = None, stream: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.seq = seq
        self.stream = stream


class Unsupported(Exception):
    """Only a newer program can judge this."""


def not_started(refusal: Refusal, what: str) -> Fault | Unsupported:
    """For a first entry that this program would have refused to write."""
    if refusal.code in ("unknown_rules", "unknown_version"):
        return Unsupported(f"The rules are newer: {refusal}")
    return Fault("bad_data", f"{what}: {refusal}")


class StreamVerifier(ABC):
    """It is made from the first entry and its event, and must pickle: streams are audited in several processes."""

    must_end: ClassVar[bool] = True  # if not, the stream is whole after each entry, as an account's is

    def __init__(self) -> None:
        self.flags: list[Flag] = []
        self.cites: dict[int, int] = {}  # by the seq of a ruling, that of the owner's entry which ordered it

    @abstractmethod
    def take(self, entry: Entry, event: Event, secret: Secret | None) -> None:
        """Check one more entry, whose author and shape are right, and apply it. Raises `Fault`."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether the stream has had its last entry."""

    @abstractmethod
    def report(self, last: Entry) -> StreamReport: ...

    def notes(self) -> Iterable[Note]:
        rulings = (flag for flag in self.flags if flag.code == "ruling")
        return (Note(flag.stream, flag.seq, "ruling", flag.message, (), flag.author, flag.reason) for flag in rulings)

    def leaf_fields(self) -> dict[str, Any]:
        """Of a finished stream, as its `StreamType` gives them."""
        return {}

    def gaps(self) -> Iterable[Gap]:
        """What could not be checked, besides that the stream may stop early."""
        return ()

    @property
    def owner(self) -> str | None:
        """The stream that this one says it belongs to."""
        return None


class ParentVerifier(StreamVerifier):
    """The verifier of a stream whose parts follow it in the file, as a tournament's tables do."""

    depth: ClassVar[int] = 1  # 2 if its parts have parts

    @abstractmethod
    def admit(self, part: StreamVerifier, last: Entry) -> None:
        """Check that a later stream, which has passed its own audit, agrees with this one. Raises `Fault`.

        It is also called for streams that are not parts of this one.
        """

    def amended(self, part: StreamReport) -> StreamReport:
        """A part's report, with whatever this stream has changed of its result."""
        return part

    @abstractmethod
    def absent(self) -> Iterable[tuple[str, Gap]]:
        """Each part that was named and never admitted, with a gap at the seq that named it."""
