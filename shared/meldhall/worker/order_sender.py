"""Sending orders: each goes to the queue of its role and its stream's shard."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from zlib import crc32

from msgspec.structs import replace

from meldhall.bus.interface import EVERYONE, Bus
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.command import Command, Order
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Now
from meldhall.worker.messages import LIFETIME_MS, Announcement, OutageEnded, Probe, encode, queue_name

MOST_SHARDS = 64  # each is a queue for every worker, and a process may need two channels for each of those


class OrderSender:
    """Picks each order's queue from a hash of its stream's id, and gives the order its expiry.

    Shards only spread the load and keep a stream's orders in sequence. The store's conditional append is what keeps a
    stream consistent, so it does no harm if processes briefly disagree about the number of shards.
    """

    def __init__(self, bus: Bus, store: Store, now: Now, roles: Sequence[Role]) -> None:
        self._roles = roles
        self._bus = bus
        self._store = store
        self._now = now
        self.shards = 1
        self.address = ""  # at which this process listens, if it is a gateway

    def send(self, order: Order[Command]) -> bool:
        """Hand the order to the bus without waiting. False, and it is not sent, if too many are waiting already."""
        return self._send(self.queue(order.role, order.stream), order)

    def ask(self, order: Order[Command]) -> bool:
        """The same for an order whose reply is to come to this gateway."""
        return self.send(replace(order, asker=self.address))

    def announce(self, announcement: Announcement, to: str = EVERYONE) -> None:
        self._bus.announce(encode(announcement), to)

    def queue(self, role: Role, stream: str) -> str:
        return queue_name(role, crc32(stream.encode()) % self.shards)

    def queues(self) -> dict[str, Role]:
        return {queue_name(role, shard): role for role in self._roles for shard in range(self.shards)}

    def probe(self, following: Mapping[str, int]) -> None:
        """Probe these queues, each with the checksum of its streams that this gateway follows."""
        roles = self.queues()
        for queue, checksum in following.items():
            self._send(queue, Order(roles[queue], "all", Probe(checksum), asker=self.address))

    def report_outage(self, role: Role, stream: str) -> None:
        self.send(Order(role, stream, OutageEnded()))

    def report_outage_to_all(self) -> None:
        for queue, role in self.queues().items():
            self._send(queue, Order(role, "all", OutageEnded()))

    async def count_shards(self) -> None:
        with suppress(StoreUnavailable):
            self.shards = await self._store.shards()

    async def follow_shards(self, keeps_time: bool) -> None:
        """Read the number of shards from the store every second. With `keeps_time`, report a change as an outage.

        A change moves streams to other queues, whose workers know nothing of an outage at the old ones.
        """
        while True:
            await asyncio.sleep(1)
            before = self.shards
            await self.count_shards()
            if keeps_time and self.shards != before:
                self.report_outage_to_all()

    def _send(self, queue: str, order: Order[Command]) -> bool:
        return self._bus.send(queue, encode((self._now() + LIFETIME_MS, order)))
