"""These use real processes by their commands and routes alone. MELDHALL_TEST_RELEASE=1 runs them on the release."""

import os

import pytest

from tests.release.released import TODAY, released
from tests.safety.server import Server


@pytest.fixture
def server(tmp_path):
    return Server(released() if os.environ.get("MELDHALL_TEST_RELEASE") else TODAY, tmp_path)
