"""Messages that wait their turn, within a bound on their number and their size."""

import asyncio
from collections import deque

MAX_MESSAGE_BYTES = 8 << 20  # half of what RabbitMQ accepts by default
MAX_WAITING = 10_000
MAX_WAITING_BYTES = 32 << 20
MAX_BATCH = 1_000
MAX_BATCH_BYTES = 1 << 20  # a larger message travels alone
MAX_DEAD_LETTERS = 10_000  # beyond this the oldest go


class Backlog:
    """A queue that is read in batches. A batch stays in it, and counts against its limits, until `done` is called."""

    def __init__(self) -> None:
        self._messages: deque[bytes] = deque()
        self._bytes = 0
        self._filled = asyncio.Event()
        self._emptied = asyncio.Event()
        self._emptied.set()

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, message: bytes) -> bool:
        """False, and the message is not kept, if it is too large or too much waits already."""
        if b"\n" in message:
            raise ValueError("a message is one line")
        size = len(message)
        if size > MAX_MESSAGE_BYTES or len(self._messages) >= MAX_WAITING or self._bytes + size > MAX_WAITING_BYTES:
            return False
        if not self._messages:
            self._filled.set()
            self._emptied.clear()
        self._messages.append(message)
        self._bytes += size
        return True

    async def wait(self) -> None:
        await self._filled.wait()

    async def emptied(self) -> None:
        await self._emptied.wait()

    def front(self) -> list[bytes]:
        """The oldest messages, as many as make one batch."""
        batch: list[bytes] = []
        size = 0
        for message in self._messages:
            size += len(message)
            if batch and (size > MAX_BATCH_BYTES or len(batch) == MAX_BATCH):
                break
            batch.append(message)
        return batch

    def done(self, count: int) -> None:
        for _ in range(count):
            self._bytes -= len(self._messages.popleft())
        if not self._messages:
            self._filled.clear()
            self._emptied.set()
