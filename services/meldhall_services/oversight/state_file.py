"""The SQLite file in which a witness or a monitor keeps what it has seen."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from meldhall.stream.refusal import Refusal


@contextmanager
def state_file(path: Path, owner: bytes, schema: str) -> Iterator[sqlite3.Connection]:
    """It is made if absent, with the four letters of `owner` to tell it from any other. A commit waits for the disk."""
    mark = int.from_bytes(owner)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            [(found,)] = db.execute("PRAGMA application_id")
            if found != mark and db.execute("SELECT 1 FROM sqlite_master").fetchall():
                raise Refusal("bad_setting", f"{path} is a database of some other kind")
            db.executescript(f"PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA application_id = {mark};")
            db.executescript(schema)
            yield db
    except sqlite3.Error as error:
        raise Refusal("bad_setting", f"{path} cannot be used: {error}") from None
