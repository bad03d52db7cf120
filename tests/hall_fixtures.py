"""The usual kinds of the fixture `hall`. A module imports the one that it wants, and names it in `__all__`.

The tests that share one must be marked to run in their module's loop.
"""

import pytest
import pytest_asyncio

from tests.hall import open_hall


@pytest.fixture(name="hall")
async def fresh_hall(tmp_path):
    async with open_hall(tmp_path) as hall:
        yield hall


@pytest_asyncio.fixture(name="hall", scope="module", loop_scope="module")
async def shared_hall(tmp_path_factory):
    async with open_hall(tmp_path_factory.mktemp("hall")) as hall:
        yield hall


@pytest_asyncio.fixture(name="hall", scope="module", loop_scope="module")
async def shared_hall_without_rate_limits(tmp_path_factory):
    async with open_hall(tmp_path_factory.mktemp("hall"), rate_limits=False) as hall:
        yield hall
