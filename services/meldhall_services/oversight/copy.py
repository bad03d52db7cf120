"""A monitor's own copy of a ledger. New leaves are set apart until they have been checked, and only then kept."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from meldhall.ledger.checkpoints import Checkpoint, read_checkpoint
from meldhall.ledger.leaves import read_leaf, subject_of
from meldhall.ledger.tree import Span, TreeEdge
from meldhall_services.oversight.state_file import state_file

_COLUMNS = "(place INTEGER PRIMARY KEY, leaf BLOB NOT NULL, hashes BLOB NOT NULL, subject TEXT NOT NULL)"
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS eras (number INTEGER PRIMARY KEY, origin TEXT UNIQUE, key TEXT, checkpoint TEXT);
    CREATE TABLE IF NOT EXISTS leaves {_COLUMNS};
    CREATE INDEX IF NOT EXISTS leaves_by_subject ON leaves (subject);
    CREATE TABLE IF NOT EXISTS lost (origin TEXT, place INTEGER, leaf BLOB);
    CREATE TEMP TABLE fresh {_COLUMNS};
    CREATE INDEX temp.fresh_by_subject ON fresh (subject);
"""
_UNMATCHED = """
    SELECT place, leaf FROM leaves AS old
    WHERE NOT EXISTS (SELECT 1 FROM fresh WHERE subject = old.subject AND leaf = old.leaf) ORDER BY place
"""
_REPEATS = """
    SELECT earlier.place, later.place, later.leaf FROM leaves AS later JOIN leaves AS earlier USING (subject)
    WHERE later.place >= ? AND earlier.place < later.place ORDER BY later.place
"""


class LedgerCopy:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Nothing in the block is kept unless all of it is."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def latest(self) -> tuple[str, Checkpoint] | None:
        """The ledger's key, and the last checkpoint that was checked."""
        found = self._db.execute("SELECT key, checkpoint FROM eras ORDER BY number DESC").fetchone()
        return (found[0], read_checkpoint(found[1].encode())) if found else None

    def has_seen(self, origin: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM eras WHERE origin = ?", (origin,)).fetchall())

    def edge(self, size: int) -> TreeEdge:
        query = "SELECT hashes FROM leaves WHERE place = ?"
        parts = Span(0, size).complete_parts()
        return TreeEdge(size, [part.hash_in(self._db.execute(query, (part.end - 1,)).fetchone()[0]) for part in parts])

    def leaf(self, index: int) -> bytes:
        [(leaf,)] = self._db.execute("SELECT leaf FROM leaves WHERE place = ?", (index,))
        return bytes(leaf)

    def leaves(self, holding: str = "", start: int = 0) -> Iterator[tuple[int, bytes]]:
        """In order, each with its index, from `start` on: all, or those in which this text occurs."""
        query = "SELECT place, leaf FROM leaves WHERE place >= ? AND instr(CAST(leaf AS TEXT), ?) ORDER BY place"
        return self._db.execute(query, (start, holding))

    def clear_fresh(self) -> None:
        self._db.execute("DELETE FROM fresh")

    def add_fresh(self, edge: TreeEdge, leaves: Iterable[bytes]) -> None:
        """A leaf that records no stream's end is its own subject."""
        rows = [
            (edge.size, leaf, edge.add(leaf), subject_of(read_leaf(leaf)) or f"{edge.size} {sha256(leaf).hexdigest()}")
            for leaf in leaves
        ]
        self._db.executemany("INSERT INTO fresh VALUES (?, ?, ?, ?)", rows)

    def shared_with_fresh(self) -> int | None:
        """How many leaves the fresh ones start with that the copy starts with too. None if they are all the copy's."""
        query = (
            "SELECT min(place) FROM leaves AS old WHERE leaf IS NOT (SELECT leaf FROM fresh WHERE place = old.place)"
        )
        first: int | None = self._db.execute(query).fetchone()[0]
        return first

    def not_among_fresh(self) -> list[tuple[int, bytes]]:
        return self._db.execute(_UNMATCHED).fetchall()

    def keep_fresh(self, start: int, key: str, checkpoint: Checkpoint) -> None:
        """They take the place of all leaves from `start` on."""
        self._db.execute("DELETE FROM leaves WHERE place >= ?", (start,))
        self._db.execute("INSERT INTO leaves SELECT * FROM fresh")
        self._db.execute(
            "INSERT INTO eras VALUES (NULL, ?1, ?2, ?3) ON CONFLICT (origin) DO UPDATE SET checkpoint = ?3",
            (checkpoint.origin, key, str(checkpoint)),
        )

    def keep_lost(self, origin: str, leaves: Iterable[tuple[int, bytes]]) -> None:
        self._db.executemany("INSERT INTO lost VALUES (?, ?, ?)", [(origin, *each) for each in leaves])

    def repeats(self, start: int) -> list[tuple[int, int, bytes]]:
        """The leaves from `start` on whose stream has an earlier one: both indexes, and the later leaf."""
        return self._db.execute(_REPEATS, (start,)).fetchall()


@contextmanager
def open_copy(path: Path) -> Iterator[LedgerCopy]:
    with state_file(path, b"MelM", _SCHEMA) as db:
        yield LedgerCopy(db)
