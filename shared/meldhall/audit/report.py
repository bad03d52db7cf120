"""What the audit finds in a whole log."""

from typing import Literal

from msgspec import Struct

from meldhall.stream.report import FailureCode, Flag, Gap, Note, StreamReport

Verdict = Literal["verified", "flagged", "incomplete", "unsupported", "failed"]

MOST_LISTED = 1_000  # streams and gaps in a report, so that its size does not follow the file's


class Failure(Struct, frozen=True, gc=False):
    """The first bad entry. `line` counts the file's lines from 1."""

    stream: str | None
    seq: int | None
    code: FailureCode
    message: str
    line: int | None = None

    def __str__(self) -> str:
        places = [f"entry {self.seq} of {self.stream}" if self.seq else self.stream] if self.stream else []
        places += [f"line {self.line:,}"] if self.line else []
        where = ", ".join(places)
        return f"At {where}: {self.message}" if where else self.message


class Cosignature(Struct, frozen=True, gc=False):
    """`time` is the witness's, in seconds since 1970. Unless it is `trusted`, its vkey came with the file."""

    name: str
    vkey: str
    time: int
    trusted: bool


class Inclusion(Struct, frozen=True, gc=False):
    """The stream is leaf `index` of a ledger, in the checkpoint of `size` leaves that `key` signed."""

    stream: str
    origin: str
    index: int
    size: int
    key: str
    witnesses: tuple[Cosignature, ...]
    unknown_signers: tuple[str, ...]  # the names on other signatures, which nothing was given to check


class Report(Struct, frozen=True):
    """The counts and lists stop at a failure. `streams` and `gaps` hold the first 1,000 of each."""

    verdict: Verdict
    entries: int
    hands: int
    tables: int
    keys: list[str]
    keys_checked: bool  # whether keys to trust were named
    receipts: int  # how many the log was found to contain
    flags: list[Flag]
    gaps: list[Gap]
    failure: Failure | None
    streams: list[StreamReport]
    notes: list[Note] = []
    inclusion: Inclusion | None = None  # if a proof was given, and holds
