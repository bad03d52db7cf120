"""Checking a stream's hashes and signatures as its frames arrive."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from msgspec import Raw, Struct

from meldhall.audit.verifier import trusting
from meldhall.catalogue.stream_types import must_be_signed
from meldhall.client.notices import Notice, Warn
from meldhall.client.server import decoded
from meldhall.log.entry import GENESIS, Entry, follows, signature_holds
from meldhall.stream.refusal import Refusal

Seen = TypeVar("Seen")


class BrokenLog(Refusal):
    """The server's log does not hold together, or is not the one that it showed before."""

    def __init__(self, stream: str, seq: int, why: str) -> None:
        super().__init__("broken_log", f"Entry {seq} of {stream} {why}")
        self.args = stream, seq, why  # pickle and copy call the constructor with these


class Frame(Struct, Generic[Seen], frozen=True):
    """The entries since the last frame, which have been checked, and the view after them."""

    seq: int
    entries: tuple[Entry, ...]
    view: Seen


class _Sent(Struct, frozen=True):
    entries: list[Entry]
    view: Raw


class Chain(Generic[Seen]):
    """With `key`, no other may sign. The log must hold each of the `receipts` that is of this stream."""

    def __init__(
        self, stream: str, shape: type[Seen], key: str | None, warn: Warn, receipts: Iterable[Entry] = ()
    ) -> None:
        self._stream = stream
        self._shape = shape
        self._trusted = trusting([key] if key else ()).keys
        self._warn = warn
        self._receipts = {entry.seq: entry.hash for entry in receipts if entry.stream == stream}
        self._seq = 0
        self._hash = GENESIS
        self._key: str | None = None
        self._backlog: list[Entry] = []

    def position(self) -> int:
        return self._seq

    def take(self, message: bytes) -> Frame[Seen] | None:
        """None for a page of a backlog, whose entries come with the frame that has the view."""
        sent = decoded(message, _Sent)
        for entry in sent.entries:
            self._check(entry)
            self._seq, self._hash = entry.seq, entry.hash
        self._backlog += sent.entries
        if bytes(sent.view) == b"null":
            return None
        if (kept := max(self._receipts, default=0)) > self._seq:
            raise BrokenLog(self._stream, kept, "is gone from the log, though the server signed a receipt for it")
        entries, self._backlog = tuple(self._backlog), []
        return Frame(self._seq, entries, decoded(bytes(sent.view), self._shape))

    def _check(self, entry: Entry) -> None:
        stream, seq = self._stream, self._seq + 1
        if (entry.stream, entry.seq) != (stream, seq):
            raise BrokenLog(stream, seq, "was not the next that the server sent")
        if not follows(entry, self._hash):
            raise BrokenLog(stream, seq, "has a hash that does not follow from the entries before it")
        if self._receipts.get(seq, entry.hash) != entry.hash:
            raise BrokenLog(stream, seq, "is not the one that the server signed a receipt for")
        if not entry.sig and not must_be_signed(entry):
            return
        if not (entry.key and entry.sig and signature_holds(entry.key, entry.sig, stream, seq, entry.hash)):
            raise BrokenLog(stream, seq, "has no valid signature")
        if self._trusted and entry.key not in self._trusted:
            raise BrokenLog(stream, seq, f"is signed by the key {entry.key}, which is not the one to trust")
        if self._key not in (None, entry.key):
            self._warn(Notice("key_changed", f"From entry {seq}, {stream} is signed by another key: {entry.key}"))
        self._key = entry.key
