"""The dataset on disk, which changes all at once or not at all.

A *part* is three files of one number, one in each folder, which hold the same tables. Rows go into the last part until
it is full. A commit first writes every file that it changes into `.next`, and the position there last. With that it has
happened: the files are moved into place, by the next run if this one is killed. Without it they are thrown away.
"""

import shutil
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from msgspec import Struct
from msgspec.structs import replace

from meldhall.stream.refusal import Refusal
from meldhall.system.disk import replacing, sync_folder
from meldhall_services.dataset.columns import FORMAT, SCHEMAS
from meldhall_services.dataset.rows import Row

POSITION = "position.json"
ROWS_A_PART = 100_000
ROWS_A_BATCH = 2_000  # that wait as Python objects, which take several times the memory


class Position(Struct, frozen=True):
    """The files hold the leaves before `next`, but for those `skipped`. `last` is the hash of the one before it."""

    format: int = FORMAT
    origin: str | None = None
    next: int = 0
    last: str | None = None
    skipped: tuple[int, ...] = ()
    parts: int = 0


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._drafts = path / ".next"
        self._settle()
        self.position = self._read_position()
        self._waiting: dict[str, list[Row]] = {kind: [] for kind in SCHEMAS}
        self._number = max(0, self.position.parts - 1)
        self._part = {
            kind: self._read(kind, self._number) if self.position.parts else schema.empty_table()
            for kind, schema in SCHEMAS.items()
        }
        self._has_changed = not self.position.parts  # so that a query of an empty dataset finds its columns
        self._turn_if_full()

    @property
    def is_full(self) -> bool:
        """Commit before adding more."""
        return sum(len(self._part[kind]) + len(self._waiting[kind]) for kind in SCHEMAS) >= ROWS_A_PART

    def add(self, rows: Mapping[str, Sequence[Row]]) -> None:
        for kind, more in rows.items():
            self._waiting[kind] += more
        self._has_changed = True
        if sum(map(len, self._waiting.values())) >= ROWS_A_BATCH:
            self._convert()

    def commit(self, position: Position, erased: Collection[str]) -> int:
        """Store the rows that were added, and remove those of the `erased` tables. Returns how many of those it had."""
        self._convert()
        self._drafts.mkdir()
        removed = self._remove(pa.array(list(erased), pa.string())) if erased else 0
        if self._has_changed:
            for kind, rows in self._part.items():
                self._draft(kind, self._number, rows)
        position = replace(position, parts=self._number + 1 if self._has_changed else self.position.parts)
        with replacing(self._drafts / POSITION) as file:
            file.write(msgspec.json.encode(position) + b"\n")
        sync_folder(self.path)
        self._settle()
        self.position, self._has_changed = position, False
        self._turn_if_full()
        return removed

    def _convert(self) -> None:
        for kind, rows in self._waiting.items():
            if rows:
                self._part[kind] = pa.concat_tables([self._part[kind], pa.Table.from_pylist(rows, SCHEMAS[kind])])
                rows.clear()

    def _turn_if_full(self) -> None:
        if self.is_full:
            self._number += 1
            self._part = {kind: schema.empty_table() for kind, schema in SCHEMAS.items()}

    def _remove(self, tables: pa.Array) -> int:
        is_erased, removed = pc.field("table_id").isin(tables), 0
        for number in range(self._number):
            if found := len(self._read("matches", number, ["table_id"]).filter(is_erased)):
                removed += found
                for kind in SCHEMAS:
                    self._draft(kind, number, self._read(kind, number).filter(~is_erased))
        if found := len(self._part["matches"].filter(is_erased)):
            self._part = {kind: rows.filter(~is_erased) for kind, rows in self._part.items()}
            self._has_changed = True
        return removed + found

    def _draft(self, kind: str, number: int, rows: pa.Table) -> None:
        """Its name has no `.parquet`, so that no search for those finds it."""
        with replacing(self._drafts / f"{kind}-{number}") as file:
            pq.write_table(rows, file, compression="zstd", write_page_checksum=True)

    def _settle(self) -> None:
        """Finish a commit that has happened, or throw away one that has not."""
        if (self._drafts / POSITION).exists():
            for kind in reversed(SCHEMAS):  # a reader meanwhile finds no new match without its moves
                (self.path / kind).mkdir(exist_ok=True)
                for draft in list(self._drafts.glob(f"{kind}-*")):
                    draft.replace(self._file(kind, int(draft.name.partition("-")[2])))
                sync_folder(self.path / kind)
            (self._drafts / POSITION).replace(self.path / POSITION)
            sync_folder(self.path)
        if self._drafts.exists():
            shutil.rmtree(self._drafts)

    def _file(self, kind: str, number: int) -> Path:
        return self.path / kind / f"{number:06}.parquet"

    def _read(self, kind: str, number: int, columns: list[str] | None = None) -> pa.Table:
        path = self._file(kind, number)
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                rows = file.read(columns, use_threads=False)
            return rows if columns else rows.cast(SCHEMAS[kind])
        except (pa.ArrowException, OSError, ValueError) as error:
            raise _spoilt(f"{path} cannot be read ({str(error).strip()})") from None

    def _read_position(self) -> Position:
        path = self.path / POSITION
        if not path.exists():
            if any(next((self.path / kind).glob("*"), None) for kind in SCHEMAS):
                raise _spoilt(f"{self.path} has files, but no {POSITION} to say which games they hold")
            return Position()
        try:
            position = msgspec.json.decode(path.read_bytes(), type=Position)
        except ValueError as error:
            raise _spoilt(f"{path} cannot be read ({error})") from None
        if position.format != FORMAT:
            raise _spoilt(f"{self.path} has the columns of format {position.format}, and this program writes {FORMAT}")
        for file in (self._file(kind, number) for kind in SCHEMAS for number in range(position.parts)):
            if not file.exists():
                raise _spoilt(f"{file} is missing")
        return position


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """It is made if absent. SQLite's lock is used, since it works on every system and ends with its process."""
    if path.exists() and not path.is_dir():
        raise Refusal("bad_dataset", f"{path} is a file, and a dataset is a folder")
    path.mkdir(parents=True, exist_ok=True)
    (path / ".lock").touch()
    with closing(sqlite3.connect(path / ".lock", timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Refusal("dataset_busy", f"Another `meldhall dataset` is writing to {path}") from None
            raise Refusal("bad_dataset", f"{path} cannot be locked: {error}") from None
        yield Folder(path)


def _spoilt(why: str) -> Refusal:
    return Refusal("bad_dataset", f"{why}, so nothing can be added: name a new folder")
