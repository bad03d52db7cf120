"""What the bus declares on the broker. RabbitMQ refuses to declare a queue again with other arguments."""

from aio_pika import ExchangeType
from aio_pika.abc import AbstractChannel, AbstractQueue

from meldhall.bus.backlog import MAX_DEAD_LETTERS

MAX_QUEUED = 10_000  # packs
MAX_QUEUED_BYTES = 32 << 20
MAX_DELIVERIES = 20


class Queues:
    def __init__(self, namespace: str) -> None:
        self.prefix = f"{namespace}." if namespace else ""
        self.announcements = f"{self.prefix}announcements"  # the exchange for what goes to every listener
        self.addressed = f"{self.prefix}addressed"  # and that for what goes to one, whose address is the routing key

    async def work(self, channel: AbstractChannel, name: str) -> AbstractQueue:
        """Declare a worker's queue. When full it refuses more, so the sender's backlog fills and turns callers away."""
        await self.dead_letters(channel)
        return await channel.declare_queue(
            self.prefix + name,
            durable=True,
            arguments={
                "x-queue-type": "quorum",
                "x-single-active-consumer": True,
                "x-max-length": MAX_QUEUED,
                "x-max-length-bytes": MAX_QUEUED_BYTES,
                "x-overflow": "reject-publish",
                "x-delivery-limit": MAX_DELIVERIES,
                "x-dead-letter-exchange": f"{self.prefix}dead",
            },
        )

    async def dead_letters(self, channel: AbstractChannel) -> AbstractQueue:
        exchange = await channel.declare_exchange(f"{self.prefix}dead", ExchangeType.FANOUT, durable=True)
        queue = await channel.declare_queue(
            f"{self.prefix}dead",
            durable=True,
            arguments={
                "x-queue-type": "quorum",
                "x-max-length": MAX_DEAD_LETTERS,
                "x-max-length-bytes": MAX_QUEUED_BYTES,
                "x-delivery-limit": -1,  # each look at a letter is a delivery
            },
        )
        await queue.bind(exchange)
        return queue

    async def announcer(self, channel: AbstractChannel) -> AbstractChannel:
        await channel.declare_exchange(self.announcements, ExchangeType.FANOUT, durable=True)
        await channel.declare_exchange(self.addressed, ExchangeType.DIRECT, durable=True)
        return channel

    async def listener(self, channel: AbstractChannel, address: str) -> AbstractQueue:
        """Declare one listener's queue, which is deleted with it. If it fills up, the oldest announcements are lost."""
        queue = await channel.declare_queue(
            exclusive=True,
            auto_delete=True,
            arguments={"x-queue-type": "classic", "x-max-length": MAX_QUEUED, "x-max-length-bytes": MAX_QUEUED_BYTES},
        )
        await self.announcer(channel)
        await queue.bind(self.announcements)
        await queue.bind(self.addressed, address)
        return queue
