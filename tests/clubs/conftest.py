from contextlib import ExitStack

import pytest_asyncio

from tests.hall import open_hall
from tests.infra.servers import fresh_database


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(request, tmp_path_factory):
    """Shared by a module's tests. It is on SQLite, unless a test gives it the parameter "postgres"."""
    with ExitStack() as stack:
        on_postgres = getattr(request, "param", None) == "postgres"
        url = stack.enter_context(fresh_database(request.getfixturevalue("database_server"))) if on_postgres else None
        async with open_hall(tmp_path_factory.mktemp("hall"), url, rate_limits=False) as hall:
            yield hall
