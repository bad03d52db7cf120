"""The real services as processes, and the faults that can befall them. Each fault returns when its part is back."""

import asyncio
import resource
import time
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from infra.process import Process, free_port, listening
from infra.services import MELDHALL, NAMES, Services
from tests.cli.running import environment
from tests.infra.relay import Relay

OPERATOR = "the-operator-of-the-fault-runs"
SETTINGS = {"MELDHALL_OPERATOR_TOKEN": OPERATOR, "MELDHALL_RATE_LIMITS": "off"}


@asynccontextmanager
async def running(folder, database_url, broker_url, kinds=NAMES):
    services = Services(folder / "home", database_url, broker_url, kinds, settings=SETTINGS, logs=folder)
    await asyncio.to_thread(services.start)
    try:
        yield services
    finally:
        await asyncio.to_thread(services.stop)


@asynccontextmanager
async def relayed(folder, database_url, broker_url):
    """One of each service, and the relays through which they reach the database and the broker."""
    async with (
        Relay(database_url) as database,
        Relay(broker_url) as broker,
        running(folder, database.url, broker.url) as services,
    ):
        yield services, database, broker


class Embedded(Process):
    """`meldhall serve` on SQLite."""

    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        env = environment(home=folder / "home", port=port) | SETTINGS
        super().__init__("serve", [*MELDHALL, "serve"], log=folder / "serve.log", env=env)


async def start(service):
    """It is back once its port is open, which for a worker is before it has connected to anything."""
    service.start()
    await asyncio.to_thread(service.wait_until, lambda: listening(urlsplit(service.url).port))


async def kill(*services, seconds=0):
    for service in services:
        assert service.running, service.output()[-2000:]
        service.kill()
    await asyncio.sleep(seconds)
    await asyncio.gather(*map(start, services))


async def terminate(service, seconds=0):
    await asyncio.to_thread(service.stop)
    assert service.exit_code == 0, service.output()[-2000:]
    await asyncio.sleep(seconds)
    await start(service)


async def freeze(service, seconds):
    service.freeze()
    await asyncio.sleep(seconds)
    service.thaw()


async def restart(server, how, seconds=0):
    """`how` is the server's `stop`, `kill` or `wipe`."""
    await asyncio.to_thread(how)
    await asyncio.sleep(seconds)
    await asyncio.to_thread(server.start)


async def cut(relay, seconds):
    relay.cut()
    await asyncio.sleep(seconds)
    await relay.mend()


async def stall(relay, seconds):
    relay.stall()
    await asyncio.sleep(seconds)
    relay.resume()


async def fill_disk(service, seconds):
    """No write to any file succeeds, its log included. Linux alone lets one process set this limit on another."""
    before = resource.prlimit(service.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    await asyncio.sleep(seconds)
    assert service.running, "a full disk ended the server"
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, before)


async def survive(crowd, fault):
    """The seconds from the failed part's return until every table is playing again."""
    await fault
    back = time.time()
    async with asyncio.timeout(90):
        await crowd.resumed(back)
    return time.time() - back
