"""A side process's part in verifying a large file. It stands apart so that the process imports only the verifier."""

from pathlib import Path

from meldhall.audit.shares import audit_share
from meldhall.audit.streams import Findings, Trust


def audit_share_of(path: Path, start: int, end: int, trust: Trust) -> list[Findings]:
    with path.open("rb") as file:
        return audit_share(file, start, end, trust)
