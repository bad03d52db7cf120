"""Real Postgres and RabbitMQ for any test that asks: in Docker where it runs, else private local servers.

MELDHALL_TEST_DATABASE_URL and MELDHALL_TEST_BROKER_URL name servers that run already.
"""

import pytest
import structlog

from infra.scratch import scratch_folder
from meldhall_services.runtime.process import allow_many_connections
from tests.infra.servers import RemoteServers, Servers, fresh_database, fresh_namespace

SERVERS = pytest.StashKey()


def pytest_configure(config):
    allow_many_connections()
    if hasattr(config, "workerinput"):
        config.stash[SERVERS] = RemoteServers(*config.workerinput["servers"])
    else:
        config.stash[SERVERS] = servers = Servers()
        config.add_cleanup(servers.stop)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["servers"] = node.config.stash[SERVERS].address()


@pytest.fixture(autouse=True)
def _own_logging():
    """A command that is run inside a test sets up logging for the whole process."""
    yield
    structlog.reset_defaults()


@pytest.fixture(scope="session")
def database_server(pytestconfig):
    """The server's own URL, for a fixture of wider scope to pass to `fresh_database`."""
    return pytestconfig.stash[SERVERS].url("database")


@pytest.fixture(scope="session")
def broker_server(pytestconfig):
    """The server's own URL, for a fixture of wider scope to pass to `fresh_namespace`."""
    return pytestconfig.stash[SERVERS].url("broker")


@pytest.fixture
def database_url(database_server):
    with fresh_database(database_server) as url:
        yield url


@pytest.fixture
def broker_url(broker_server):
    with fresh_namespace(broker_server) as url:
        yield url


@pytest.fixture
def server_folder():
    """Where a test that stops or kills a server keeps one of its own."""
    with scratch_folder() as folder:
        yield folder
