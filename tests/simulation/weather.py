"""The faults that last a while. Those that strike one message or one commit are chances in the `World`."""

import asyncio
from contextlib import suppress

from meldhall.catalogue.projections import LEDGER_PROJECTIONS
from meldhall.reading.folding import refold
from meldhall.reading.projection import rebuild

STORM = 6  # seconds in which faults begin
LONGEST = 11  # longer than a turn, and than an order's life
HEARTBEATS = 6  # seconds until the broker gives up on a frozen process
STEPS = (400, 1_500, 4_000, 300_000, 3_600_000, 400 * 86_400_000)  # milliseconds


class Weather:
    def __init__(self, world):
        self._world = world
        self._random = world.random
        self._faults = [
            self._crash, self._crash, self._crash, self._terminate, self._freeze, self._freeze, self._cut_database,
            self._cut_broker, self._restart_broker, self._trouble_database, self._reshard, self._rebuild,
            self._step_clocks, self._step_clocks, self._step_clocks,
        ]  # fmt: skip

    async def run(self):
        """Returns once every fault has passed, after which nothing more goes wrong."""
        random = self._random
        async with asyncio.TaskGroup() as faults:
            for _ in range(random.randint(2, 8 if self._world.rough else 5)):
                faults.create_task(self._strike(random.uniform(0, STORM), random.choice(self._faults)))
        self._world.chances.clear()
        self._world.calm_since = self._world.time()

    async def _strike(self, delay, fault):
        await asyncio.sleep(delay)
        random = self._random
        seconds = random.uniform(0, 1) if random.random() < 0.6 else random.uniform(1, LONGEST)
        await fault(random.choice(self._world.hosts), seconds)

    async def _crash(self, host, seconds):
        process = host.process
        process.crash_within(self._random.randrange(30))
        with suppress(TimeoutError):
            await asyncio.wait_for(process.ended.wait(), 2)
        process.kill()
        self._world.note("crash", f"{host.name} for {seconds:.2f}")
        await asyncio.sleep(seconds)
        host.start()

    async def _terminate(self, host, seconds):
        self._world.note("SIGTERM", f"{host.name} for {seconds:.2f}")
        host.process.stop.set()
        await host.process.ended.wait()
        await asyncio.sleep(seconds)
        host.start()

    async def _freeze(self, host, seconds):
        async def miss_heartbeats():
            if seconds > HEARTBEATS:
                await asyncio.sleep(HEARTBEATS)
                await self.trouble("heartbeats missed", [host], seconds - HEARTBEATS)

        await host.process.next_commit(2)
        await asyncio.gather(self.trouble("frozen", [host], seconds), miss_heartbeats())

    async def _cut_database(self, host, seconds):
        await self.trouble(self._random.choice(("database down", "database stalled", "slow disk")), [host], seconds)

    async def _trouble_database(self, _, seconds):
        trouble = self._random.choice(("database down", "database stalled", "slow disk", "full disk"))
        await self.trouble(trouble, self._world.hosts, seconds)

    async def _cut_broker(self, host, seconds):
        await self.trouble("broker down", [host], seconds)

    async def _restart_broker(self, _, seconds):
        if self._random.random() < 0.5:
            self._world.note("broker wiped")
            self._world.broker.wipe()
        await self.trouble("broker down", self._world.hosts, seconds)

    async def _reshard(self, *_):
        count = self._random.randint(1, 3)
        self._world.note("shards changed", count)
        await self._world.database.store.set_shards(count)

    async def _rebuild(self, host, _):
        self._world.note("projections rebuilt")
        async for _ in rebuild(self._world.database.store, host.clocks.wall):
            pass
        for projection in LEDGER_PROJECTIONS:
            await refold(self._world.database.store, projection)

    async def _step_clocks(self, host, seconds):
        """One machine's, or all at once, as when they are one machine. Half of the steps are taken back."""
        world, random = self._world, self._random
        clocks = random.choice(([host.clocks], [world.database_clocks], None))
        step = random.choice(STEPS) * random.choice((1, -1))
        self.step(step, clocks)
        if random.random() < 0.5:
            await asyncio.sleep(seconds)
            self.step(-step, clocks)

    def step(self, milliseconds, clocks=None):
        world = self._world
        where = clocks[0].name if clocks else "everywhere"
        world.note(
            "clock stepped forward" if milliseconds > 0 else "clock stepped back", f"{where} {milliseconds:+} ms"
        )
        for each in clocks or [world.database_clocks, *(host.clocks for host in world.hosts)]:
            each.skew += milliseconds

    async def trouble(self, trouble, hosts, seconds):
        self._world.note(trouble, f"{hosts[0].name if len(hosts) == 1 else 'everywhere'} for {seconds:.2f}")
        for change, pause in ((1, seconds), (-1, 0)):
            for host in hosts:
                host.troubles[trouble] += change
            self._world.changed()
            await asyncio.sleep(pause)
