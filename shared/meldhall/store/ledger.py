"""The ledger in the store: its leaves and eras, which are only ever added to, and the witnesses' cosignatures."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import starmap

from msgspec import Struct
from msgspec.structs import astuple

from meldhall.ledger.eras import Era
from meldhall.store.sql import Check, Sql

SIZE = "(SELECT coalesce(max(place) + 1, 0) FROM leaves)"
ERAS = "SELECT origin, key, inherited, began_at, cause FROM eras ORDER BY number"

_ADD = "INSERT INTO leaves VALUES ($1, $2, $3, $4)"
_ADD_ERA = "INSERT INTO eras VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING"
_COSIGN = "INSERT INTO cosignatures VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
# An imported stream has no entry that was made by a command.
_COMMAND = "(SELECT 1 FROM events WHERE stream = {} AND command IS NOT NULL ORDER BY seq LIMIT 1)"
_WAITING = f"""
    SELECT stream, (SELECT hash FROM heads WHERE stream = oldest.stream),
        (SELECT 1 FROM leaves WHERE stream = oldest.stream) IS NULL AND {_COMMAND.format("oldest.stream")} IS NOT NULL
    FROM unentered AS oldest ORDER BY ended_at, stream LIMIT $1
"""


class StoredLeaf(Struct, frozen=True, gc=False):
    """`hashes` are explained in `ledger/tree.py`. `stream` is the one whose end the leaf records."""

    index: int
    leaf: str
    hashes: bytes
    stream: str | None


class Unentered(Struct, frozen=True, gc=False):
    """A stream that has ended with this `hash`. It needs no leaf if it has one, or if it was imported."""

    stream: str
    hash: str | None
    needs_leaf: bool


class LedgerTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def size(self) -> int:
        [(size,)] = await self._sql.fetch(f"SELECT {SIZE}")
        return int(size)

    async def waiting(self, limit: int) -> list[Unentered]:
        """Those that ended first. A stream joins them in the transaction that lists it as ended."""
        return [Unentered(stream, last, bool(needs)) for stream, last, needs in await self._sql.fetch(_WAITING, limit)]

    async def append(self, leaves: Sequence[StoredLeaf], settled: Collection[str] = ()) -> bool:
        """Add the leaves, and take the `settled` streams off those waiting, in one transaction.

        False, and nothing is changed, unless the first leaf's index is the ledger's size.
        """
        rows = [astuple(leaf) for leaf in leaves]
        checks: list[Check] = []
        if rows:  # the insert waits for a rival's, and then does nothing
            checks = [(f"SELECT 1 WHERE {SIZE} = $1", rows[0][:1]), (f"{_ADD} ON CONFLICT DO NOTHING", rows[0])]
        settle = "DELETE FROM unentered WHERE stream IN ($1)"
        return await self._sql.commit(checks, [(_ADD, rows[1:]), (settle, [[list(settled)]])])

    async def leaves(self, start: int, limit: int) -> list[StoredLeaf]:
        query = "SELECT * FROM leaves WHERE place >= $1 ORDER BY place LIMIT $2"
        return list(starmap(StoredLeaf, await self._sql.fetch(query, start, limit)))

    async def leaves_of(self, streams: Collection[str]) -> dict[str, StoredLeaf]:
        found = await self._sql.fetch("SELECT * FROM leaves WHERE stream IN ($1)", list(streams))
        return {row[3]: StoredLeaf(*row) for row in found}

    async def amendments(self) -> list[StoredLeaf]:
        """The leaves that record an act of the operator, oldest first."""
        query = "SELECT * FROM leaves WHERE stream > 'moderation/' AND stream < 'moderation0'"
        return sorted(starmap(StoredLeaf, await self._sql.fetch(query)), key=lambda each: each.index)

    async def hashes(self, indexes: Collection[int]) -> dict[int, bytes]:
        return dict(await self._sql.fetch("SELECT place, hashes FROM leaves WHERE place IN ($1)", list(indexes)))

    async def was_played_here(self, stream: str) -> bool:
        query = f"SELECT coalesce((SELECT 1 FROM leaves WHERE stream = $1), {_COMMAND.format('$1')})"
        [(found,)] = await self._sql.fetch(query, stream)
        return bool(found)

    async def eras(self) -> list[Era]:
        """Oldest first."""
        return list(starmap(Era, await self._sql.fetch(ERAS)))

    async def add_era(self, earlier: int, era: Era) -> bool:
        """False, and nothing is changed, if there are now more than that many `earlier` eras."""
        return await self._sql.commit([(_ADD_ERA, (earlier, *astuple(era)))])

    async def cosignatures(self, origin: str) -> dict[int, dict[str, str]]:
        """By the size of the checkpoint, and then by the witness's vkey."""
        found: dict[int, dict[str, str]] = defaultdict(dict)
        query = "SELECT size, witness, line FROM cosignatures WHERE origin = $1 ORDER BY size, witness"
        for size, witness, line in await self._sql.fetch(query, origin):
            found[size][witness] = line
        return dict(found)

    async def add_cosignatures(self, origin: str, size: int, lines: Mapping[str, str], outdated: Sequence[int]) -> None:
        """Those of the `outdated` sizes are removed."""
        remove = "DELETE FROM cosignatures WHERE origin = $1 AND size IN ($2)"
        rows = [(origin, size, *each) for each in sorted(lines.items())]
        await self._sql.commit([], [(_COSIGN, rows), (remove, [(origin, list(outdated))])])
