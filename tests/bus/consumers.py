"""Consumers and listeners that keep what they are given."""

import asyncio


class Taker:
    """A handler and a listener. As a handler it returns only while `free` is set."""

    def __init__(self):
        self.batches = []
        self.free = asyncio.Event()
        self.free.set()
        self._more = asyncio.Event()

    @property
    def messages(self):
        return [message for batch in self.batches for message in batch]

    def hear(self, batch):
        self.batches.append(batch)
        self._more.set()

    async def handle(self, batch):
        self.hear(batch)
        await self.free.wait()

    async def gets(self, message, times=1):
        async with asyncio.timeout(40):
            while self.messages.count(message) < times:
                self._more.clear()
                await self._more.wait()


def numbered(count):
    return [b'{"n":%d}' % number for number in range(count)]


async def repeat_until(arrival, send):
    """As the product's senders do, since a message may be lost with its broker."""
    arrival = asyncio.ensure_future(arrival)
    while not arrival.done():
        send()
        await asyncio.wait([arrival], timeout=0.05)
    arrival.result()
