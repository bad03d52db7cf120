"""Real Postgres and RabbitMQ for any test that asks: in Docker where it runs, else private local servers.

MELDHALL_TEST_DATABASE_URL and MELDHALL_TEST_BROKER_URL name servers that run already.
"""

import gc
from functools import cache

import pytest
import structlog
import typer.main
import typer.testing

from infra.scratch import scratch_folder
from meldhall.system.garbage import collect_less_often, keep_what_exists
from meldhall.worker import side_process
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


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is made here stays for the whole run, so searching it for garbage is wasted."""
    gc.disable()
    try:
        return (yield)
    finally:
        keep_what_exists()
        collect_less_often()
        gc.enable()


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["servers"] = node.config.stash[SERVERS].address()


@pytest.fixture(autouse=True)
def _own_logging():
    """A command that is run inside a test sets up logging for the whole process.

    By default structlog draws each traceback with its source and variables, which takes a second.
    """
    plain = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(processors=[*structlog.get_config()["processors"][:-1], plain])
    yield
    structlog.reset_defaults()


@pytest.fixture(autouse=True, scope="session")
def _commands_built_once():
    """Typer reads the signature of every command at each call, which takes longer than most commands do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", built := cache(typer.main.get_command))
        patch.setattr(typer.testing, "_get_command", built)
        yield


@pytest.fixture(autouse=True, scope="session")
def _side_processes_at_normal_priority():
    """The tests keep every core busy, and at the lowest priority an analysis would wait for minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(side_process, "NICENESS", 0)
        yield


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


@pytest.fixture(params=["sqlite", "postgres"])
def either_store(request):
    """A database's URL, or None."""
    return None if request.param == "sqlite" else request.getfixturevalue("database_url")


@pytest.fixture
def broker_url(broker_server):
    with fresh_namespace(broker_server) as url:
        yield url


@pytest.fixture
def server_folder():
    """Where a test that stops or kills a server keeps one of its own."""
    with scratch_folder() as folder:
        yield folder
