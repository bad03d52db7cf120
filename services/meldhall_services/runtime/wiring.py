"""Opening the store and the bus, and building a process's workers and the gateway's backend on them.

`process.py` adds the gateway's HTTP server.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import structlog

from meldhall.bus.connect import open_bus
from meldhall.bus.interface import Bus, BusUnavailable
from meldhall.ledger.witnessing import Witness
from meldhall.reading.histories import Histories
from meldhall.store.connect import open_store
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.event import Role
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Now
from meldhall.system.clocks import Machine
from meldhall.throttle.cpu_share import CpuShare
from meldhall.throttle.limits import Limits
from meldhall.worker.loop import Worker
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.server_clock import ServerClock
from meldhall.worker.spec import WorkerContext, WorkerSpec
from meldhall_services.gateway.backend import Backend
from meldhall_services.runtime.keys import Keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.workers import ROLES, WORKERS

DRAIN = 5  # seconds for the batches in hand when a process stops

Result = TypeVar("Result")

log = structlog.get_logger()


def random_secret(stream: str) -> bytes:
    return secrets.token_bytes(32)


THIS_MACHINE = Machine()


class Node:
    """The services of one process: a worker for each of `roles`, and with `gateway` the gateway's backend.

    Without `limits`, house bots and readers take what CPU they can. `now` stands in for the server's clock.
    """

    def __init__(
        self,
        store: Store,
        bus: Bus,
        keys: Keys,
        roles: Collection[Role],
        gateway: bool = True,
        now: Now | None = None,
        draw_secret: Callable[[str], bytes] = random_secret,
        limits: Limits | None = None,
        machine: Machine = THIS_MACHINE,
        witnesses: Sequence[Witness] = (),
        pack_after: int | None = None,
    ) -> None:
        self._clock: ServerClock | None = None
        if now is None:
            self._clock = ServerClock(store, machine.wall, machine.monotonic)
            now = self._clock.now
        share = CpuShare(limits.reading_share if limits else 100, machine.stopwatch)
        self.store = store
        self.bus = bus
        self.keys = keys
        self.sender = sender = OrderSender(bus, store, now, ROLES)
        self.backend = Backend(store, bus, sender, now, share, WORKERS, keys.signer, witnesses)
        self._gateway = gateway
        new_cache = partial(Histories, store, now, share)
        shared = new_cache()
        context = WorkerContext(
            store, sender, now, machine, limits, share, shared, new_cache, keys.derive, draw_secret, pack_after
        )
        specs: list[WorkerSpec[Any]] = [import_module(f"meldhall_services.{role}.spec").spec(context) for role in roles]
        essential = {worker.name for worker in WORKERS if worker.essential}
        self._workers = [
            Worker(spec, store, spec.cache or shared, bus, sender, keys.signer, now, spec.role in essential)
            for spec in specs
        ]
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> "Node":
        if self._clock:
            await self._clock.start()
        await self.sender.count_shards()
        if self._gateway:
            await when_available("database", self.backend.ledger.start)
            await when_available("database", self.backend.moderation.refresh)
            await when_available("database", self.backend.erasures.refresh)
            await self.backend.listen()
        jobs = [self.sender.follow_shards(self._gateway), *(worker.run() for worker in self._workers)]
        jobs += [self._clock.run(self.sender.report_outage_to_all)] if self._clock else []
        jobs += [self.backend.run()] if self._gateway else []
        self._tasks = [asyncio.create_task(job) for job in jobs]
        return self

    async def __aexit__(self, *error: object) -> None:
        if self._workers:
            await asyncio.wait([asyncio.create_task(worker.drain()) for worker in self._workers], timeout=DRAIN)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def during(self, work: Awaitable[Result]) -> Result:
        """Do the work, unless a service fails first: a process never runs on with a part of it dead."""
        task = asyncio.ensure_future(work)
        try:
            watched: list[asyncio.Future[Any]] = [task, *self._tasks]
            done, _ = await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED)
            for finished in done:
                finished.result()
            return task.result()
        except ExceptionGroup as group:
            raise _first(group) from None
        finally:
            task.cancel()


def _first(error: Exception) -> Exception:
    """The first error inside nested exception groups, so that the command line can explain it."""
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


@asynccontextmanager
async def stored(installation: Installation, create: bool = False) -> AsyncIterator[Store]:
    """The installation's store. Most commands have no reason to make one, and are told if it is missing."""
    if not create and not installation.has_store:
        raise Refusal("no_store", f"There is no store in {installation.home}. Set --home or --database-url")
    store = await open_store(installation.store_location)
    try:
        yield store
    finally:
        await store.close()


@asynccontextmanager
async def connected(installation: Installation, patient: bool = False) -> AsyncIterator[tuple[Store, Bus]]:
    """With `patient`, waits for a database or broker that is not up yet."""
    store = await when_available("database", partial(open_store, installation.store_location, writing=True), patient)
    try:
        bus = await when_available("broker", partial(open_bus, installation.broker_url), patient)
        try:
            yield store, bus
        finally:
            await bus.close()
    finally:
        await store.close()


async def when_available(what: str, connect: Callable[[], Awaitable[Result]], patient: bool = True) -> Result:
    """With `patient`, tries again for as long as the database or the broker is out of reach."""
    tries = 0
    while True:
        try:
            return await connect()
        except (StoreUnavailable, BusUnavailable) as error:
            if not patient:
                raise
            if tries % 20 == 0:
                log.warning(f"Waiting for the {what}", why=str(error))
            tries += 1
            await asyncio.sleep(0.5)
