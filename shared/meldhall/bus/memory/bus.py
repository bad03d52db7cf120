"""The bus within one process. It uses no thread and no clock, so it runs on a simulated loop as well."""

import asyncio
from collections import defaultdict, deque
from itertools import islice

from meldhall.bus.backlog import MAX_DEAD_LETTERS, Backlog
from meldhall.bus.interface import EVERYONE, DeadLetter, Handler, Listener
from meldhall.bus.listeners import addressed, by_address, tell


class MemoryBus:
    def __init__(self) -> None:
        self._queues: defaultdict[str, Backlog] = defaultdict(Backlog)
        self._active: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._announcements = Backlog()
        self._listeners: dict[str, Listener] = {}
        self._dead: deque[DeadLetter] = deque(maxlen=MAX_DEAD_LETTERS)

    def send(self, queue: str, message: bytes) -> bool:
        return self._queues[queue].add(message)

    async def consume(self, queue: str, handler: Handler) -> None:
        backlog = self._queues[queue]
        async with self._active[queue]:
            while True:
                await backlog.wait()
                batch = backlog.front()
                count = len(batch)
                await handler(batch)
                backlog.done(count)
                await asyncio.sleep(0)  # a handler that never waits must not starve the loop

    def announce(self, message: bytes, to: str = EVERYONE) -> None:
        if self._announcements.add(addressed(message, to)) and len(self._announcements) == 1:
            asyncio.get_running_loop().call_soon(self._tell_listeners)

    async def listen(self, listener: Listener) -> str:
        address = str(len(self._listeners))
        self._listeners[address] = listener
        return address

    async def add_dead_letter(self, letter: DeadLetter) -> None:
        self._dead.append(letter)

    async def dead_letters(self, limit: int) -> list[DeadLetter]:
        return list(islice(self._dead, limit))

    async def discard_dead_letters(self) -> int:
        count = len(self._dead)
        self._dead.clear()
        return count

    async def close(self) -> None:
        self._tell_listeners()
        self._listeners.clear()

    def _tell_listeners(self) -> None:
        batch = self._announcements.front()
        if not batch:
            return
        self._announcements.done(len(batch))
        if self._announcements:
            asyncio.get_running_loop().call_soon(self._tell_listeners)
        for to, messages in by_address(batch).items():
            for address, listener in self._listeners.items():
                if to in (address, EVERYONE):
                    tell(listener, messages)
