"""Work that can wait, done in short slices with rests between, so that it takes a bounded share of an event loop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

SLICE = 0.002  # seconds of work in one turn
CREDIT = 0.1  # seconds of rest that can be saved up, so that light use never waits
FEW = 50  # fewer items than this are mapped at once, without waiting for a turn
ITEM_COST = 0.000_003  # seconds to read an item from the store and to send it, neither of which is timed

Item = TypeVar("Item")
Result = TypeVar("Result")


class Mapper(Protocol):
    """An async `map` over stored rows. A caller passes `map_at_once`, or a `CpuShare.mapper` to throttle the work."""

    def __call__(self, function: Callable[[Item], Result], items: Sequence[Item]) -> Awaitable[list[Result]]: ...


async def map_at_once(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(function, items))


class CpuShare:
    """Keeps work to `percent` of the event loop's time, by resting between turns. At 100 there are no rests.

    Clients take turns, so one who asks for much delays another by only a slice at a time.
    """

    def __init__(self, percent: int = 100, stopwatch: Callable[[], float] = perf_counter) -> None:
        self._stretch = 100 / percent if percent < 100 else 0  # seconds that a second of work is spread over
        self._stopwatch = stopwatch
        self._rested_at = 0.0
        self._working = asyncio.Lock()
        self._next_of: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, client: str | None, untimed: float = 0.0) -> AsyncIterator[None]:
        """All the time in the block counts as work, and so do `untimed` seconds that it causes elsewhere."""
        # Locks are granted first come, first served. The client's own lock lets only one of its tasks queue for
        # `_working` at a time, so clients alternate.
        async with self._next_of.setdefault(client, asyncio.Lock()), self._working:
            loop = asyncio.get_running_loop()
            await asyncio.sleep(max(0, self._rested_at - loop.time()))
            self._rested_at, began = max(self._rested_at, loop.time() - CREDIT), self._stopwatch()
            try:
                yield
            finally:
                self._rested_at += (self._stopwatch() - began + untimed) * self._stretch

    async def slices(self, client: str | None, results: Iterable[Result]) -> AsyncIterator[list[Result]]:
        """Consume a lazy iterable for `SLICE` seconds a turn, and yield the results of each turn as a list."""
        remaining, more = iter(results), True
        while more:
            async with self.turn(client):
                made, until = [], self._stopwatch() + SLICE
                for result in remaining:
                    made.append(result)
                    if self._stopwatch() >= until:
                        break
                else:
                    more = False
                self._rested_at += len(made) * ITEM_COST * self._stretch
            yield made

    def mapper(self, client: str | None) -> Mapper:
        return partial(self._map, client)

    async def _map(self, client: str | None, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        if len(items) < FEW:
            return list(map(function, items))
        return list(chain(*[made async for made in self.slices(client, map(function, items))]))
