import pytest

from meldhall_services.scoring import ledger_work
from tests.moderation.operating import Operator
from tests.players.conftest import hall, sign_up

__all__ = ["hall", "sign_up"]


@pytest.fixture
def operator(hall):
    return Operator(hall)


@pytest.fixture(scope="module", autouse=True)
def _brisk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger_work, "LOOK_EVERY", 0.02)
        patch.setattr(ledger_work, "FOLD_EVERY", 0.02)
        yield
