"""When each house bot may move: within its client's allowance, and within the bots' share of the CPU.

Every table that waits for a bot has a task here. The tasks of one client take turns, and so do the clients. Nothing is
refused: past a limit the bots are only slower. Nothing is stored either, since the timekeeper wakes such tables again.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

import structlog
from cachetools import LRUCache
from prometheus_client import Gauge

from meldhall.catalogue.stream_types import empty_history
from meldhall.reading.histories import Histories, Unreadable
from meldhall.store.interface import StoreUnavailable
from meldhall.stream.command import Command, Decision, Moment, Wake
from meldhall.table.owed import is_due
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.throttle.bucket import Bucket
from meldhall.throttle.cpu_share import CpuShare
from meldhall.throttle.limits import Limits
from meldhall.worker import metrics
from meldhall.worker.spec import WorkerContext
from meldhall_services.house.charges import Charge, charge_of
from meldhall_services.house.engine import waking

HOUR = 3_600
MOVE_COST = 0.000_6  # seconds that the other services spend on a bot's move
MOST_WAITING = 100_000  # tables; any more are woken again later

WAITING = Gauge("meldhall_waiting_bots", "Tables at which a house bot is waiting for its turn to be played")
log = structlog.get_logger()


class Scheduler:
    def __init__(
        self,
        decide: Callable[[Table, Command, Moment], Decision],
        limits: Limits,
        histories: Histories,
        context: WorkerContext,
    ) -> None:
        self._decide = decide
        self._share = CpuShare(limits.bot_share, context.machine.stopwatch)
        self._store = context.store
        self._histories = histories
        self._sender = context.sender
        self._now = context.now
        self._allowances = {  # by whether a person is playing
            False: Bucket(limits.bot_moves, HOUR, context.machine.monotonic),
            True: Bucket(limits.bot_replies, HOUR, context.machine.monotonic),
        }
        self._woken: asyncio.Queue[str] = asyncio.Queue()
        self._waiting: set[str] = set()
        self._charges: LRUCache[str, Charge] = LRUCache(MOST_WAITING)  # as of each table's last move
        self._queues: WeakValueDictionary[tuple[str, bool], asyncio.Lock] = WeakValueDictionary()
        self._looking_up = asyncio.Lock()

    def wake(self, stream: str) -> None:
        if stream not in self._waiting and len(self._waiting) < MOST_WAITING:
            self._waiting.add(stream)
            self._woken.put_nowait(stream)

    async def run(self) -> None:
        WAITING.set_function(self._waiting.__len__)
        async with asyncio.TaskGroup() as tables:
            while True:
                tables.create_task(self._serve(await self._woken.get()))

    async def _serve(self, stream: str) -> None:
        try:
            with suppress(StoreUnavailable, Unreadable):  # the timekeeper wakes the table again
                await self._move_in_turn(stream)
        except Exception:
            metrics.FAULTS.labels("house").inc()
            log.exception("A decision failed", role="house", stream=stream)

    async def _move_in_turn(self, stream: str) -> None:
        try:
            charge = self._charges.get(stream) or await self._first_charge(stream)
            if charge is None:
                return
            queue = self._queues.setdefault(charge[:2], asyncio.Lock())
            await queue.acquire()
            while wait := self._allowances[charge.with_people].spend(charge.client, charge.cost):  # noqa: ASYNC110
                await asyncio.sleep(wait)
        finally:
            self._waiting.remove(stream)  # a wake from here on may be for an entry that the read below does not see
        try:
            table = (await self._histories.current(stream)).of(TABLE)
            self._charges[stream] = charge_of(table)
            moment = Moment(stream, max(self._now(), table.at))
            if is_due(table, "house", moment.now):
                wake = await waking(table, Wake())
                # All bots that play alone take turns as one client, so that people come first.
                async with self._share.turn(charge.client if charge.with_people else None, MOVE_COST):
                    for order in self._decide(table, wake, moment).orders:
                        self._sender.send(order)
        finally:
            queue.release()

    async def _first_charge(self, stream: str) -> Charge | None:
        """Find it from the table's first entry. Replaying the rest is work that must wait for its turn."""
        async with self._looking_up:
            opening = empty_history(stream).after((await self._store.read({stream: 0}, 1)).get(stream, ()))
        return charge_of(opening.state) if opening.stream_type is TABLE else None
