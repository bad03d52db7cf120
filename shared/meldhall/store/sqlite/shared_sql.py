"""Runs the SQL that both databases share on SQLite."""

import re
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from msgspec import json

from meldhall.store.sql import IN_LIST, Arguments, Change, Check
from meldhall.store.sqlite.file import SqliteFile


class SqliteSql:
    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    async def fetch(self, query: str, *arguments: object) -> list[Any]:
        return await self._file.read(lambda db: db.execute(_translated(query), _bound(arguments)).fetchall())

    async def commit(self, checks: Sequence[Check], changes: Sequence[Change] = (), patient: bool = False) -> bool:
        def work(db: Connection) -> bool:
            db.execute("SAVEPOINT checks")
            for query, arguments in checks:
                cursor = db.execute(_translated(query), _bound(arguments))
                if not cursor.fetchall() and cursor.rowcount < 1:
                    db.execute("ROLLBACK TO checks")
                    return False
            for query, rows in changes:
                db.executemany(_translated(query), map(_bound, rows))
            return True

        return await self._file.write(work)


def _translated(query: str) -> str:
    return re.sub(IN_LIST, r"IN (SELECT value FROM json_each($\1))", query).replace("$", "?")


def _bound(arguments: Arguments) -> list[object]:
    return [json.encode(each).decode() if isinstance(each, list) else each for each in arguments]
