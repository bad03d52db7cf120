"""What only a file can suffer: other processes, a full disk, and being the wrong file."""

import asyncio
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.sqlite.file import SqliteFile
from meldhall.store.sqlite.store import SqliteStore
from tests.store.appends import append


@pytest.fixture
def location(tmp_path):
    return tmp_path / "home" / "store.db"


@pytest.fixture
async def file(store, location):
    file = await SqliteFile.open(location, lambda db: None, busy_seconds=0.05)
    yield file
    await file.close()


async def test_the_files_are_private(store, location):
    await store.append([append("a")])
    modes = {each.name: stat.S_IMODE(each.stat().st_mode) for each in location.parent.iterdir()}
    assert modes == {"store.db": 0o600, "store.db-wal": 0o600, "store.db-shm": 0o600}


async def test_every_commit_is_synced_to_the_write_ahead_log(file):
    query = "SELECT * FROM pragma_journal_mode, pragma_synchronous"
    assert await file.write(lambda db: db.execute(query).fetchall()) == [("wal", 2)]


async def test_writers_that_arrive_together_share_a_commit(file):
    statements = []
    await file.write(lambda db: db.set_trace_callback(statements.append))
    statements.clear()
    store = SqliteStore(file)
    assert await asyncio.gather(*(store.append([append(name)]) for name in "abca")) == [{"a"}, {"b"}, {"c"}, set()]
    assert statements.count("COMMIT") == 1


async def test_while_another_process_writes_reads_go_on_and_a_write_waits_or_gives_up(store, file, location):
    with closing(sqlite3.connect(location)) as other:
        other.execute("BEGIN IMMEDIATE")
        patient = asyncio.create_task(store.append([append("a")]))
        with pytest.raises(StoreUnavailable, match="locked"):
            await SqliteStore(file).append([append("b")])
        await (await open_store(location)).close()
        assert await store.heads(["a", "b"]) == {}
    assert await patient == {"a"}


async def test_a_full_database_is_unavailable_until_there_is_room(file):
    store = SqliteStore(file)
    await file.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(StoreUnavailable, match="full"):
        await store.append([append("a", count=500)])
    await file.write(lambda db: db.execute("PRAGMA max_page_count = 9999").fetchall())
    assert await store.append([append("a", count=500)]) == {"a"}


FILLS_THE_DISK_AND_DIES = """
import asyncio, os, resource, sys
from meldhall.store.connect import open_store
from meldhall.store.interface import StoreUnavailable
from tests.store.appends import append

async def main():
    store, seq = await open_store(sys.argv[1]), 0
    room = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, room[1]))
    try:
        while seq < 999:
            seq += len(await store.append([append("a", seq + 1)]))
    except StoreUnavailable:
        assert await store.heads(["a"]) == {"a": seq}
        resource.setrlimit(resource.RLIMIT_FSIZE, room)
        assert await store.append([append("a", seq + 1)])
        print(seq + 1, flush=True)
    os.kill(os.getpid(), 9)

asyncio.run(main())
"""


async def test_what_was_answered_survives_a_commit_that_failed_and_a_kill(location):
    command = [sys.executable, "-c", FILLS_THE_DISK_AND_DIES, location]
    child = await asyncio.to_thread(subprocess.run, command, capture_output=True, cwd=Path(__file__).parents[2])
    assert child.returncode == -9, child.stderr
    store = await open_store(location)
    assert await store.heads(["a"]) == {"a": int(child.stdout)}
    await store.close()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.txt", "not a database"), (".", "unable to open"), ("notes.txt/store.db", "cannot create")],
)
async def test_a_wrong_path_is_refused_and_left_alone(tmp_path, name, cause):
    notes = tmp_path / "notes.txt"
    notes.write_text("Ann owes Bo a pack of cards.\n" * 20)
    with pytest.raises(StoreUnusable, match=cause):
        await open_store(tmp_path / name)
    assert notes.read_text() == "Ann owes Bo a pack of cards.\n" * 20
