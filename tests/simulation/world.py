"""All that one simulated run consists of. Every choice in it comes from the seed."""

import asyncio
from collections import Counter
from random import Random

from meldhall.throttle.limits import Limits
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.runtime.workers import ROLES
from tests.simulation.broker import Broker
from tests.simulation.database import Database
from tests.simulation.process import Process

EPOCH = 1_800_000_000_000
# A working broker and database do none of these, so only a rough run has them.
ROUGH = (
    "message dropped", "message delayed", "message repeated", "acknowledgement lost", "rival consumer",
    "commit after its error",
)  # fmt: skip

# What a host runs: its name, its workers, and whether it has a gateway.
SERVE, GATEWAY, WORKERS = ("serve", ROLES, True), ("gateway", (), True), ("workers", ROLES, False)
ALONE = {role: (role, (role,), False) for role in ROLES}
LAYOUTS = (
    [SERVE],
    [SERVE, SERVE],
    [GATEWAY, WORKERS, WORKERS],
    [GATEWAY, *ALONE.values()],
    [GATEWAY, GATEWAY, *ALONE.values(), ALONE["referee"], ALONE["dealer"]],
    [GATEWAY, *ALONE.values(), ALONE["scoring"]],
)


class Clocks:
    """A machine's wall clock, which can be stepped, and its monotonic one, which starts anywhere."""

    def __init__(self, world, name):
        self.name = name
        self.skew = 0  # milliseconds
        self._time = world.time
        self._booted = world.random.randrange(10**9)

    def wall(self):
        return EPOCH + round(self._time() * 1000) + self.skew

    def monotonic(self):
        return self._booted + round(self._time() * 1000)


class Host:
    """A machine that runs one program. Its troubles outlast a restart."""

    def __init__(self, world, name, roles, gateway):
        self.world = world
        self.name = name
        self.roles = roles
        self.gateway = gateway
        self.clocks = Clocks(world, name)
        self.troubles = Counter()
        self.process = None

    def start(self):
        if not (self.process and self.process.alive):
            self.process = Process(self)

    @property
    def healthy(self):
        return self.process.serving and not self.troubles.total()


class World:
    """In a `rough` run the broker misbehaves too. In the others there are only outages and steps of the clocks."""

    def __init__(self, seed, layout=None, pack_after=None, erases=False):
        self.pack_after = pack_after
        self.erases = erases
        self.random = random = Random(seed)
        self.time = asyncio.get_running_loop().time
        self.keys = temporary_keys(seed)
        self.rough = random.random() < 0.6
        self.chances = {"commit's outcome lost": random.choice((0, 0.02, 0.1))}
        if self.rough:
            self.chances |= {mishap: random.choice((0, 0.02, 0.15)) for mishap in ROUGH}
            self.chances["rival consumer"] *= 4
        self.limits = random.choice((Limits(), None))
        self.database_clocks = Clocks(self, "the database")
        self.database = Database()
        self.broker = Broker(self)
        self.hosts = [
            Host(self, f"{name}#{n}", *runs) for n, (name, *runs) in enumerate(layout or random.choice(LAYOUTS))
        ]
        self.gateways = [host for host in self.hosts if host.gateway]
        self.story = []  # the faults, for whoever must understand a failure
        self.tally = Counter()
        self.complaints = []
        self.calm_since = 0  # when the last fault passed
        self._slowest = random.choice((0.002, 0.02, 0.06))
        self._change = asyncio.Event()
        self._healthy = []

    def latency(self):
        return self.random.random() * self._slowest

    def befalls(self, mishap):
        chance = self.chances.get(mishap)
        if chance and self.random.random() < chance:
            self.tally[mishap] += 1
            return True
        return False

    def note(self, fault, detail=""):
        self.tally[fault] += 1
        self.story.append(f"{self.time():7.3f} {fault} {detail}")

    async def change(self):
        await self._change.wait()

    def changed(self):
        """A process has come or gone, or a trouble has."""
        self._change.set()
        self._change = asyncio.Event()
        self.broker.review()
        for host in self.hosts:
            host.process.bus.stir()
        self._balance()

    async def gateway(self):
        """The process that a new connection reaches. In a rough run nothing keeps clients from a troubled one."""
        while not (serving := [host for host in self.gateways if host.process.serving]):
            await self.change()
        healthy = [] if self.rough else [host for host in serving if host.healthy]
        return self.random.choice(healthy or serving).process

    def _balance(self):
        """As a load balancer would, move clients off a troubled gateway while there is a sound one."""
        if not self.rough and any(host.healthy for host in self.gateways):
            for host in self.gateways:
                if not host.healthy:
                    host.process.hang_up()
