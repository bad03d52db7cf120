"""The packed streams in the store: finding streams to pack, storing one, and reading rows out of one."""

from collections.abc import Sequence

import structlog
from cachetools import LRUCache
from msgspec import Struct
from prometheus_client import Counter

from meldhall.store.packing.blocks import rows_in
from meldhall.store.packing.packed_stream import LOST, PackedStream
from meldhall.store.row import Row
from meldhall.store.sql import Check, Sql

MOST_ROWS_KEPT = 10_000  # unpacked, since a replay reads its table several times

# The seq of the last entry of the stream that is named in the braces.
LAST_SEQ = (
    "coalesce((SELECT max(seq) FROM events WHERE stream = {0}), (SELECT seq FROM packed_streams WHERE stream = {0}))"
)
# Only a stream with a leaf is packed, and an imported one gets none.
HAS_COMMANDS = "SELECT 1 FROM packed_streams UNION ALL SELECT 1 FROM events WHERE command IS NOT NULL LIMIT 1"

_CANDIDATES = """
    SELECT place, stream, leaf, (SELECT max(seq) FROM events WHERE stream = leaves.stream) FROM leaves
    WHERE place >= $1 AND place < $2 AND (SELECT seq FROM events WHERE stream = leaves.stream AND seq = 1) IS NOT NULL
    ORDER BY place
"""
# It holds the head until the commit, so that no append, erasure or rival comes between.
_HOLD = "UPDATE heads SET seq = seq WHERE stream = $1 AND seq = $2"
_HAS_ROWS = """
    SELECT 1 WHERE (SELECT count(*) FROM events WHERE stream = $1) = $2
        AND (SELECT place FROM leaves WHERE stream = $1) IS NOT NULL
"""
_ADD = "INSERT INTO packed_streams VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
_READ_BACK = "SELECT 1 FROM packed_streams WHERE stream = $1 AND seq = $2 AND data = $3"

DAMAGED = Counter("meldhall_damaged_packed_reads", "Reads of a packed stream that was found damaged")
log = structlog.get_logger()


class Candidate(Struct, frozen=True, gc=False):
    """A stream that has the `leaf` of this index, and is not packed. `seq` is that of its last entry."""

    index: int
    stream: str
    leaf: str
    seq: int


class PackedTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        # By the block's own bytes, so nothing that the store has lost or erased is ever served from here.
        self._unpacked: LRUCache[tuple[str, bytes], list[Row]] = LRUCache(MOST_ROWS_KEPT, len)

    async def candidates(self, start: int, end: int) -> list[Candidate]:
        """Among the leaves from the index `start` up to `end`."""
        return [Candidate(*row) for row in await self._sql.fetch(_CANDIDATES, start, end)]

    async def add(self, packed: PackedStream, count: int) -> bool:
        """Store it in place of the stream's `count` rows, which the database's own trigger removes.

        False, and nothing is changed, if the stream has other rows by now or no leaf, or if the bytes do not read back.
        """
        row = packed.stream, packed.seq, packed.data
        checks: list[Check] = [(_HOLD, row[:2]), (_HAS_ROWS, (packed.stream, count)), (_ADD, row), (_READ_BACK, row)]
        return await self._sql.commit(checks)

    async def put_back(self, packed: Sequence[PackedStream], rows: Sequence[tuple[str, Row]]) -> None:
        """For a restore: streams that do not start with a row of their own. Project them afterwards."""
        entries = [(stream, row.seq, row.entry, row.secret, row.command) for stream, row in rows]
        await self._sql.commit(
            [],
            [
                (_ADD, [(each.stream, each.seq, each.data) for each in packed]),
                ("INSERT INTO events VALUES ($1, $2, $3, $4, $5)", entries),
            ],
        )

    def rows(self, packed: PackedStream, after: int, limit: int) -> list[Row]:
        """Damage raises nothing, since the read that met it may be for other streams too."""
        if (blocks := packed.blocks()) is None:
            DAMAGED.inc()
            log.error("A packed stream is damaged", stream=packed.stream)
            return [Row(seq, LOST, None, None) for seq in range(after + 1, min(packed.seq, after + limit) + 1)]
        rows: list[Row] = []
        for last, block in blocks:
            if last > after and len(rows) < limit:
                if (unpacked := self._unpacked.get((packed.stream, block))) is None:
                    unpacked = self._unpacked[packed.stream, block] = list(rows_in(packed.stream, block))
                rows += [row for row in unpacked if row.seq > after]
        return rows[:limit]

    def forget_all(self) -> None:
        self._unpacked.clear()
