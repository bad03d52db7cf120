"""A temporary folder for private servers. Under root, pytest's own is closed to the user that they run as."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="meldhall-", ignore_cleanup_errors=True) as name:
        Path(name).chmod(0o711)
        yield Path(name)
