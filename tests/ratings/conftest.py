import pytest

from meldhall_services.scoring import ledger_work


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(ledger_work, "LOOK_EVERY", 0.02)
    monkeypatch.setattr(ledger_work, "FOLD_EVERY", 0.02)
