import pytest

from meldhall_services.gateway import erasures
from meldhall_services.scoring import packing
from tests.ledger.conftest import _brisk, home

__all__ = ["_brisk", "home"]


@pytest.fixture(autouse=True)
def _prompt(monkeypatch):
    monkeypatch.setattr(erasures, "LOOK_EVERY", 0.02)
    monkeypatch.setattr(packing, "SHORTEST_WAIT", 0.02)
