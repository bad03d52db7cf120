"""The bus on RabbitMQ: a quorum queue for each name, and a queue of announcements for each listener."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress
from functools import partial
from hashlib import blake2b
from time import monotonic
from typing import TypeVar

import structlog
from aio_pika.abc import AbstractChannel

from meldhall.bus.backlog import Backlog
from meldhall.bus.interface import EVERYONE, BusUnavailable, BusUnusable, DeadLetter, Handler, Listener
from meldhall.bus.listeners import addressed, tell
from meldhall.bus.rabbitmq.connection import (
    LEAST_VERSION,
    BrokerConnection,
    NoAnswer,
    Outage,
    RenewedChannel,
    answer,
    outdated_version,
)
from meldhall.bus.rabbitmq.packs import Inbox, announce, enqueue
from meldhall.bus.rabbitmq.queues import Queues

T = TypeVar("T")

PREFETCH = 256  # packs
CLOSE_SECONDS = 2.0
REMOVE_SECONDS = 20.0
# A broker that is merely slow must not have its queues removed: a removal that races with declarations can leave the
# name unusable until the broker restarts.
PROMPT_SECONDS = 1.0
WEDGED_AFTER = 2  # unanswered attempts in a row to consume a queue, after which it is replaced
MAX_REASON = 1_000  # characters: a reason travels in a header, and all headers in one frame

log = structlog.get_logger()


class RabbitBus:
    def __init__(self, broker: BrokerConnection) -> None:
        self._broker = broker
        self._queues = Queues(broker.namespace)
        self._identity = secrets.token_bytes(16)
        self._outgoing: dict[str | None, Backlog] = {}  # by queue; None for announcements
        self._dead_letter_channel = RenewedChannel(broker, self._queues.dead_letters, confirms=True)
        self._adding_dead_letter = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._closed = False

    @classmethod
    async def open(cls, urls: str) -> "RabbitBus":
        broker = BrokerConnection(urls)
        try:
            if version := outdated_version(await broker.connection()):
                log.warning(
                    f"RabbitMQ {version} is too old to list dead letters: upgrade it to {LEAST_VERSION}.0 or later"
                )
        except BaseException:
            await broker.close()
            raise
        return cls(broker)

    def send(self, queue: str, message: bytes) -> bool:
        return self._backlog(queue).add(message)

    def announce(self, message: bytes, to: str = EVERYONE) -> None:
        self._backlog(None).add(addressed(message, to))

    async def consume(self, queue: str, handler: Handler) -> None:
        # Of a queue's consumers the one with the highest priority is active. A hash of consumer and queue spreads the
        # queues over the consumers, and moves few of them when one comes or goes.
        priority = int.from_bytes(blake2b(queue.encode(), key=self._identity, digest_size=3).digest())
        unattended = False  # the queue was declared promptly, and had no consumer
        hangs = 0  # attempts in a row to consume such a queue that got no answer

        async def subscribe(channel: AbstractChannel) -> Inbox:
            nonlocal unattended
            began = monotonic()
            await channel.set_qos(PREFETCH)
            declared = await self._queues.work(channel, queue)
            unattended = not declared.declaration_result.consumer_count and monotonic() - began < PROMPT_SECONDS
            return await Inbox.open(declared, arguments={"x-priority": priority})

        outage = Outage(queue)
        with closing(RenewedChannel(self._broker, subscribe)) as renewed:
            while True:
                unattended = False
                try:
                    inbox = await renewed.open()
                    outage.end()
                    hangs = 0
                    messages = await inbox.take()
                except BusUnavailable as error:
                    renewed.close()
                    await outage.wait(error)
                    hangs = hangs + 1 if unattended and isinstance(error, NoAnswer) else 0
                    if hangs == WEDGED_AFTER:
                        hangs = 0
                        with suppress(BusUnavailable):
                            await self._remove_wedged(queue)
                    continue
                await handler(messages)
                await asyncio.sleep(0)  # what the handler has sent goes first: a player is waiting for it
                try:
                    await answer(inbox.acknowledge())
                except BusUnavailable:
                    renewed.close()

    async def listen(self, listener: Listener) -> str:
        address, listening = secrets.token_hex(6), asyncio.Event()
        self._start(self._hear(address, listener, listening))
        await listening.wait()
        return address

    async def add_dead_letter(self, letter: DeadLetter) -> None:
        headers = {"queue": letter.queue, "reason": letter.reason[:MAX_REASON]}
        async with self._adding_dead_letter:
            await self._dead_letter_channel.call(partial(enqueue, [letter.message], headers=headers))

    async def dead_letters(self, limit: int) -> list[DeadLetter]:
        if version := outdated_version(await self._broker.connection()):
            raise BusUnusable(
                f"RabbitMQ {version} deletes the dead letters that it lists: upgrade it to {LEAST_VERSION}.0 or later"
            )
        letters: list[DeadLetter] = []
        renewed = RenewedChannel(self._broker, self._queues.dead_letters)
        with closing(renewed):  # closing the channel puts them back
            while len(letters) < limit and (message := await renewed.call(lambda queue: queue.get(fail=False))):
                headers = message.headers
                queue = headers.get("queue") or str(headers.get("x-first-death-queue")).removeprefix(
                    self._queues.prefix
                )
                reason = headers.get("reason", headers.get("x-first-death-reason"))
                letters.append(DeadLetter(str(queue), str(reason), message.body))
            await renewed.call(lambda queue: queue.channel.close())
        return letters

    async def discard_dead_letters(self) -> int:
        with closing(RenewedChannel(self._broker, self._queues.dead_letters)) as renewed:
            await renewed.open()
            try:
                return (await renewed.call(lambda queue: queue.purge())).message_count or 0
            except NoAnswer:
                await self._remove_wedged("dead")
                return 0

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
        await self._broker.close()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        if self._closed:
            work.close()
        else:
            self._tasks.append(asyncio.create_task(work))

    def _backlog(self, queue: str | None) -> Backlog:
        if queue not in self._outgoing:
            self._outgoing[queue] = backlog = Backlog()
            if queue is None:
                publish = partial(announce, queues=self._queues)
                self._start(
                    _pump("announcements", backlog, RenewedChannel(self._broker, self._queues.announcer), publish)
                )
            else:
                renewed = RenewedChannel(self._broker, partial(self._queues.work, name=queue), confirms=True)
                self._start(_pump(queue, backlog, renewed, enqueue))
        return self._outgoing[queue]

    async def _remove_wedged(self, queue: str) -> None:
        """Delete a queue that no longer works, so that it is made again when it is next declared.

        A broker that is killed just after making a quorum queue may come back with one that answers only `declare`. Its
        messages cannot be read anyway, and senders retry. Deleting it closes every connection that is waiting on it, so
        a new connection is used.
        """
        log.warning("replacing a queue that does not answer", queue=queue)
        broker = BrokerConnection(self._broker.urls)
        try:
            channel = await broker.channel(confirms=False)
            await answer(channel.queue_delete(self._queues.prefix + queue), REMOVE_SECONDS)
        finally:
            await broker.close()

    async def _hear(self, address: str, listener: Listener, listening: asyncio.Event) -> None:
        async def subscribe(channel: AbstractChannel) -> Inbox:
            return await Inbox.open(await self._queues.listener(channel, address), no_ack=True)

        outage = Outage("listener")
        while True:
            try:
                with closing(RenewedChannel(self._broker, subscribe)) as renewed:
                    inbox = await renewed.open()
                    outage.end()
                    listening.set()
                    while True:
                        tell(listener, await inbox.take())
            except BusUnavailable as error:
                await outage.wait(error)


async def _pump(
    name: str, backlog: Backlog, renewed: RenewedChannel[T], publish: Callable[[list[bytes], T], Awaitable[object]]
) -> None:
    """Publish a backlog for ever, a batch at a time, retrying on failure. What arrives meanwhile is the next batch."""
    outage = Outage(name)
    with closing(renewed):
        while True:
            await backlog.wait()
            batch = backlog.front()
            try:
                await renewed.call(partial(publish, batch))
            except BusUnavailable as error:
                await outage.wait(error)
            else:
                backlog.done(len(batch))
                outage.end()
