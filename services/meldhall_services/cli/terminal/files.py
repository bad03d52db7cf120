"""The files that a command is told to read."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO


def reading(name: str) -> AbstractContextManager[BinaryIO]:
    """`-` is standard input."""
    return nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")


@contextmanager
def rereadable(file: str) -> Iterator[BinaryIO]:
    """To be read twice, standard input is first kept in a file that has no name."""
    with tempfile.TemporaryFile() if file == "-" else Path(file).open("rb") as opened:
        if file == "-":
            shutil.copyfileobj(sys.stdin.buffer, opened)
        yield opened
