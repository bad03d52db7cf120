"""Verifying a log offline: its chain and signatures, every shuffle, every move and every score."""

from meldhall.audit.receipts import Receipt, read_receipts
from meldhall.audit.report import Cosignature, Failure, Inclusion, Report, Verdict
from meldhall.audit.verifier import verify
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Flag, Gap, Note, SeatReport, StreamReport

__all__ = [
    "Cosignature",
    "Failure",
    "Flag",
    "Gap",
    "Inclusion",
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
