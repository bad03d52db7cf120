"""After an outage, waking the streams whose time is running, so that their views show it starting afresh."""

import asyncio
from contextlib import suppress

from meldhall.store.interface import Overdue, Store, StoreUnavailable
from meldhall.stream.command import wake
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Now
from meldhall.worker.order_sender import OrderSender

# Tables with no clock are due a day after their last move, and reading them all would hold up the tables in play.
HORIZON_MS = 3_600_000
PAGE = 250
REST = 0.1  # seconds between pages, in which moves get through


class Restarts:
    """Wakes one worker's streams after an outage, so that each gets the entry that restarts its clock.

    This only makes views show the right time sooner. A stream that is missed gets the same entry when it is next due or
    a move is made, so no player loses time.
    """

    def __init__(self, role: Role, store: Store, sender: OrderSender, now: Now) -> None:
        self._role = role
        self._store = store
        self._sender = sender
        self._now = now
        self._told: dict[str, int] = {}  # for each queue, the end of the last outage that its streams were woken for
        self._busy: set[str] = set()

    def are_owed(self, queue: str, outage_end: int) -> bool:
        return queue not in self._busy and self._told.get(queue) != outage_end

    async def send(self, queue: str, outage_end: int) -> None:
        """Wake the queue's streams. If the store is down, the next probe on that queue tries again."""
        if not self.are_owed(queue, outage_end):
            return
        self._busy.add(queue)
        try:
            with suppress(StoreUnavailable):
                await self._wake_all(queue)
                self._told[queue] = outage_end
        finally:
            self._busy.remove(queue)

    async def _wake_all(self, queue: str) -> None:
        now, role = self._now(), self._role
        last = Overdue("", 0, role, now)  # the timekeeper wakes those that are overdue
        while True:
            rows = await self._store.overdue([role], now + HORIZON_MS, PAGE, last)
            for row in rows:
                if self._sender.queue(role, row.stream) == queue:
                    self._sender.send(wake(role, row.stream, row.seq))
            if len(rows) < PAGE:
                return
            last = rows[-1]
            await asyncio.sleep(REST)
