"""Receipts: signed entries that a client kept, which any later log of that stream must contain."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from meldhall.audit.lines import LONGEST_LINE, as_entry, read_json, trimmed
from meldhall.files.kinds import kind_of_file, wrong_file
from meldhall.log.entry import signature_holds
from meldhall.stream.refusal import Refusal
from meldhall.stream.verifier import Fault


class Receipt(Struct, frozen=True, gc=False, order=True):
    stream: str
    seq: int
    hash: str
    key: str
    sig: str

    @property
    def is_genuine(self) -> bool:
        return signature_holds(self.key, self.sig, self.stream, self.seq, self.hash)


def accusation(receipt: Receipt, keys: Collection[str], message: str) -> str:
    """Anybody can make a key and sign a receipt, so one by none of the log's `keys` accuses nobody by itself."""
    if receipt.key in keys:
        return message
    return f"The log lacks a receipt that another key signed, which counts only if that was the server's: {receipt.key}"


def read_receipts(data: bytes) -> list[Receipt]:
    """From one entry, a JSON array of entries, or one entry a line. Unsigned entries among them are passed over."""
    try:
        if len(data) > LONGEST_LINE:
            raise Fault("malformed", f"A file of them may have at most {LONGEST_LINE:,} bytes")
        receipts = receipts_among(_values(trimmed(data)))
    except Fault as fault:
        raise _no_receipts(data, f"A receipt is a signed entry of a log. {fault}") from None
    if not receipts:
        raise _no_receipts(data, "A receipt is a signed entry of a log, and there is none here")
    return receipts


def receipts_among(values: Iterable[object]) -> list[Receipt]:
    entries = (as_entry(value)[0] for value in values)
    return [Receipt(e.stream, e.seq, e.hash, e.key, e.sig) for e in entries if e.key and e.sig]


def _no_receipts(data: bytes, fault: str) -> Refusal:
    kind = kind_of_file(data)
    may_hold_entries = kind in ("receipts", "log", "reshaped_log", "json", "text")
    return Refusal("bad_receipt", fault if may_hold_entries else wrong_file(kind, "receipts"))


def _values(text: bytes) -> list[object]:
    try:
        whole = read_json(text)
    except Fault:
        return [read_json(line) for line in map(trimmed, text.split(b"\n")) if line]
    return whole if isinstance(whole, list) else [whole]
