"""Joining the batches of a worker's shards, so that one transaction serves them all."""

import asyncio
from collections.abc import Awaitable, Callable

from meldhall.bus.backlog import MAX_BATCH
from meldhall.worker.intake import Waiting


class JointBatches:
    """Processes one batch at a time. What arrives meanwhile, on any queue, is the next."""

    def __init__(self, process: Callable[[Waiting], Awaitable[None]]) -> None:
        self._process = process
        self._turn = asyncio.Lock()
        self._next: tuple[Waiting, asyncio.Event] | None = None

    async def process(self, waiting: Waiting) -> None:
        """Returns when the batch that these orders have joined is over. The first to arrive does the work for all."""
        if self._next and len(self._next[0]) < MAX_BATCH:
            batch, done = self._next
            for stream, orders in waiting.items():
                batch.setdefault(stream, []).extend(orders)
            await done.wait()
            return
        self._next = own = waiting, asyncio.Event()
        async with self._turn:
            if self._next is own:
                self._next = None
            await self._process(waiting)
        own[1].set()  # not after an error, which ends the worker: the broker must then deliver these again
