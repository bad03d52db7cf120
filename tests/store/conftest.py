import sqlite3
from contextlib import closing

import asyncpg
import pytest

from meldhall.store.connect import open_store


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    return tmp_path / "store.db" if request.param == "sqlite" else request.getfixturevalue("database_url")


@pytest.fixture
async def store(location):
    store = await open_store(location)
    yield store
    await store.close()


@pytest.fixture
async def rival(location):
    """The same store, as another process would have it."""
    store = await open_store(location)
    yield store
    await store.close()


@pytest.fixture
def by_hand(location):
    """Runs SQL behind the store's back."""

    async def execute(script):
        if isinstance(location, str):
            connection = await asyncpg.connect(location)
            try:
                await connection.execute(script)
            finally:
                await connection.close()
        else:
            with closing(sqlite3.connect(location)) as connection:
                connection.executescript(script)

    return execute
