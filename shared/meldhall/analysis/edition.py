"""Telling whether two programs analyse alike."""

from functools import cache
from hashlib import sha256
from pathlib import Path

_DEPENDED_ON = ("analysis/*.py", "bots/*.py", "engine/*.py", "engine/*.npz", "rules/*.py")


@cache
def edition() -> str:
    """A hash of the code and the weights that an analysis depends on."""
    library = Path(__file__).parent.parent
    files = sorted(file for pattern in _DEPENDED_ON for file in library.glob(pattern))
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]
