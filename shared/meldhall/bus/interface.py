"""What a bus does, whichever broker is behind it. A message is one line of JSON, and travels in a batch with others."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from msgspec import Struct

Handler = Callable[[list[bytes]], Awaitable[None]]
Listener = Callable[[list[bytes]], None]

EVERYONE = "all"  # the address of every listener


class BusUnavailable(Exception):
    """The broker cannot be reached just now."""


class BusUnusable(Exception):
    """Waiting will not help: the address, password or certificate is wrong, or the broker is too old."""


class DeadLetter(Struct, frozen=True):
    queue: str
    reason: str
    message: bytes


class Bus(Protocol):
    """Queues for orders, and announcements to one listener or to all.

    A queued message is delivered at least once unless the broker loses its data. Nothing relies on that: a caller sends
    an unanswered order again, and the timekeeper wakes a stream that is overdue.
    """

    def send(self, queue: str, message: bytes) -> bool:
        """Hand over a message for a durable queue, made if absent, without waiting. False if too many wait already."""

    async def consume(self, queue: str, handler: Handler) -> None:
        """Give `handler` all that has arrived, in order, one batch at a time, and acknowledge when it returns.

        Of a queue's consumers one is active. Runs until cancelled, outliving any loss of the broker.
        An error from `handler` is raised here, and its batch goes to the queue's next consumer.
        """

    def announce(self, message: bytes, to: str = EVERYONE) -> None:
        """Hand over a message for the listener at an address, without waiting. It may be lost.

        It is not overtaken by a later one to the same address, nor, if it is for everyone, by any later one.
        """

    async def listen(self, listener: Listener) -> str:
        """Return a new address. Until the bus is closed, `listener` is given what is for that or for everyone."""

    async def add_dead_letter(self, letter: DeadLetter) -> None:
        """Keep a message that cannot be handled, for the operator to see. May raise `BusUnavailable`."""

    async def dead_letters(self, limit: int) -> list[DeadLetter]:
        """The oldest dead letters, which stay where they are."""

    async def discard_dead_letters(self) -> int: ...

    async def close(self) -> None:
        """Send what waits, for a short while at most, and disconnect."""
