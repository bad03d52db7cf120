"""Telling the workers which streams this gateway follows. `followers.py` is their side."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from meldhall.stream.command import Order
from meldhall.stream.event import Role
from meldhall.worker.followers import StreamSet
from meldhall.worker.messages import Alive, Follow, Unfollow
from meldhall.worker.order_sender import OrderSender

STREAMS_AN_ORDER = 2_000

Position = Callable[[], int]  # the seq that a stream's watchers have been told


class Following:
    def __init__(self, sender: OrderSender) -> None:
        self._sender = sender
        self._followed: dict[str, tuple[Sequence[Role], Position]] = {}
        self._by_queue: defaultdict[str, StreamSet] = defaultdict(StreamSet)
        self._shards = sender.shards
        self._told: set[str] = set()  # the queues whose worker has answered, and takes `Follow`

    def add(self, stream: str, authors: Sequence[Role], position: Position) -> None:
        self._followed[stream] = authors, position
        for role in authors:
            self._streams(queue := self._sender.queue(role, stream)).add(stream)
            if queue in self._told:
                self._sender.ask(Order(role, stream, Follow({stream: position()})))

    def remove(self, stream: str) -> None:
        for role in self._followed.pop(stream)[0]:
            self._streams(queue := self._sender.queue(role, stream)).discard(stream)
            if queue in self._told:
                self._sender.ask(Order(role, stream, Unfollow()))

    def checksum(self, queue: str) -> int:
        return self._streams(queue).checksum

    def hear(self, alive: Alive) -> None:
        """Send the whole list of the queue's streams, if its worker lacks it."""
        if alive.in_step is None or (alive.in_step and alive.queue in self._told):
            return
        self._told.add(alive.queue)
        streams = iter(self._streams(alive.queue).streams)
        while some := {stream: self._followed[stream][1]() for stream in islice(streams, STREAMS_AN_ORDER)}:
            self._sender.ask(Order(self._sender.queues()[alive.queue], next(iter(some)), Follow(some)))

    def _streams(self, queue: str) -> StreamSet:
        if self._shards != self._sender.shards:
            self._shards = self._sender.shards
            self._by_queue.clear()
            for stream, (authors, _) in self._followed.items():
                for role in authors:
                    self._by_queue[self._sender.queue(role, stream)].add(stream)
        return self._by_queue[queue]
