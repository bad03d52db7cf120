import itertools
from contextlib import ExitStack

import pytest
import pytest_asyncio

from meldhall_services.gateway.seeking import matchmaker
from meldhall_services.scoring import ledger_work
from tests.hall import open_hall
from tests.infra.servers import fresh_database
from tests.players.people import Person, ShiftedClock

NUMBERS = itertools.count(2)


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=["sqlite", "postgres"])
async def hall(request, tmp_path_factory):
    """One for each store, which a module's tests share."""
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setattr(ledger_work, "LOOK_EVERY", 0.02)
        patch.setattr(matchmaker, "MATCH_EVERY", 0.01)
        url = None
        if request.param == "postgres":
            url = stack.enter_context(fresh_database(request.getfixturevalue("database_server")))
        async with open_hall(tmp_path_factory.mktemp("hall"), url, now=ShiftedClock()) as hall:
            yield hall


@pytest.fixture
def sign_up(hall):
    """Makes an account whose handle starts as given, and is new."""
    return lambda start="Ann", **more: Person.sign_up(hall.http, f"{start} {next(NUMBERS)}", **more)
