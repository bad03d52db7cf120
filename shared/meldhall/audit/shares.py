"""Splitting a log into shares that separate processes can audit. Their findings, in order, are the whole log's."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from meldhall.audit.lines import lines_of, starts_stream
from meldhall.audit.streams import Findings, Trust, audit_streams


def audit_bytes(log: bytes, trust: Trust) -> list[Findings]:
    """For one or more whole streams."""
    return list(audit_streams(lines_of(io.BytesIO(log)), trust))


def audit_share(file: BinaryIO, start: int, end: int, trust: Trust) -> list[Findings]:
    """For the streams whose first lines begin within these bytes of a file."""
    return list(audit_streams(_lines_of_share(file, start, end), trust))


def _lines_of_share(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    position = file.seek(max(0, start - 1))
    begun = at_line_start = start == 0
    for line in lines_of(file):
        if position >= end and (not begun or starts_stream(line)):
            return
        begun = begun or (at_line_start and starts_stream(line))
        if begun:
            yield line
        position, at_line_start = position + len(line), line.endswith(b"\n")
