"""The simulated database: the product's SQLite store, in memory, reached over a link that can fail."""

import asyncio
import sqlite3
from contextlib import closing

from meldhall.store.interface import StoreUnavailable
from meldhall.store.migrations import upgrade
from meldhall.store.packing.tables import LAST_SEQ
from meldhall.store.sqlite.store import SqliteStore

GIVE_UP = 5  # seconds that the real stores wait for a database which does not answer


class Database:
    """Stands in for the store's file. `store` never fails, and is how the invariants see the truth."""

    def __init__(self):
        self.db = sqlite3.connect(":memory:")
        self.db.executescript(upgrade("sqlite", 0)[0])
        self.store = SqliteStore(self)
        self.stored_at = {}  # the true time of each entry's commit, by its stream and seq, or "leaf"
        self.db.create_function(
            "note", 2, lambda *entry: self.stored_at.update({entry: asyncio.get_running_loop().time()})
        )
        self.placed = []  # each time that a seek was given a seat: the seek, the table and the true time
        self.db.create_function(
            "note_seat", 2, lambda *seat: self.placed.append((*seat, asyncio.get_running_loop().time()))
        )
        self.db.execute(
            "CREATE TEMP TRIGGER placed AFTER UPDATE OF placed_at ON seeks WHEN new.placed_at IS NOT NULL "
            "BEGIN SELECT note_seat(new.id, new.placed_at); END"
        )
        self.db.execute("CREATE TEMP TRIGGER noted AFTER INSERT ON events BEGIN SELECT note(new.stream, new.seq); END")
        self.db.execute("CREATE TEMP TRIGGER entered AFTER INSERT ON leaves BEGIN SELECT note(new.stream, 'leaf'); END")

    def run(self, work):
        with self.db:
            return work(self.db)

    async def read(self, work):
        return self.run(work)

    write = read

    def copy(self):
        return self.db.serialize()

    def put_back(self, copy):
        """As a database's own restore does: the product is told nothing."""
        with closing(sqlite3.connect(":memory:")) as restored:
            restored.deserialize(copy)
            restored.backup(self.db)

    def head(self, stream):
        return self.db.execute(f"SELECT {LAST_SEQ.format('?1')}", (stream,)).fetchone()[0] or 0


class DatabaseLink:
    """One process's way to the database. A call may fail on its way there, or on its way back."""

    def __init__(self, process):
        self._process = process
        self._world = process.world

    async def read(self, work):
        await self._travel()
        found = work(self._world.database.db)
        await self._travel()
        return found

    async def write(self, work):
        world, troubles = self._world, self._process.troubles
        self._process.committing()
        await self._travel()
        if troubles["slow disk"]:
            await asyncio.sleep(world.random.uniform(0, GIVE_UP))
            await self._travel()
        if troubles["full disk"]:
            raise StoreUnavailable("the disk is full")
        if world.befalls("commit after its error"):
            asyncio.get_running_loop().call_later(world.random.uniform(0, 1), world.database.run, work)
            raise StoreUnavailable("no answer in time")
        written = world.database.run(work)
        if world.befalls("commit's outcome lost"):
            raise StoreUnavailable("the connection was lost")
        await self._travel()
        return written

    async def _travel(self):
        process = self._process
        await asyncio.sleep(self._world.latency())
        await process.step()
        if process.troubles["database stalled"]:
            await process.outlast("database stalled", GIVE_UP)
        if process.troubles["database down"] or process.troubles["database stalled"]:
            raise StoreUnavailable("the database is out of reach")
