"""Packing finished streams beside play, within a share of the CPU of its own."""

import asyncio

import structlog
from prometheus_client import Counter

from meldhall.reading.packing import MOST_ENTRIES, Packer
from meldhall.throttle.cpu_share import CpuShare
from meldhall.throttle.limits import Limits
from meldhall.worker.spec import WorkerContext

# Seconds between looks, and before the first. That leaves an upgrade the time to replace the processes which cannot
# read a packed stream.
LONGEST_WAIT = 600.0
SHORTEST_WAIT = 1.0

PACKED = Counter("meldhall_streams_packed", "Finished streams that were packed")
log = structlog.get_logger()


class BackgroundPacking:
    def __init__(self, context: WorkerContext, age: int) -> None:
        """`age` is in milliseconds. The share holds even where the limits are lifted, since nobody waits for this."""
        share = CpuShare((context.limits or Limits()).packing_share, context.machine.stopwatch)
        self._packer = Packer(context.store, share)
        self._now = context.now
        self._age = age

    async def wait_and_pack(self) -> None:
        await asyncio.sleep(min(LONGEST_WAIT, max(SHORTEST_WAIT, self._age / 1000)))
        async for candidate, outcome in self._packer.pack(self._now() - self._age, thorough=False):
            if outcome == "packed":
                PACKED.inc()
            elif outcome == "too_long":
                log.info(f"A stream of over {MOST_ENTRIES:,} entries is not packed", stream=candidate.stream)
