import pytest

from tests.hall import FAST_PATH


@pytest.fixture(scope="module", params=["fast", "plain"] if FAST_PATH else ["plain"])
def fast_path(request):
    """Runs a test on the fast path and again on plain ASGI. Pass it to `open_hall`."""
    return request.param == "fast"
