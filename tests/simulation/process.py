"""A simulated process: the product's own `Node`, with clocks of its own and links that can fail."""

import asyncio
from contextlib import suppress
from contextvars import copy_context

from meldhall.store.sqlite.store import SqliteStore
from meldhall.system.clocks import Machine
from meldhall_services.runtime.wiring import Node
from tests.simulation.broker import BrokerLink
from tests.simulation.database import DatabaseLink
from tests.simulation.virtual_time import OWNER


class Process:
    """One run of a host's program, from its start to its death."""

    def __init__(self, host):
        self.host = host
        self.world = world = host.world
        self.troubles = host.troubles
        self.alive = True
        self.serving = False
        self.bus = BrokerLink(self)
        store = SqliteStore(DatabaseLink(self), world.database_clocks.wall)
        if not world.erases:  # looking for erasures then takes no time and meets no fault
            store.erasures = world.database.store.erasures
        machine = Machine(host.clocks.wall, host.clocks.monotonic, world.time)
        self.node = Node(
            store,
            self.bus,
            world.keys,
            host.roles,
            host.gateway,
            None,
            world.keys.derive,
            world.limits,
            machine,
            (),
            world.pack_after,
        )
        self.visits = {}  # the tasks that serve clients' connections
        self.stop = asyncio.Event()
        self.ended = asyncio.Event()
        self._tasks = {}
        self._doom = None
        self._next_commit = None
        self.spawn(self._run())

    def spawn(self, coroutine):
        context = copy_context()
        context.run(OWNER.set, self._tasks)
        return asyncio.get_running_loop().create_task(coroutine, context=context)

    def crash_within(self, steps):
        """A step is each thing that it sends, and each end of a call to the database or of a batch."""
        self._doom = steps

    async def next_commit(self, seconds):
        """Returns between a decision and its commit, if there is one in that time."""
        self._next_commit = commit = asyncio.get_running_loop().create_future()
        await asyncio.wait([commit], timeout=seconds)

    def committing(self):
        if self._next_commit and not self._next_commit.done():
            self._next_commit.set_result(None)

    def may_crash(self):
        if self._doom is not None:
            self._doom -= 1
            if self._doom < 0:
                self.kill()

    async def step(self):
        self.may_crash()
        if self.troubles["frozen"]:
            await self.outlast("frozen")
        if not self.alive:
            raise asyncio.CancelledError

    async def outlast(self, trouble, seconds=None):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.troubles[trouble]:
                    await self.world.change()

    def hang_up(self):
        for visit in list(self.visits):
            visit.cancel()

    def kill(self):
        if self.alive:
            self.bus.close()
            self.alive = self.serving = False
            self.ended.set()
            for task in list(self._tasks):
                task.cancel()
            asyncio.get_running_loop().call_soon(self.world.changed)

    async def _run(self):
        try:
            async with self.node as node:
                self.serving = self.host.gateway
                self.world.changed()
                await node.during(self.stop.wait())
                self.serving = False
                node.backend.drain()
        except Exception as error:
            self.world.complaints.append(f"{self.host.name} died of {error!r}")
        finally:
            self.kill()
