import pytest
import pytest_asyncio

from tests.hall import open_hall


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory):
    """One for a module, whose tests must be marked to run in its loop."""
    async with open_hall(tmp_path_factory.mktemp("hall")) as hall:
        yield hall


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "seats"
