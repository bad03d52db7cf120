import asyncio

import pytest

from meldhall.bus.connect import open_bus
from tests.bus.consumers import Taker


@pytest.fixture
async def connect():
    """Opens buses, and closes them after the test."""
    buses = []

    async def connect(url):
        buses.append(await open_bus(url))
        return buses[-1]

    yield connect
    await asyncio.gather(*(bus.close() for bus in buses))


@pytest.fixture
async def consume(connect):
    """Starts consumers, and cancels them after the test. Each is a `Taker` with its `task`."""
    takers = []

    def consume(bus, queue="referee.0"):
        takers.append(taker := Taker())
        taker.task = asyncio.create_task(bus.consume(queue, taker.handle))
        return taker

    yield consume
    for taker in takers:
        taker.task.cancel()
    ends = await asyncio.gather(*(taker.task for taker in takers), return_exceptions=True)
    assert all(isinstance(end, asyncio.CancelledError) for end in ends), ends
