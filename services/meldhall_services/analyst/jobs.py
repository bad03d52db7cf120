"""The hands that wait for the analyst, which a side process of the lowest priority takes one at a time.

Nothing is stored: a gateway asks again for as long as somebody waits.
"""

import asyncio
from functools import partial
from importlib import import_module
from time import process_time

import structlog
from cachetools import LRUCache
from msgspec import Raw, json

from meldhall.analysis.commands import Analyse
from meldhall.analysis.edition import edition
from meldhall.analysis.hands import analyse
from meldhall.analysis.scored_hands import ScoredHand
from meldhall.bots.house import ENGINE_GAMES
from meldhall.stream.command import Command, Order
from meldhall.worker import metrics
from meldhall.worker.caller import Unanswered
from meldhall.worker.engine_loading import WARM_UP
from meldhall.worker.messages import Analysed
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.side_process import SideProcess

MOST_WAITING = 256  # hands; any more are asked for again
MOST_KEPT = 64  # answers, in case one is lost or another gateway asks
MOST_SECONDS = 30  # of CPU for one hand

log = structlog.get_logger()
_aside = SideProcess("analyses").run


class Jobs:
    def __init__(self, sender: OrderSender) -> None:
        self._sender = sender
        self._queue: asyncio.Queue[tuple[str, ScoredHand, str]] = asyncio.Queue()
        self._waiting: set[str] = set()
        self._done: LRUCache[str, Analysed] = LRUCache(MOST_KEPT)

    def add(self, order: Order[Command]) -> None:
        assert isinstance(order.command, Analyse)
        key = order.stream
        if done := self._done.get(key):
            self._sender.announce(done, order.asker)
        elif key not in self._waiting and len(self._waiting) < MOST_WAITING:
            self._waiting.add(key)
            self._queue.put_nowait((key, order.command.hand, order.asker))

    async def run(self) -> None:
        while True:
            key, hand, asker = await self._queue.get()
            try:
                made_by, analysis = await _aside(partial(_analysed, hand))
                self._done[key] = Analysed(key, made_by, Raw(analysis))
                self._sender.announce(self._done[key], asker)
            except Unanswered:
                log.warning("The process that analyses has stopped, and is started again")
            except Exception:
                metrics.FAULTS.labels(Analyse.role).inc()
                log.exception("An analysis failed", role=Analyse.role)
                self._sender.announce(Analysed(key, None, Raw(b"null")), asker)
            self._waiting.remove(key)


def _analysed(hand: ScoredHand) -> tuple[str, bytes]:
    made_by = edition()
    if hand.rules in ENGINE_GAMES:
        import_module(WARM_UP).warm_up()  # compiling does not count against the hand
    until = process_time() + MOST_SECONDS
    return made_by, json.encode(analyse(hand, lambda: process_time() > until))
