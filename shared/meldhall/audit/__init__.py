"""Verifying a log offline: its chain and signatures, every shuffle, every move and every score."""

from meldhall.audit.receipts import Receipt, read_receipts
from meldhall.audit.report import Failure, Flag, Gap, Note, Report, SeatReport, StreamReport, Verdict
from meldhall.audit.verifier import verify
from meldhall.stream.refusal import Refusal

__all__ = [
    "Failure",
    "Flag",
    "Gap",
    "Note",
    "Receipt",
    "Refusal",
    "Report",
    "SeatReport",
    "StreamReport",
    "Verdict",
    "read_receipts",
    "verify",
]
