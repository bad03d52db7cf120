"""Packs on their way out and in. One AMQP message is a pack: as many of our messages as were waiting, a line each.

They go through the channel that underlies aio-pika's, whose message objects would add a quarter to a move's cost here.
"""

import asyncio
from collections import deque
from typing import Any

from aio_pika import DeliveryMode
from aio_pika.abc import AbstractChannel, AbstractQueue
from aiormq import DeliveryError, spec
from aiormq.abc import DeliveredMessage

from meldhall.bus.backlog import MAX_BATCH
from meldhall.bus.interface import EVERYONE, BusUnavailable
from meldhall.bus.listeners import by_address
from meldhall.bus.rabbitmq.queues import Queues


async def enqueue(messages: list[bytes], queue: AbstractQueue, headers: dict[str, Any] | None = None) -> None:
    """Publish a pack to one queue, and return once the broker confirms that it has it."""
    channel = await queue.channel.get_underlay_channel()
    properties = spec.Basic.Properties(delivery_mode=DeliveryMode.PERSISTENT.value, headers=headers)
    try:
        await channel.basic_publish(b"\n".join(messages), routing_key=queue.name, properties=properties, mandatory=True)
    except DeliveryError:
        raise BusUnavailable("the queue is full or gone") from None


async def announce(batch: list[bytes], channel: AbstractChannel, queues: Queues) -> None:
    """Publish one pack for each address, and return once they are written to the socket. Nothing is confirmed."""
    underlay = await channel.get_underlay_channel()
    for to, messages in by_address(batch).items():
        exchange = queues.announcements if to == EVERYONE else queues.addressed
        await underlay.basic_publish(b"\n".join(messages), exchange=exchange, routing_key=to)


class Inbox:
    """The packs that one channel has delivered. The driver's callback only stores them, as it may be cancelled."""

    def __init__(self) -> None:
        self._packs: deque[DeliveredMessage] = deque()
        self._taken: DeliveredMessage | None = None
        self._has_news = asyncio.Event()
        self._lost = False

    @classmethod
    async def open(cls, queue: AbstractQueue, **options: Any) -> "Inbox":
        inbox = cls()
        channel = await queue.channel.get_underlay_channel()
        channel.closing.add_done_callback(inbox._lose)
        channel.on_consumer_cancel_callbacks.add(inbox._lose)  # the queue was deleted
        await channel.basic_consume(queue.name, inbox._receive, **options)
        return inbox

    async def take(self) -> list[bytes]:
        """Wait for one batch of messages."""
        await self._has_news.wait()
        if self._lost:
            raise BusUnavailable("the channel was closed")
        messages: list[bytes] = []
        while not messages or (self._packs and len(messages) + self._packs[0].body.count(b"\n") < MAX_BATCH):
            self._taken = self._packs.popleft()
            messages += self._taken.body.split(b"\n")
        if not self._packs:
            self._has_news.clear()
        return messages

    async def acknowledge(self) -> None:
        """Acknowledge every pack taken so far. On a lost channel this fails, and the broker delivers them again."""
        if self._taken is not None and self._taken.delivery_tag is not None:
            await self._taken.channel.basic_ack(self._taken.delivery_tag, multiple=True)

    async def _receive(self, pack: DeliveredMessage) -> None:
        self._packs.append(pack)
        self._has_news.set()

    def _lose(self, _: object) -> None:
        self._lost = True
        self._has_news.set()
