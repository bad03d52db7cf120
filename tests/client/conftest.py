import pytest
import pytest_asyncio

from meldhall_services.gateway.seeking import matchmaker
from meldhall_services.scoring import ledger_work
from tests.hall import open_hall


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory):
    """One for a module, whose tests must be marked to run in its loop."""
    async with open_hall(tmp_path_factory.mktemp("hall")) as hall:
        yield hall


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "seats"


@pytest.fixture
def quick_matching(monkeypatch):
    monkeypatch.setattr(ledger_work, "LOOK_EVERY", 0.02)
    monkeypatch.setattr(matchmaker, "MATCH_EVERY", 0.01)
