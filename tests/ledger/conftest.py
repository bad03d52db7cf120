import pytest

from meldhall_services.gateway.ledger import cosigning, feed
from meldhall_services.scoring import ledger_work


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    for module in (ledger_work, cosigning, feed):
        monkeypatch.setattr(module, "LOOK_EVERY", 0.02)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"
