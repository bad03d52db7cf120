import pytest

from meldhall_services.scoring import ledger_work


@pytest.fixture(scope="module", autouse=True)
def _brisk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger_work, "LOOK_EVERY", 0.02)
        yield
