"""The rows of the projections that are folded from the ledger.

A projection has numbered builds, each with rows of its own and a count of the leaves that it has folded. Readers see
the latest build that is ready, so a new one can be filled beside it.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct

from meldhall.store.sql import Change, Sql

ROWS_A_REMOVAL = 2_000

_SERVED = "(SELECT max(build) FROM builds WHERE projection = $1 AND ready)"
_LAST_NUMBER = """
    SELECT max(build) FROM builds WHERE projection = $1 UNION ALL SELECT max(build) FROM derived WHERE projection = $1
"""
_START = "INSERT INTO builds VALUES ($1, $2, $3, 0, false, $4) ON CONFLICT DO NOTHING"
_LATEST_IS_BEHIND = """
    SELECT 1 WHERE NOT EXISTS (
        SELECT 1 FROM builds WHERE projection = $1 AND (version, amendments) >= ($2, $3)
        AND build = (SELECT max(build) FROM builds WHERE projection = $1)
    )
"""
_ADVANCE = "UPDATE builds SET folded = $4, ready = ready OR $5 WHERE projection = $1 AND build = $2 AND folded = $3"
_SET = "INSERT INTO derived VALUES ($1, $2, $3, $4) ON CONFLICT (projection, build, key) DO UPDATE SET value = $4"
_REMOVE = "DELETE FROM derived WHERE projection = $1 AND build = $2 AND key IN ($3)"
_SERVED_ROWS = f"SELECT key, value FROM derived WHERE projection = $1 AND build = {_SERVED}"
_REMOVE_SOME = f"""
    DELETE FROM derived WHERE (projection, build, key) IN (
        SELECT projection, build, key FROM derived WHERE projection = $1 AND build < $2
        ORDER BY build, key LIMIT {ROWS_A_REMOVAL}
    )
"""
_REMOVE_BUILDS = "DELETE FROM builds WHERE projection = $1 AND build < $2"
_NO_ROWS_LEFT = "SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM derived WHERE projection = $1 AND build < $2)"


class Build(Struct, frozen=True, gc=False):
    projection: str
    number: int
    version: int
    folded: int = 0
    ready: bool = False
    amendments: int = 0


def _build(row: Sequence[Any]) -> Build:
    projection, number, version, folded, ready, amendments = row
    return Build(projection, number, version, folded, bool(ready), amendments)


class DerivedTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def page(self, projection: str, after: str, limit: int) -> dict[str, str]:
        """The served rows whose keys are above `after`, in byte order."""
        return dict(
            await self._sql.fetch(f"{_SERVED_ROWS} AND key > $2 ORDER BY key LIMIT $3", projection, after, limit)
        )

    async def served(self, projection: str, keys: Collection[str]) -> tuple[Build, dict[str, str]]:
        """The served build and its rows of these keys, as they were at one moment."""
        return await self._with_build(projection, [f"{_SERVED_ROWS} AND key IN ($2)"], list(keys))

    async def first_under(self, projection: str, prefixes: Sequence[str], limit: int) -> tuple[Build, dict[str, str]]:
        """The same for the first `limit` rows under each prefix. Keys must be ASCII."""
        ranges = [
            f"{_SERVED_ROWS} AND key >= ${place} AND key < ${place + 1} ORDER BY key LIMIT $2"
            for place in range(3, 3 + 2 * len(prefixes), 2)
        ]
        bounds = [bound for prefix in prefixes for bound in (prefix, f"{prefix}\x7f")]
        return await self._with_build(projection, ranges, limit, *bounds)

    async def _with_build(
        self, projection: str, queries: list[str], *arguments: object
    ) -> tuple[Build, dict[str, str]]:
        """One statement, so that no commit comes between. The build is the row without a key."""
        numbers = "build || ' ' || version || ' ' || folded || ' ' || amendments"
        build = f"SELECT NULL, {numbers} FROM builds WHERE projection = $1 AND build = {_SERVED}"
        parts = [f"SELECT * FROM ({query}) AS part" for query in queries]
        rows = dict(await self._sql.fetch(" UNION ALL ".join([*parts, build]), projection, *arguments))
        number, version, folded, amendments = map(int, rows.pop(None, "0 0 0 0").split())
        return Build(projection, number, version, folded, number > 0, amendments), rows

    async def builds(self, projection: str) -> list[Build]:
        """Oldest first."""
        found = await self._sql.fetch("SELECT * FROM builds WHERE projection = $1 ORDER BY build", projection)
        return [_build(row) for row in found]

    async def start(self, projection: str, version: int, amendments: int, *, anew: bool) -> int:
        """The new build's number. If a rival starts one at the same moment, both have that one.

        Without `anew`, none is started where a rival has got there first with this version and these amendments.
        """
        number = 1 + max(last or 0 for (last,) in await self._sql.fetch(_LAST_NUMBER, projection))
        needed = [] if anew else [(_LATEST_IS_BEHIND, (projection, version, amendments))]
        await self._sql.commit([*needed, (_START, (projection, number, version, amendments))])
        return number

    async def rows(self, build: Build, keys: Collection[str]) -> dict[str, str]:
        query = "SELECT key, value FROM derived WHERE projection = $1 AND build = $2 AND key IN ($3)"
        return dict(await self._sql.fetch(query, build.projection, build.number, list(keys)))

    async def advance(self, build: Build, folded: int, rows: Mapping[str, str | None], ready: bool) -> bool:
        """Commit the rows with the new count, and remove those that are None.

        False, and nothing is changed, if the build has moved on or is gone.
        """
        which = build.projection, build.number
        changes: list[Change] = [(_SET, [(*which, key, text) for key, text in rows.items() if text is not None])]
        if removed := [key for key, text in rows.items() if text is None]:
            changes.append((_REMOVE, [(*which, removed)]))
        return await self._sql.commit([(_ADVANCE, (*which, build.folded, folded, ready))], changes)

    async def remove_before(self, build: Build) -> bool:
        """Remove some rows of the earlier builds, or once they have none, the builds themselves. False if neither.

        Rows are looked for again with the builds held, since until then a rival may still add some.
        """
        which = build.projection, build.number
        if await self._sql.commit([(_REMOVE_SOME, which)]):
            return True
        return await self._sql.commit([(_REMOVE_BUILDS, which), (_NO_ROWS_LEFT, which)])
