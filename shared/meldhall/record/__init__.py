"""The game record: a game as text, to read, write and referee."""

from meldhall.record.lines import MAX_BYTES, BadLine
from meldhall.record.referee import Illegal, Legal, Report, check, read_record
from meldhall.record.steps import Deal, Note, Record, Reshuffle, Step
from meldhall.record.unnamed import UnnamedCard
from meldhall.record.write import write_record

__all__ = [
    "MAX_BYTES",
    "BadLine",
    "Deal",
    "Illegal",
    "Legal",
    "Note",
    "Record",
    "Report",
    "Reshuffle",
    "Step",
    "UnnamedCard",
    "check",
    "read_record",
    "write_record",
]
