"""Runs the SQL that both databases share on Postgres."""

import re
from collections.abc import Sequence
from typing import Any

from meldhall.store.postgres.pool import CALL_SECONDS, UPKEEP_SECONDS, Pool
from meldhall.store.sql import IN_LIST, Change, Check


class PostgresSql:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def fetch(self, query: str, *arguments: object) -> list[Any]:
        async with self._pool.session() as session:
            return await session.fetch(_translated(query), *arguments)

    async def commit(self, checks: Sequence[Check], changes: Sequence[Change] = (), patient: bool = False) -> bool:
        async with self._pool.session(UPKEEP_SECONDS if patient else CALL_SECONDS) as session:
            await session.execute("BEGIN")
            for query, arguments in checks:
                if (await session.execute(_translated(query), *arguments)).endswith(" 0"):  # its count of rows
                    await session.execute("ROLLBACK")
                    return False
            for query, rows in changes:
                await session.executemany(_translated(query), rows)
            await session.execute("COMMIT")
        return True


def _translated(query: str) -> str:
    return re.sub(IN_LIST, r"= ANY ($\1)", query)
