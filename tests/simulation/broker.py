"""The simulated broker: RabbitMQ's queues with one active consumer each, and all that can go wrong with them."""

import asyncio
from collections import defaultdict
from itertools import count

from meldhall.bus.interface import EVERYONE


class Consumer:
    def __init__(self, link, priority):
        self.link = link
        self.priority = priority
        self.idle = None  # the future by which it waits for a batch
        self.unacknowledged = []


class Broker:
    def __init__(self, world):
        self._world = world
        self.queues = defaultdict(list)
        self.consumers = defaultdict(list)
        self.listeners = []
        self.addresses = map(str, count())
        self.traffic = []
        self.dead_letters = []

    def publish(self, queue, message, to=None):
        """A `queue` of None is an announcement `to` an address, which each listener may miss on its own."""
        self.traffic.append(message)
        if queue:
            self._carry(self._enqueue, queue, message)
        else:
            for link in self.listeners:
                if to in (link.address, EVERYONE):
                    self._carry(link.hear, message)

    def review(self):
        """Take back what was given to consumers that have gone, and give each queue's messages to one that has not."""
        for queue, consumers in self.consumers.items():
            for consumer in consumers:
                if not consumer.link.connected:
                    self.take_back(queue, consumer)
            self.deliver(queue)

    def take_back(self, queue, consumer):
        self.queues[queue][:0] = consumer.unacknowledged
        consumer.unacknowledged = []

    def deliver(self, queue):
        waiting = self.queues[queue]
        present = [consumer for consumer in self.consumers[queue] if consumer.link.connected] if waiting else []
        if not present:
            return
        if self._world.befalls("rival consumer"):
            active = self._world.random.choice(present)
        elif any(consumer.unacknowledged for consumer in present):
            return
        else:
            active = max(present, key=lambda consumer: consumer.priority)
        if active.idle and not active.idle.done():
            active.unacknowledged, self.queues[queue] = waiting, []
            active.idle.set_result(waiting)

    def wipe(self):
        self.queues.clear()
        for consumers in self.consumers.values():
            for consumer in consumers:
                consumer.unacknowledged = []

    def _enqueue(self, queue, message):
        self.queues[queue].append(message)
        asyncio.get_running_loop().call_soon(self.deliver, queue)

    def _carry(self, arrive, *message):
        """A message that is delayed is overtaken by later ones."""
        world, later = self._world, asyncio.get_running_loop().call_later
        if world.befalls("message repeated"):
            later(world.random.expovariate(1), arrive, *message)
        if world.befalls("message delayed"):
            later(world.random.expovariate(2), arrive, *message)
        elif not world.befalls("message dropped"):
            arrive(*message)


class BrokerLink:
    """One process's bus. What it sends waits in the process, and dies with it, until the broker can be reached."""

    def __init__(self, process):
        self._process = process
        self._world = process.world
        self._broker = process.world.broker
        self._outbox = []
        self._inbox = []
        self._listener = self.address = None
        self._flushing = False

    @property
    def connected(self):
        process = self._process
        return process.alive and not process.troubles["broker down"] and not process.troubles["heartbeats missed"]

    def send(self, queue, message, to=None):
        self._process.may_crash()
        self._outbox.append((queue, message, to))
        self.stir()
        return True

    def announce(self, message, to=EVERYONE):
        self.send(None, message, to)

    async def listen(self, listener):
        self._listener = listener
        self._broker.listeners.append(self)
        self.address = next(self._broker.addresses)
        return self.address

    def hear(self, message):
        if self.connected:
            self._inbox.append(message)
            self.stir()

    async def consume(self, queue, handler):
        broker, consumer = self._broker, Consumer(self, self._world.random.random())
        broker.consumers[queue].append(consumer)
        try:
            while True:
                consumer.idle = asyncio.get_running_loop().create_future()
                broker.deliver(queue)
                batch = await consumer.idle
                await self._process.step()
                await handler(list(batch))
                await self._process.step()
                if self._world.befalls("acknowledgement lost"):
                    broker.take_back(queue, consumer)
                consumer.unacknowledged = []
        finally:
            broker.consumers[queue].remove(consumer)
            broker.take_back(queue, consumer)
            broker.deliver(queue)

    async def add_dead_letter(self, letter):
        self._broker.dead_letters.append(letter)

    def stir(self):
        if (self._outbox or self._inbox) and not self._flushing:
            self._flushing = True
            asyncio.get_running_loop().call_later(self._world.latency(), self._flush)

    def close(self):
        """If the process has died, some of what it sent last may have left in time."""
        del self._outbox[self._world.random.randint(0, len(self._outbox)) :]
        if self.connected and not self._process.troubles["frozen"]:
            self._publish()
        if self._listener:
            self._broker.listeners.remove(self)

    def _flush(self):
        self._flushing = False
        if not self.connected or self._process.troubles["frozen"]:
            return
        self._publish()
        heard, self._inbox = self._inbox, []
        if heard:
            self._listener(heard)

    def _publish(self):
        sent, self._outbox = self._outbox, []
        for each in sent:
            self._broker.publish(*each)
