"""The timekeeper: wakes every stream that is overdue, and probes every shard."""

import asyncio
from collections import Counter

import structlog

from meldhall.commands import wake
from meldhall.store.interface import Overdue, Store, StoreUnavailable
from meldhall.streams import ROLES, Now
from meldhall.worker.post import Post
from meldhall_services.gateway import metrics

LOOK_EVERY = 0.2  # seconds
PROBE_MS = 900  # rounded up to the next look, a second
SILENT_MS = 3_000  # without an answer to a probe
WAKE_AGAIN_MS = 1_000
LATE_MS = 5_000
PAGE = 1_000

log = structlog.get_logger()


class Timekeeper:
    def __init__(self, store: Store, post: Post, now: Now) -> None:
        self._store = store
        self._post = post
        self._now = now
        self._probed = 0
        self._heard: dict[str, int] = {}
        self._woken: dict[Overdue, int] = {}

    async def run(self) -> None:
        """No probes go out while the store is out of reach, so that the workers count that as an outage too."""
        reachable = True
        while True:
            try:
                await self._look()
                reachable = True
            except StoreUnavailable as error:
                if reachable:
                    log.warning("Waiting for the database", role="gateway", why=str(error))
                reachable = False
            metrics.SILENT.set(len(self.silent()))
            await asyncio.sleep(LOOK_EVERY)

    def hear(self, queue: str) -> None:
        self._heard[queue] = self._now()

    def silent(self) -> list[str]:
        """The queues whose worker has not answered a probe lately."""
        now = self._now()
        return [queue for queue in self._post.queues() if now - self._heard.get(queue, -SILENT_MS) >= SILENT_MS]

    async def _look(self) -> None:
        overdue = await self._overdue()
        now = self._now()
        if abs(now - self._probed) >= PROBE_MS:
            self._probed = now
            self._post.probe()
        silent = set(self.silent())  # wakes would only pile up there
        woken = {}
        for row in overdue:
            if now - self._woken.get(row, -WAKE_AGAIN_MS) < WAKE_AGAIN_MS:
                woken[row] = self._woken[row]
            elif self._post.queue(row.owed_by, row.stream) not in silent:
                self._post.send(wake(row.owed_by, row.stream, row.seq))
                woken[row] = now
        self._woken = woken
        late = Counter(row.owed_by for row in overdue if now - row.due > LATE_MS)
        for role in ROLES:
            metrics.OVERDUE.labels(role).set(late[role])

    async def _overdue(self) -> list[Overdue]:
        now = self._now()
        page = rows = await self._store.overdue(now, PAGE)
        while len(page) == PAGE:
            page = await self._store.overdue(now, PAGE, rows[-1])
            rows = rows + page
        return rows
