"""The manual and the compose file leave room for every connection that the services may open to Postgres."""

import re

from infra.services import NAMES
from meldhall.store.postgres.pool import CONNECTIONS
from tests.hosting.manual import PAGE, ROOT, example


def test_the_poolers_size_is_that_of_each_service_and_one_command():
    needed = CONNECTIONS * (len(NAMES) + 1)
    prose = " ".join(PAGE.split())
    assert f"room for {CONNECTIONS} connections for each process and {CONNECTIONS} for commands" in prose
    assert f"default_pool_size = {needed}\n" in example("ini")
    assert int(re.search(r"max_connections=(\d+)", (ROOT / "docker-compose.yml").read_text())[1]) >= needed
