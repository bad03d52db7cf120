"""The gateway without its HTTP: sending commands, reading streams, feeds and the timekeeper."""

import asyncio

import structlog

from meldhall.archive.histories import Histories
from meldhall.archive.playbacks import Playbacks
from meldhall.bus.interface import Bus
from meldhall.store.interface import Store
from meldhall.streams import Now
from meldhall.worker.caller import Caller
from meldhall.worker.messages import Alive, Answer, read_announcement
from meldhall.worker.post import Post
from meldhall_services.gateway.audits import Audits
from meldhall_services.gateway.broadcasts import Broadcasts
from meldhall_services.gateway.feeds import Feeds
from meldhall_services.gateway.timekeeper import Timekeeper

log = structlog.get_logger()


class Desk:
    def __init__(self, store: Store, bus: Bus, post: Post, now: Now) -> None:
        self._bus = bus
        self.store = store
        self.now = now
        self.caller = Caller(post)
        self.histories = Histories(store, now)
        self.playbacks = Playbacks(store)
        self.audits = Audits(store, self.histories, now)
        self.feeds = Feeds(store, self.histories, now)
        self.broadcasts = Broadcasts(store, self.playbacks, now)
        self.timekeeper = Timekeeper(store, post, now)

    async def listen(self) -> None:
        """Start hearing answers and entries. Call it before anything is asked."""
        await self._bus.listen(self._hear)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.timekeeper.run())
            tasks.create_task(self.feeds.run())

    def drain(self) -> None:
        """Send the watchers away to resume elsewhere, and keep time no longer. Orders in hand are still answered."""
        self.timekeeper.stop()
        self.feeds.close()
        self.broadcasts.dismiss()

    def _hear(self, messages: list[bytes]) -> None:
        for message in messages:
            try:
                announcement = read_announcement(message)
                if isinstance(announcement, Answer):
                    self.caller.hear(announcement)
                elif isinstance(announcement, Alive):
                    self.timekeeper.hear(announcement.queue)
                else:
                    self.feeds.hear(announcement)
            except Exception:  # an announcement is only a hint, and one bad one must not cost the others
                log.exception("An announcement was passed over")
