"""An operator who packs and erases through a second storm, with commands that are killed at any step."""

import asyncio
from collections import defaultdict

from meldhall.reading.erasing import ErasurePlan, erase, plan_erasure
from meldhall.reading.histories import Histories
from meldhall.reading.ledger_faults import ledger_faults
from meldhall.reading.packing import Packer
from meldhall.store.interface import Row, StoreUnavailable
from meldhall.stream.history import tombstone_in
from meldhall.stream.refusal import Refusal
from meldhall.throttle.cpu_share import CpuShare
from tests.simulation.database import GIVE_UP
from tests.simulation.weather import Weather
from tests.simulation.world import Host

MOST_TRIES = 300


class Upkeep:
    def __init__(self, world):
        self._world = world
        self._chances = dict(world.chances)
        self._written = defaultdict(list)
        self._doomed = set()
        self._found = set()
        db = world.database.db
        db.create_function("keep", 5, lambda stream, *row: self._written[stream].append(Row(*row)))
        db.execute(
            "CREATE TEMP TRIGGER kept AFTER INSERT ON events "
            "BEGIN SELECT keep(new.stream, new.seq, new.entry, new.secret, new.command); END"
        )

    async def run(self, logs, clients):
        """Returns the violations."""
        world = self._world
        complaints, written = len(world.complaints), {stream: list(rows) for stream, rows in self._written.items()}
        world.tally["packed beside play"] += len(self._packed())
        chosen = world.random.sample(sorted(logs), 1)
        chosen += [stream for stream, log in logs.items() if log.last.stream_type.parts(log.last.state)][:1]
        self._doomed = {stream for stream in logs if stream.startswith(tuple(chosen))}
        world.chances.update(self._chances)
        jobs = [self._pack, *(lambda store, stream=stream: self._erase(store, stream) for stream in chosen)]
        hosts = [Host(world, f"operator#{number}", (), False) for number in range(len(jobs))]
        for host in hosts:
            host.start()
        world.hosts += hosts
        await asyncio.gather(
            Weather(world).run(), *(self._insist(*each, written) for each in zip(hosts, jobs, strict=True))
        )
        await asyncio.sleep(GIVE_UP)
        await self._repeat(clients)
        erased = await self._check(written)
        if erased != self._doomed:
            self._found.add(f"{sorted(erased)} are erased, and not {sorted(self._doomed)}")
        if self._packed() != logs.keys() - erased:
            self._found.add(f"only {sorted(self._packed())} are packed")
        self._found.update([fault async for _, fault in ledger_faults(world.database.store)])
        return [*sorted(self._found), *world.complaints[complaints:]]

    async def _insist(self, host, job, written):
        """Runs the command again and again until it has got through."""
        world = self._world
        await asyncio.sleep(world.random.uniform(0, 4))
        for _ in range(MOST_TRIES):
            host.start()
            process = host.process
            process.crash_within(world.random.randrange(80) if world.random.random() < 0.7 else None)
            await asyncio.wait([command := process.spawn(job(process.node.store))])
            process.crash_within(None)
            await self._check(written)
            if command.cancelled():
                world.tally["command killed"] += 1
            elif not command.exception():
                return
            elif not isinstance(command.exception(), StoreUnavailable):
                self._found.add(f"a command died of {command.exception()!r}")
                return
            await asyncio.sleep(world.random.uniform(0, 0.5))

    async def _pack(self, store):
        async for _, outcome in Packer(store, CpuShare()).pack(2**62):
            self._world.tally[f"command {outcome}"] += 1

    async def _erase(self, store, stream):
        plan = await plan_erasure(store, Histories(store, lambda: 0), stream)
        if isinstance(plan, ErasurePlan):
            async for _ in erase(store, plan, 1, "operator", "A demand"):
                self._world.tally[f"{plan.whole.noun} erased"] += 1

    async def _repeat(self, clients):
        """Each order that was answered gets that answer again, or is told of the erasure."""
        answered = [asked for asked in clients.asked if not asked.refusal]
        firsts = {asked.order.stream: asked for asked in reversed(answered)}
        for asked in [*firsts.values(), *answered[::10]]:
            try:
                seq = await (await self._world.gateway()).node.backend.caller.ask(asked.order)
            except Refusal as refusal:
                seq = asked.seq if refusal.code == "erased" and asked.order.stream in self._doomed else refusal
                self._world.tally["repeat refused"] += 1
            if seq != asked.seq:
                self._found.add(f"a repeat got {seq!r}: {asked}")

    async def _check(self, written):
        """At any moment a stream is whole, or else wholly erased. Returns those that are erased."""
        store, db = self._world.database.store, self._world.database.db
        stored, erased = await store.read(dict.fromkeys(written, 0), 100_000), await store.erasures.among(written)
        listed = {stream for (stream,) in db.execute("SELECT stream FROM listings UNION SELECT stream FROM players")}
        for stream, rows in written.items():
            if stream not in erased:
                if stored.get(stream) != rows or stream not in listed:
                    self._found.add(f"{stream} is not as it was written")
            elif stream not in self._doomed or stream in listed or not tombstone_in(stored[stream][0]):
                self._found.add(f"{stream} is not rightly erased")
        return erased

    def _packed(self):
        return {stream for (stream,) in self._world.database.db.execute("SELECT stream FROM packed_streams")}
