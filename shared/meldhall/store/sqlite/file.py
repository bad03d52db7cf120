"""A SQLite file as an event loop may use it: reads at once, and writes that share a commit.

Statements run on the loop and only COMMIT, which waits for the disk, runs in a thread. The `sqlite3` module gives up
the GIL for every row, so a statement in a thread would wait on a busy loop once a row.
"""

import asyncio
import errno
import sqlite3
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from typing import Any, TypeVar

from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.migrations import PROJECTION_MISSING

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]
Job = tuple[Work[Any], asyncio.Future[Any]]

BUSY_SECONDS = 5.0  # how long another process may hold the file before a call gives up
BUSY_POLL_SECONDS = 0.001

_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;                -- on macOS a plain fsync stops at the drive's cache
    PRAGMA cache_spill = OFF;             -- nothing is written, and so nothing synced, before COMMIT
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -16000;           -- KiB
    PRAGMA wal_autocheckpoint = 4000;     -- pages
    PRAGMA journal_size_limit = 67108864;
"""
_BUSY = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL}
_PASSING = _BUSY | {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
_LASTING = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT}


class SqliteFile:
    def __init__(self, path: Path, reader: sqlite3.Connection, writer: sqlite3.Connection, busy_seconds: float) -> None:
        self._path = path
        self._busy_seconds = busy_seconds
        self._reader = reader
        self._writer = writer
        self._disk = ThreadPoolExecutor(1, thread_name_prefix="sqlite-commit")
        self._waiting: list[Job] = []
        self._writing: asyncio.Task[None] | None = None
        self._closed = False

    @classmethod
    async def open(cls, path: Path, prepare: Work[None], busy_seconds: float = BUSY_SECONDS) -> "SqliteFile":
        """Open or create the file. `prepare` has it first, before any setting is changed, and may refuse it."""
        try:
            await asyncio.to_thread(_create, path)
        except OSError as error:
            kind = StoreUnavailable if error.errno in (errno.ENOSPC, errno.EDQUOT) else StoreUnusable
            raise kind(f"cannot create the store {path}: {error.strerror}") from error
        reader, writer = await _when_free(path, busy_seconds, lambda: asyncio.to_thread(_connect, path, prepare))
        return cls(path, reader, writer, busy_seconds)

    async def read(self, work: Work[T]) -> T:
        async def attempt() -> T:
            await asyncio.sleep(0)  # a loop of reads, such as an export, must let other tasks run
            self._require_open()
            return work(self._reader)

        return await _when_free(self._path, self._busy_seconds, attempt)

    async def write(self, work: Work[T]) -> T:
        """Run `work` atomically and return once it is on disk. It may share the commit, but fails alone."""
        self._require_open()
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, outcome))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_waiting())
        return await outcome

    async def rewrite(self) -> None:
        """Write the file anew and empty its log, so that neither holds a byte of any removed row."""
        await _when_free(
            self._path, self._busy_seconds, lambda: asyncio.to_thread(_rewrite, self._path, self._busy_seconds)
        )

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._writing is not None:
            await asyncio.shield(self._writing)
        self._reader.close()
        await asyncio.get_running_loop().run_in_executor(self._disk, self._writer.close)  # this checkpoints
        self._disk.shutdown()

    def _require_open(self) -> None:
        if self._closed:
            raise StoreUnavailable(f"the store {self._path} is closed")

    async def _write_waiting(self) -> None:
        try:
            while self._waiting:
                jobs, self._waiting = self._waiting, []
                try:
                    await _when_free(self._path, self._busy_seconds, partial(self._commit, jobs))
                except Exception as error:
                    for _, outcome in jobs:
                        if not outcome.done():
                            outcome.set_exception(error)
        finally:
            self._writing = None

    async def _commit(self, jobs: list[Job]) -> None:
        db = self._writer
        done = []
        db.execute("BEGIN IMMEDIATE")
        try:
            for work, outcome in jobs:
                if outcome.done():
                    continue
                db.execute("SAVEPOINT job")
                try:
                    done.append((outcome, work(db)))
                except Exception as error:
                    if not db.in_transaction:  # SQLite has undone the others' work too
                        raise
                    db.execute("ROLLBACK TO job")
                    outcome.set_exception(_explained(self._path, error))
            await asyncio.get_running_loop().run_in_executor(self._disk, db.commit)
        except Exception:
            db.rollback()
            raise
        for outcome, result in done:
            if not outcome.done():
                outcome.set_result(result)


def _create(path: Path) -> None:
    """The file holds unplayed cards, so only its owner may read it. SQLite gives its side files the same mode."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)  # opening a file that is in use would drop this process's locks on it


def _connect(path: Path, prepare: Work[None]) -> tuple[sqlite3.Connection, sqlite3.Connection]:
    with ExitStack() as unless_ready:
        reader, writer = (
            sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False) for _ in range(2)
        )
        unless_ready.callback(reader.close)
        unless_ready.callback(writer.close)
        prepare(writer)
        writer.executescript(_PRAGMAS)
        reader.executescript(_PRAGMAS + "PRAGMA query_only = ON;")
        unless_ready.pop_all()
    return reader, writer


def _rewrite(path: Path, seconds: float) -> None:
    """On a connection of its own, which keeps the temporary copy on the disk."""
    with closing(sqlite3.connect(path, timeout=seconds, isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; VACUUM;")
        deadline = monotonic() + seconds
        while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if monotonic() > deadline:
                raise StoreUnavailable(f"a long reader of {path}, such as a backup, keeps its old pages in use")
            sleep(BUSY_POLL_SECONDS)  # it does not wait by itself for another connection's checkpoint


async def _when_free(path: Path, seconds: float, attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeat `attempt` while another process has the file. SQLite's own busy handler would block the loop."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while True:
        try:
            return await attempt()
        except sqlite3.Error as error:
            if _code(error) not in _BUSY or loop.time() > deadline:
                raise _explained(path, error) from None
        await asyncio.sleep(BUSY_POLL_SECONDS)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(path: Path, error: Exception) -> Exception:
    """Turn trouble with the file into `StoreUnavailable` or `StoreUnusable`. Any other error is a bug, and is kept."""
    if _code(error) in _PASSING:
        return StoreUnavailable(f"the store {path} cannot be used just now: {error}")
    if _code(error) in _LASTING:
        return StoreUnusable(f"the store {path} cannot be used: {error}")
    if str(error).startswith("no such table"):
        return StoreUnavailable(PROJECTION_MISSING)
    return error
