"""The bus on RabbitMQ. One AMQP message is a pack: as many of our messages as were waiting, a line each."""

import asyncio
import secrets
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress
from functools import partial
from hashlib import blake2b
from typing import Any, TypeVar

from aio_pika import DeliveryMode, Message
from aio_pika.abc import AbstractChannel, AbstractExchange, AbstractIncomingMessage, AbstractQueue

from meldhall.bus.backlog import MAX_BATCH, Backlog
from meldhall.bus.interface import BusUnavailable, DeadLetter, Handler, Listener
from meldhall.bus.listeners import tell
from meldhall.bus.rabbitmq_link import Line, Link, Outage
from meldhall.bus.rabbitmq_queues import Queues

T = TypeVar("T")

PREFETCH = 256  # packs
CLOSE_SECONDS = 2.0
MAX_REASON = 1_000  # characters: a reason travels in a header, and all headers in one frame


class RabbitBus:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._queues = Queues(link.namespace)
        self._identity = secrets.token_bytes(16)
        self._outgoing: dict[str | None, Backlog] = {}  # by queue; None for announcements
        self._listeners: list[Listener] = []
        self._listening: asyncio.Event | None = None
        self._burials = Line(link, self._queues.dead_letters, confirms=True)
        self._burying = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._closed = False

    @classmethod
    async def open(cls, urls: str) -> "RabbitBus":
        link = Link(urls)
        try:
            await link.connection()
        except BaseException:
            await link.close()
            raise
        return cls(link)

    def send(self, queue: str, message: bytes) -> bool:
        return self._backlog(queue).add(message)

    def announce(self, message: bytes) -> None:
        self._backlog(None).add(message)

    async def consume(self, queue: str, handler: Handler) -> None:
        # Of a queue's consumers the one with the highest priority is active. A hash of consumer and queue spreads the
        # queues over the consumers, and moves few of them when one comes or goes.
        priority = int.from_bytes(blake2b(queue.encode(), key=self._identity, digest_size=3).digest())

        async def subscribe(channel: AbstractChannel) -> Inbox:
            await channel.set_qos(PREFETCH)
            return await Inbox.open(await self._queues.work(channel, queue), arguments={"x-priority": priority})

        outage = Outage(queue)
        with closing(Line(self._link, subscribe)) as line:
            while True:
                try:
                    inbox = await line.open()
                    outage.end()
                    messages, last = await inbox.take()
                except BusUnavailable as error:
                    line.close()
                    await outage.wait(error)
                    continue
                await handler(messages)
                with suppress(BusUnavailable):  # the broker will deliver them again
                    await line.call(lambda _: last.ack(multiple=True))  # noqa: B023 - awaited at once

    async def listen(self, listener: Listener) -> None:
        if self._listening is None:
            self._listening = asyncio.Event()
            self._start(self._hear(self._listening))
        await self._listening.wait()
        self._listeners.append(listener)

    async def bury(self, letter: DeadLetter) -> None:
        headers: dict[str, Any] = {"queue": letter.queue, "reason": letter.reason[:MAX_REASON]}
        message = Message(letter.message, headers=headers, delivery_mode=DeliveryMode.PERSISTENT)
        async with self._burying:
            await self._burials.call(lambda queue: _publish(queue, message))

    async def dead_letters(self, limit: int) -> list[DeadLetter]:
        letters: list[DeadLetter] = []
        line = Line(self._link, self._queues.dead_letters)
        with closing(line):  # closing the channel puts them back
            while len(letters) < limit and (message := await line.call(lambda queue: queue.get(fail=False))):
                headers = message.headers
                queue = headers.get("queue") or str(headers.get("x-first-death-queue")).removeprefix(
                    self._queues.prefix
                )
                reason = headers.get("reason", headers.get("x-first-death-reason"))
                letters.append(DeadLetter(str(queue), str(reason), message.body))
            await line.call(lambda queue: queue.channel.close())
        return letters

    async def discard_dead_letters(self) -> int:
        with closing(Line(self._link, self._queues.dead_letters)) as line:
            return (await line.call(lambda queue: queue.purge())).message_count or 0

    async def close(self) -> None:
        self._closed = True
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_SECONDS):
                for backlog in list(self._outgoing.values()):
                    await backlog.emptied()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._outgoing.clear()
        await self._link.close()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        if self._closed:
            work.close()
        else:
            self._tasks.append(asyncio.create_task(work))

    def _backlog(self, queue: str | None) -> Backlog:
        if queue not in self._outgoing:
            self._outgoing[queue] = backlog = Backlog()
            if queue is None:
                self._start(_pump("announcements", backlog, Line(self._link, self._queues.announcements), _fan_out))
            else:
                line = Line(self._link, partial(self._queues.work, name=queue), confirms=True)
                self._start(_pump(queue, backlog, line, _enqueue))
        return self._outgoing[queue]

    async def _hear(self, listening: asyncio.Event) -> None:
        async def subscribe(channel: AbstractChannel) -> Inbox:
            return await Inbox.open(await self._queues.listener(channel), no_ack=True)

        outage = Outage("listener")
        while True:
            try:
                with closing(Line(self._link, subscribe)) as line:
                    inbox = await line.open()
                    outage.end()
                    listening.set()
                    while True:
                        messages, _ = await inbox.take()
                        tell(self._listeners, messages)
            except BusUnavailable as error:
                await outage.wait(error)


class Inbox:
    """The packs that one channel has delivered. The driver's callback only stores them, as it may be cancelled."""

    def __init__(self) -> None:
        self._packs: deque[AbstractIncomingMessage] = deque()
        self._stirred = asyncio.Event()
        self._lost = False

    @classmethod
    async def open(cls, queue: AbstractQueue, **options: Any) -> "Inbox":
        inbox = cls()
        channel = await queue.channel.get_underlay_channel()
        channel.closing.add_done_callback(inbox._lose)
        channel.on_consumer_cancel_callbacks.add(inbox._lose)  # the queue was deleted
        await queue.consume(inbox._receive, **options)
        return inbox

    async def take(self) -> tuple[list[bytes], AbstractIncomingMessage]:
        """One batch of messages, and the last pack of them."""
        await self._stirred.wait()
        if self._lost:
            raise BusUnavailable("the channel was closed")
        last = self._packs.popleft()
        messages = last.body.split(b"\n")
        while self._packs and len(messages) + self._packs[0].body.count(b"\n") < MAX_BATCH:
            last = self._packs.popleft()
            messages += last.body.split(b"\n")
        if not self._packs:
            self._stirred.clear()
        return messages, last

    async def _receive(self, pack: AbstractIncomingMessage) -> None:
        self._packs.append(pack)
        self._stirred.set()

    def _lose(self, _: object) -> None:
        self._lost = True
        self._stirred.set()


async def _pump(name: str, backlog: Backlog, line: Line[T], publish: Callable[[bytes, T], Awaitable[object]]) -> None:
    """Publish one pack at a time, again if need be. What gathers meanwhile makes the next."""
    outage = Outage(name)
    with closing(line):
        while True:
            await backlog.wait()
            batch = backlog.front()
            try:
                await line.call(partial(publish, b"\n".join(batch)))
            except BusUnavailable as error:
                await outage.wait(error)
            else:
                backlog.done(len(batch))
                outage.end()


def _enqueue(pack: bytes, queue: AbstractQueue) -> Awaitable[object]:
    return _publish(queue, Message(pack, delivery_mode=DeliveryMode.PERSISTENT))


def _publish(queue: AbstractQueue, message: Message) -> Awaitable[object]:
    """Ends when the broker confirms, and fails if the queue is full or gone."""
    return queue.channel.default_exchange.publish(message, queue.name, mandatory=True)


def _fan_out(pack: bytes, exchange: AbstractExchange) -> Awaitable[object]:
    return exchange.publish(Message(pack), "", mandatory=False)
