"""The files that a command is told to read."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO


def reading(name: str) -> AbstractContextManager[BinaryIO]:
    """`-` is standard input."""
    return nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")
