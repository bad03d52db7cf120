"""Asking the analyst, and keeping what it says by a hash of the hand."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache
from msgspec import Raw

from meldhall.analysis.commands import order_for
from meldhall.analysis.edition import edition
from meldhall.analysis.scored_hands import ScoredHand
from meldhall.stream.command import Command, Order
from meldhall.worker.caller import RESEND_AFTER, WorkerFailed
from meldhall.worker.messages import Analysed
from meldhall.worker.order_sender import OrderSender
from meldhall_services.gateway.timekeeper import SILENT_AFTER, Timekeeper

PATIENCE = 15.0  # seconds, after which a request is given the hands that are ready
MOST_KEPT = 32 << 20  # bytes
MOST_ASKED = 1_000  # hands that have been charged for and not answered yet
ASKED_FOR = 300  # seconds for which asking again is free


class NoAnalyst(Exception):
    """The installation runs none, or it is down."""


class Analyses:
    def __init__(self, sender: OrderSender, timekeeper: Timekeeper) -> None:
        self._sender = sender
        self._timekeeper = timekeeper
        self._kept: LRUCache[str, Raw] = LRUCache(MOST_KEPT, len)
        self._asked: TTLCache[str, bool] = TTLCache(MOST_ASKED, ASKED_FOR)
        self._awaited: WeakValueDictionary[str, asyncio.Future[Analysed]] = WeakValueDictionary()
        self._is_closed = False

    async def of(self, hands: Sequence[ScoredHand], charge: Callable[[int], None]) -> list[Raw]:
        """As many as are ready in time. `charge` is given the entries of each hand that nobody has asked for yet.

        A request has one hand with the analyst at a time, so that requests take turns.
        """
        ready: list[Raw] = []
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for hand in hands:
                    order = order_for(hand)
                    if order.stream not in self._kept and order.stream not in self._asked:
                        charge(hand.entries)
                        self._asked[order.stream] = True
                    ready.append(self._kept.get(order.stream) or await self._ask(order))
        return ready

    def hear(self, answer: Analysed) -> None:
        """During an upgrade the analyst may have other weights than this program. What it says then is not kept."""
        if self._asked.pop(answer.key, False) and answer.edition == edition():
            self._kept[answer.key] = answer.analysis.copy()
        if awaited := self._awaited.pop(answer.key, None):
            awaited.set_result(answer)

    def forget_all(self) -> None:
        self._kept.clear()

    def close(self) -> None:
        """Those who wait are soon given what is ready."""
        self._is_closed = True

    async def _ask(self, order: Order[Command]) -> Raw:
        awaited = self._awaited.setdefault(order.stream, asyncio.get_running_loop().create_future())
        silence = 0.0
        while not awaited.done():
            if self._is_closed:
                raise TimeoutError
            if not self._timekeeper.is_silent(self._sender.queue(order.role, order.stream)):
                self._sender.ask(order)
            elif (silence := silence + RESEND_AFTER) > SILENT_AFTER:
                raise NoAnalyst("This server cannot analyse games, since its `analyst` service is not running")
            await asyncio.wait([awaited], timeout=RESEND_AFTER)
        if awaited.result().edition is None:
            raise WorkerFailed("The analyst could not analyse this hand")
        return awaited.result().analysis
