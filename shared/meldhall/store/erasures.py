"""Erasing streams from the store, and finding those that have been."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from meldhall.store.ledger import SIZE, StoredLeaf
from meldhall.store.row import Row
from meldhall.store.sql import Change, Check, Sql

# Before an id, as the `stream` of the leaf that records its erasure. The database's triggers look for that leaf.
PREFIX = "erased/"

_IS_ERASURE = "stream > 'erased/' AND stream < 'erased0'"
_MOVE_HEAD = """
    INSERT INTO heads VALUES ($1, $2, $3, NULL, NULL)
    ON CONFLICT (stream) DO UPDATE SET seq = $2, hash = $3, owed_by = NULL, due = NULL
"""
_SEEKS = "DELETE FROM seeks WHERE placed_at IN ($1) OR owner IN ($1) OR target IN ($1)"


class Erasure(Struct, frozen=True, gc=False):
    """The `tombstone` follows the stream's last entry, and has this `hash`."""

    stream: str
    tombstone: Row
    hash: str
    leaf: StoredLeaf


class ErasureTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def erase(self, erasures: Sequence[Erasure]) -> bool:
        """Add the leaves and tombstones, and remove all else of these streams, in one transaction.

        False, and nothing is changed, unless the first leaf's index is the ledger's size and none has been erased.
        """
        ids = [each.stream for each in erasures]
        checks: list[Check] = [(f"SELECT 1 WHERE {SIZE} = $1", [erasures[0].leaf.index])]
        for each in erasures:  # each insert waits for a rival's, and then does nothing
            checks.append(("INSERT INTO leaves VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", astuple(each.leaf)))
        for each in sorted(erasures, key=lambda each: each.stream):  # the order in which appends lock heads
            checks.append((_MOVE_HEAD, (each.stream, each.tombstone.seq, each.hash)))
            row = each.stream, *astuple(each.tombstone)
            checks.append(("INSERT INTO events VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING", row))
        tables = "packed_streams", "listings", "players", "unentered"
        changes: list[Change] = [
            ("DELETE FROM events WHERE stream = $1 AND seq < $2", [(e.stream, e.tombstone.seq) for e in erasures]),
            *((f"DELETE FROM {table} WHERE stream IN ($1)", [[ids]]) for table in tables),
            ("UPDATE seek_rounds SET round = round", [()]),  # the lock for changing several seeks
            (_SEEKS, [[ids]]),
        ]
        return await self._sql.commit(checks, changes, patient=True)

    async def among(self, streams: Collection[str]) -> set[str]:
        """Those that have been erased."""
        found = await self._sql.fetch("SELECT stream FROM leaves WHERE stream IN ($1)", [PREFIX + s for s in streams])
        return {stream.removeprefix(PREFIX) for (stream,) in found}

    async def since(self, start: int) -> tuple[int, list[str]]:
        """The ledger's size, and the streams whose erasure has a leaf from the index `start` on."""
        # From 0 the index of ids is the shorter way. Later the newest leaves are, and `||` keeps a planner to those.
        where = "place >= $1 AND " + (_IS_ERASURE.replace("stream", "stream || ''") if start else _IS_ERASURE)
        found = await self._sql.fetch(
            f"SELECT stream, place FROM leaves WHERE {where} UNION ALL SELECT '', {SIZE}", start
        )
        places = {stream.removeprefix(PREFIX): place for stream, place in found}
        return places.pop(""), list(places)
