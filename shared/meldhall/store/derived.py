"""The rows of the projections that are folded from the ledger.

A projection has numbered builds, each with rows of its own and a count of the leaves that it has folded. Readers see
the latest build that is ready, so a new one can be filled beside it.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct

from meldhall.store.sql import Sql

ROWS_A_REMOVAL = 2_000

_SERVED = "(SELECT max(build) FROM builds WHERE projection = $1 AND ready)"
_LAST_NUMBER = """
    SELECT max(build) FROM builds WHERE projection = $1 UNION ALL SELECT max(build) FROM derived WHERE projection = $1
"""
_ADVANCE = "UPDATE builds SET folded = $4, ready = ready OR $5 WHERE projection = $1 AND build = $2 AND folded = $3"
_SET = "INSERT INTO derived VALUES ($1, $2, $3, $4) ON CONFLICT (projection, build, key) DO UPDATE SET value = $4"
_REMOVE_SOME = f"""
    DELETE FROM derived WHERE (projection, build, key) IN (
        SELECT projection, build, key FROM derived WHERE projection = $1 AND build < $2
        ORDER BY build, key LIMIT {ROWS_A_REMOVAL}
    )
"""


class Build(Struct, frozen=True, gc=False):
    projection: str
    number: int
    version: int
    folded: int = 0
    ready: bool = False


class DerivedTables:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def page(self, projection: str, after: str, limit: int) -> dict[str, str]:
        """The served rows whose keys are above `after`, in byte order."""
        query = f"SELECT key, value FROM derived WHERE projection = $1 AND build = {_SERVED} AND key > $2"
        return dict(await self._sql.fetch(f"{query} ORDER BY key LIMIT $3", projection, after, limit))

    async def builds(self, projection: str) -> list[Build]:
        """Oldest first."""
        found = await self._sql.fetch("SELECT * FROM builds WHERE projection = $1 ORDER BY build", projection)
        return [Build(projection, number, version, folded, bool(ready)) for _, number, version, folded, ready in found]

    async def start(self, projection: str, version: int) -> Build:
        """If a rival starts one at the same moment, both have that one."""
        number = 1 + max(last or 0 for (last,) in await self._sql.fetch(_LAST_NUMBER, projection))
        query = "INSERT INTO builds VALUES ($1, $2, $3, 0, false) ON CONFLICT DO NOTHING"
        await self._sql.commit([(query, (projection, number, version))])
        return Build(projection, number, version)

    async def rows(self, build: Build, keys: Collection[str]) -> dict[str, str]:
        query = "SELECT key, value FROM derived WHERE projection = $1 AND build = $2 AND key IN ($3)"
        return dict(await self._sql.fetch(query, build.projection, build.number, list(keys)))

    async def advance(self, build: Build, folded: int, rows: Mapping[str, str], ready: bool) -> bool:
        """Commit the rows with the new count. False, and nothing is changed, if the build has moved on or is gone."""
        which = build.projection, build.number
        changes = [(_SET, [(*which, *row) for row in rows.items()])]
        return await self._sql.commit([(_ADVANCE, (*which, build.folded, folded, ready))], changes)

    async def remove_before(self, build: Build) -> None:
        """Remove some rows of the earlier builds, or once they have none, the builds themselves."""
        which = build.projection, build.number
        if not await self._sql.commit([(_REMOVE_SOME, which)]):
            await self._sql.commit([("DELETE FROM builds WHERE projection = $1 AND build < $2", which)])
