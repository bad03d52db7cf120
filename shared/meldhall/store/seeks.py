"""The seeks in the store, where every gateway sees them. They are neither entries nor derived from any."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from msgspec import Struct, json

from meldhall.seeks.seek import LIFETIME_MS, Placement, Seek, Status, Why
from meldhall.store.sql import Check, Sql

KEPT_MS = 600_000  # after it was last asked about, so that a seek goes on if its table is called off

_WAITING = "status = 'waiting'"
_ADD = "INSERT INTO seeks VALUES ($1, $2, $3, $4, $5, $6, $7, $6, 'waiting', NULL, NULL, NULL) ON CONFLICT DO NOTHING"
_PLACE = f"UPDATE seeks SET status = 'matched', placed_at = $2, placement = $3 WHERE id = $1 AND {_WAITING}"
_END = f"UPDATE seeks SET status = 'ended', why = $2 WHERE id IN ($1) AND {_WAITING}"
# Whoever changes several rows takes this lock first, so that no two such changes can deadlock.
_IN_TURN: Check = ("UPDATE seek_rounds SET round = round", ())

_read_seek = json.Decoder(Seek).decode
_read_placement = json.Decoder(Placement).decode


class StoredSeek(Struct, frozen=True, gc=False):
    seek: Seek
    status: Status
    placement: Placement | None
    why: Why | None


class SeekTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def add(self, seeks: Iterable[Seek]) -> None:
        """One whose id is there already is passed over."""
        rows = [(s.id, s.kind, s.pool, s.seeker.account, s.target, s.made_at, _text(s)) for s in seeks]
        await self._sql.commit([_IN_TURN], [(_ADD, rows)])

    async def several(self, ids: Collection[str]) -> dict[str, StoredSeek]:
        found = await self._sql.fetch("SELECT id, seek, status, placement, why FROM seeks WHERE id IN ($1)", list(ids))
        return {
            seek: StoredSeek(_read_seek(text), status, _read_placement(placement) if placement else None, why)
            for seek, text, status, placement, why in found
        }

    async def waiting_of(self, accounts: Collection[str], now: int) -> defaultdict[str, set[str]]:
        """The ids of each one's waiting seeks."""
        query = f"SELECT owner, id FROM seeks WHERE {_WAITING} AND owner IN ($1) AND asked_at > $2"
        found = defaultdict(set)
        for owner, seek in await self._sql.fetch(query, list(accounts), now - LIFETIME_MS):
            found[owner].add(seek)
        return found

    async def waiting(
        self, column: Literal["kind", "pool", "owner", "target"], value: str, now: int, limit: int
    ) -> list[Seek]:
        """The oldest with that value, of those that have been asked about lately."""
        query = f"SELECT seek FROM seeks WHERE {_WAITING} AND {column} = $1 AND asked_at > $2 ORDER BY made_at LIMIT $3"
        return [_read_seek(text) for (text,) in await self._sql.fetch(query, value, now - LIFETIME_MS, limit)]

    async def all_waiting(self, now: int) -> tuple[int, list[Seek]]:
        """With the round to pass to `place`."""
        query = f"SELECT (SELECT round FROM seek_rounds), seek FROM seeks WHERE {_WAITING} AND asked_at > $1"
        found = await self._sql.fetch(query, now - LIFETIME_MS)
        return found[0][0] if found else 0, [_read_seek(text) for _, text in found]

    async def place(self, round_: int, placements: Mapping[str, Placement]) -> bool:
        """All or none. False if any of them has ended, or if any seeks have been placed since that round was read."""
        still_waiting = f"SELECT 1 WHERE (SELECT count(*) FROM seeks WHERE id IN ($1) AND {_WAITING}) = $2"
        next_round = "UPDATE seek_rounds SET round = round + 1 WHERE round = $1"
        checks: list[Check] = [(still_waiting, (list(placements), len(placements))), (next_round, (round_,))]
        return await self._sql.commit(
            checks, [(_PLACE, [(seek, each.table, _text(each)) for seek, each in placements.items()])]
        )

    async def place_alone(self, seek: str, placement: Placement) -> None:
        """Unless it is no longer waiting."""
        await self._sql.commit([(_PLACE, (seek, placement.table, _text(placement)))])

    async def unplace(self, seek: str, table: str, why: Why | None, now: int) -> None:
        """If it is still placed there. It ends if there is a `why`, and otherwise waits again."""
        query = """
            UPDATE seeks SET status = $3, placed_at = NULL, placement = NULL, why = $4, asked_at = $5
            WHERE id = $1 AND placed_at = $2
        """
        await self._sql.commit([(query, (seek, table, "ended" if why else "waiting", why, now))])

    async def end(self, seeks: Collection[str], why: Why) -> None:
        """Those of them that are waiting."""
        await self._sql.commit([_IN_TURN], [(_END, [(list(seeks), why)])])

    async def keep(self, seeks: Collection[str], now: int) -> None:
        """Note that they have been asked about."""
        await self._sql.commit([_IN_TURN], [("UPDATE seeks SET asked_at = $2 WHERE id IN ($1)", [(list(seeks), now)])])

    async def sweep(self, now: int) -> None:
        """End those that nobody asks about, and forget the old."""
        gone, old = f"{_WAITING} AND asked_at <= $1", "asked_at <= $1"
        times = now - LIFETIME_MS, now - KEPT_MS
        if await self._sql.fetch(f"SELECT 1 FROM seeks WHERE {gone} OR asked_at <= $2 LIMIT 1", *times):
            changes = f"UPDATE seeks SET status = 'ended', why = 'gone' WHERE {gone}", f"DELETE FROM seeks WHERE {old}"
            await self._sql.commit(
                [_IN_TURN], [(change, [(time,)]) for change, time in zip(changes, times, strict=True)]
            )


def _text(value: Struct) -> str:
    return json.encode(value).decode()
