"""The timekeeper, which runs in each gateway: it wakes every stream that is overdue, and probes every worker's queue.

Its wakes start time-outs and paced moves, and resume any work whose message was lost. Its probes tell the workers that
players can reach them, and the replies tell the gateway that it is ready.
"""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from math import inf

from meldhall.store.interface import Overdue, Store, StoreUnavailable
from meldhall.stream.command import wake
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Now
from meldhall.system.clocks import loop_clock
from meldhall.worker.following import Following
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.roles import WorkerRole
from meldhall.worker.store_health import StoreHealth
from meldhall_services.gateway import metrics

# Seconds on the loop's clock, which nobody can set back.
LOOK_EVERY = 0.2
PROBE_EVERY = 0.9  # rounded up to the next look, a second
SILENT_AFTER = 3.0
WAKE_AGAIN = 1.0

MOST_UNANSWERED = 10  # probes in a row to a worker that is not essential, which may never be started
ABSENT_AFTER = 3  # such probes
LATE_MS = 5_000
PAGE = 1_000
LAGGING_PAGE = 250  # the most streams woken in one look that have long been waiting for a worker which may lag


class Timekeeper:
    def __init__(
        self, store: Store, sender: OrderSender, following: Following, now: Now, workers: Sequence[WorkerRole]
    ) -> None:
        self._prompt = [worker.name for worker in workers if not worker.may_lag]
        self._lagging = [worker.name for worker in workers if worker.may_lag]
        self._measured = [worker.name for worker in workers if not worker.may_lag and not worker.polls]
        self._essential = {worker.name for worker in workers if worker.essential}
        self._store = store
        self._sender = sender
        self._following = following
        self._now = now
        self._stopped = False
        self._looked = self._probed = -inf
        self._heard: dict[str, float] = {}
        self._unanswered = Counter[str]()
        self._woken: dict[Overdue, float] = {}
        self._last_slowed: Overdue | None = None

    async def run(self) -> None:
        """No probes go out while the store is out of reach, so that the workers count that as an outage too."""
        health = StoreHealth("gateway")
        while True:
            try:
                overdue = await self._overdue()
            except StoreUnavailable as error:
                health.lost(error)
            else:
                health.regained()
                self._look(overdue)
            metrics.SILENT.set(len(self._essential_silent()))
            await asyncio.sleep(LOOK_EVERY)

    def stop(self) -> None:
        """Stop probing and waking. A gateway that takes no more moves must not let clocks run, nor time anyone out."""
        self._stopped = True

    def hear(self, queue: str) -> None:
        self._heard[queue] = loop_clock()
        self.resume_probes(queue)

    def resume_probes(self, queue: str) -> None:
        del self._unanswered[queue]

    def silent(self) -> list[str]:
        """The database, or else the essential queues, if they have not answered lately. Empty if all is well."""
        return ["the database"] if loop_clock() - self._looked >= SILENT_AFTER else self._essential_silent()

    def is_silent(self, queue: str) -> bool:
        return loop_clock() - self._heard.get(queue, -inf) >= SILENT_AFTER

    def is_absent(self, role: Role, stream: str) -> bool:
        """Whether a worker that is not essential has left several probes unanswered. At a gateway's start none has."""
        return self._unanswered[self._sender.queue(role, stream)] > ABSENT_AFTER

    def _essential_silent(self) -> list[str]:
        roles = self._sender.queues()
        return [queue for queue in self._silent_queues() if roles[queue] in self._essential]

    def _silent_queues(self) -> list[str]:
        return [queue for queue in self._sender.queues() if self.is_silent(queue)]

    def _look(self, overdue: list[Overdue]) -> None:
        """Probe if it is time to, and wake the overdue streams, each at most once in `WAKE_AGAIN` seconds."""
        self._looked = time = loop_clock()
        if self._stopped:
            return
        if time - self._probed >= PROBE_EVERY:
            self._probed = time
            self._probe()
        silent = set(self._silent_queues())  # wakes would only pile up there
        woken = {}
        for row in overdue:
            if time - self._woken.get(row, -inf) < WAKE_AGAIN:
                woken[row] = self._woken[row]
            elif self._sender.queue(row.owed_by, row.stream) not in silent:
                self._sender.send(wake(row.owed_by, row.stream, row.seq))
                woken[row] = time
        self._woken = woken
        now = self._now()
        late = Counter(row.owed_by for row in overdue if now - row.due > LATE_MS)
        for role in self._measured:
            metrics.OVERDUE.labels(role).set(late[role])

    def _probe(self) -> None:
        self._unanswered.update(queue for queue, role in self._sender.queues().items() if role not in self._essential)
        queues = [queue for queue in self._sender.queues() if self._unanswered[queue] <= MOST_UNANSWERED]
        self._sender.probe({queue: self._following.checksum(queue) for queue in queues})

    async def _overdue(self) -> list[Overdue]:
        """All overdue streams, except that those long overdue for a worker which may lag come one page a call."""
        now = self._now()
        rows = await self._all_after(None, now, self._prompt)
        rows += await self._all_after(Overdue("", 0, "", now - LATE_MS), now, self._lagging)
        slowed = await self._store.overdue(self._lagging, now - LATE_MS - 1, LAGGING_PAGE, self._last_slowed)
        self._last_slowed = slowed[-1] if len(slowed) == LAGGING_PAGE else None
        return rows + slowed

    async def _all_after(self, start: Overdue | None, now: int, roles: Collection[Role]) -> list[Overdue]:
        page = rows = await self._store.overdue(roles, now, PAGE, start)
        while len(page) == PAGE:
            page = await self._store.overdue(roles, now, PAGE, rows[-1])
            rows = rows + page
        return rows
