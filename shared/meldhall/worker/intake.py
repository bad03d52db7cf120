"""One of a worker's queues: reading its messages, dealing with those that need no stream, and replying."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
import structlog

from meldhall.bus.interface import EVERYONE, Bus, BusUnavailable, DeadLetter
from meldhall.reading.histories import Histories
from meldhall.stream.command import Command, Order, Wake
from meldhall.stream.stream_type import Now
from meldhall.worker import metrics
from meldhall.worker.followers import Followers
from meldhall.worker.messages import (
    LONGEST_ORDER,
    Alive,
    Announcement,
    Follow,
    MovedOn,
    OutageEnded,
    Probe,
    Unfollow,
    encode,
    order_reader,
)
from meldhall.worker.outages import Outages
from meldhall.worker.spec import WorkerSpec

log = structlog.get_logger()


class Received(NamedTuple):
    expiry: int
    order: Order[Command]
    intake: "Intake"


Waiting = dict[str, list[Received]]  # by stream


class Intake:
    def __init__(
        self,
        queue: str,
        spec: WorkerSpec[Any],
        bus: Bus,
        histories: Histories,
        now: Now,
        on_probe: Callable[["Intake"], None],
    ) -> None:
        self.queue = queue
        self.outages = Outages(now())
        self._followers = Followers()
        self._followers.doubt(now())
        self._spec = spec
        self._bus = bus
        self._histories = histories
        self._now = now
        self._on_probe = on_probe
        self._read = order_reader(spec.all_commands)

    async def orders_in(self, messages: list[bytes]) -> Waiting:
        """The orders that must be decided. All other messages, bad and expired ones included, are dealt with here."""
        waiting: Waiting = {}
        now, spec = self._now(), self._spec
        if self.outages.are_probes_missing(now):  # so another worker may have had the queue, and heard who follows
            self._followers.doubt(now)
        for message in messages:
            try:
                expiry, order = self._decode(message)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                await self._give_up(message, str(error))
                continue
            if expiry < now:
                metrics.EXPIRED.labels(spec.role).inc()
            elif isinstance(order.command, (Probe, OutageEnded, Follow, Unfollow)):
                self._note(order, now)
            elif spec.on_order and not isinstance(order.command, Wake):
                spec.on_order(order)
            elif spec.on_wake and isinstance(order.command, Wake):
                spec.on_wake(order.stream)
            else:
                waiting.setdefault(order.stream, []).append(Received(expiry, order, self))
        return waiting

    def followers(self, stream: str) -> Sequence[str]:
        if self._spec.for_stream(stream).stream_type.followed_by_all:
            return (EVERYONE,)
        return self._followers.of(stream, self._now())

    def reply(self, asker: str, announcement: Announcement) -> None:
        """An order without an asker is from a worker, which wants no reply, or from a gateway of the first release."""
        if asker or self._followers.are_unsure(self._now()):
            self._bus.announce(encode(announcement), asker or EVERYONE)

    def _note(self, order: Order[Command], now: int) -> None:
        match order.command:
            case Probe(following):
                self.outages.probed(now)
                metrics.PROBES.labels(self.queue).inc()
                in_step = self._followers.check(order.asker, following, now)
                self.reply(order.asker, Alive(self.queue, in_step if order.asker else None))
                self._on_probe(self)
            case OutageEnded():
                self.outages.mark_ended(now)
            case Follow(streams):
                for stream, seen in streams.items():
                    self._followers.add(order.asker, stream, now)
                    if (head := self._histories.get(stream).history.seq) > seen:
                        self.reply(order.asker, MovedOn(stream, head))
            case Unfollow():
                self._followers.remove(order.asker, order.stream)

    def _decode(self, message: bytes) -> tuple[int, Order[Command]]:
        if len(message) > LONGEST_ORDER:
            raise ValueError(f"an order may have at most {LONGEST_ORDER:,} bytes")
        return self._read(message)

    async def _give_up(self, message: bytes, why: str) -> None:
        metrics.DEAD_LETTERS.labels(self._spec.role).inc()
        log.warning("A message cannot be decoded and goes to the dead letters", queue=self.queue, why=why)
        with suppress(BusUnavailable):  # it is logged and counted, and must not stop its neighbours
            await self._bus.add_dead_letter(DeadLetter(self.queue, why, message))


def wakes_last(orders: list[Received]) -> list[Received]:
    """One stream's orders, with its wakes merged into one at the end.

    So a move that arrives together with the wake for its time-out is still in time.
    """
    wakes = [each for each in orders if isinstance(each.order.command, Wake)]
    others = [each for each in orders if not isinstance(each.order.command, Wake)]
    return [*others, max(reversed(wakes), key=lambda each: each.order.seen)] if wakes else others
