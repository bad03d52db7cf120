"""The gateway without its HTTP: sending commands, reading streams, feeds, the ledger and the timekeeper."""

import asyncio
from collections import deque
from collections.abc import Sequence, Set
from typing import Any

import structlog

from meldhall.bus.interface import Bus
from meldhall.ledger.witnessing import Witness
from meldhall.log.entry import Signer, read_entry
from meldhall.moderation import acts
from meldhall.reading.histories import Histories
from meldhall.reading.playbacks import Playbacks
from meldhall.store.interface import Store
from meldhall.stream.event import Event
from meldhall.stream.history import tombstone_in
from meldhall.stream.stream_type import Now, StreamType
from meldhall.throttle.cpu_share import CpuShare
from meldhall.worker.caller import Caller
from meldhall.worker.following import Following
from meldhall.worker.messages import Alive, Committed, MovedOn, OrderAnswer, Said, Unprobed, read_announcement
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.roles import WorkerRole
from meldhall_services.gateway.accounts import Accounts
from meldhall_services.gateway.analyses import Analyses
from meldhall_services.gateway.audits import Audits
from meldhall_services.gateway.channel import Channel
from meldhall_services.gateway.clubs import Clubs
from meldhall_services.gateway.erasures import Erasures
from meldhall_services.gateway.feeds.broadcasts import Broadcasts
from meldhall_services.gateway.feeds.delayed_tournaments import DelayedTournaments
from meldhall_services.gateway.feeds.live import Feeds
from meldhall_services.gateway.grants import Seats
from meldhall_services.gateway.ledger.feed import LedgerFeed
from meldhall_services.gateway.ledger.publisher import Publisher
from meldhall_services.gateway.luck import TableLucks
from meldhall_services.gateway.moderation import Moderation
from meldhall_services.gateway.seeking.phrases import Phrases
from meldhall_services.gateway.seeking.seeks import Seeks
from meldhall_services.gateway.timekeeper import Timekeeper

SLICE = 64  # announcements read in one pass of the event loop, or a sixteenth of those waiting if that is more

log = structlog.get_logger()


class Backend:
    def __init__(
        self,
        store: Store,
        bus: Bus,
        sender: OrderSender,
        now: Now,
        share: CpuShare,
        workers: Sequence[WorkerRole],
        signer: Signer,
        witnesses: Sequence[Witness],
    ) -> None:
        """`share` is for all that can wait, so that it never holds up a move."""
        self._bus = bus
        self._sender = sender
        self._following = Following(sender)
        self._unread: deque[bytes] = deque()
        self.store = store
        self.now = now
        self.share = share
        self.caller = Caller(sender)
        self.histories = Histories(store, now, share=share)
        self.moderation = Moderation(store)
        self.erasures = Erasures(store, self._forget)
        self.accounts = Accounts(store, self.histories, self.moderation)
        self.seats = Seats(self.histories, self.accounts)
        self.seeks = Seeks(store, self.histories, self.accounts, self.caller, now)
        self.phrases = Phrases(bus)
        self.playbacks = Playbacks(store, self.histories, share, lambda: self.moderation.masks)
        self.audits = Audits(store, self.histories, now, share, self.erasures.__contains__)
        self.lucks = TableLucks(store, now, share)
        self.feeds = Feeds(store, self.histories, self._following, now, share, self.moderation)
        self.broadcasts = Broadcasts(store, self.playbacks, now, share, self.moderation)
        self.channel = Channel(store, self.histories, self.moderation, now, share)
        self.delayed_tournaments = DelayedTournaments(store, now, share)
        self.timekeeper = Timekeeper(store, sender, self._following, now, workers)
        self.clubs = Clubs(self.histories, self.caller, self.timekeeper, share)
        self.analyses = Analyses(sender, self.timekeeper)
        self.ledger = Publisher(store, signer, now, witnesses)
        self.ledger_feed = LedgerFeed(store, self.ledger, share)

    async def listen(self) -> None:
        """Start hearing answers and entries. Call it before anything is asked."""
        self._sender.address = await self._bus.listen(self._hear)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.timekeeper.run())
            tasks.create_task(self.moderation.run())
            tasks.create_task(self.erasures.run())
            tasks.create_task(self.feeds.run())
            tasks.create_task(self.ledger_feed.run())
            tasks.create_task(self.seeks.matchmaker.run())
            if self.ledger.witnesses:
                from meldhall_services.gateway.ledger.cosigning import Cosigning  # its HTTP client is slow to import

                tasks.create_task(Cosigning(self.store, self.ledger).run())

    async def event_at(self, stream_type: StreamType[Any], stream: str, seq: int) -> Event:
        """The event of an entry that is known to be stored, such as the one that a command was answered with."""
        [row] = (await self.store.read({stream: seq - 1}, 1))[stream]
        if tombstone := tombstone_in(row):
            raise tombstone.refusal()
        return stream_type.event(read_entry(row.entry))

    def drain(self) -> None:
        """Before shutting down: disconnect the watchers, who resume elsewhere, and stop the timekeeper.

        Orders that have been sent are still answered.
        """
        self.timekeeper.stop()
        self.feeds.close()
        self.ledger_feed.close()
        self.seeks.close()
        self.phrases.close()
        self.analyses.close()
        self.broadcasts.dismiss()

    def _forget(self, erased: Set[str]) -> None:
        for stream in erased:
            self.histories.drop(stream)
            self.accounts.hear(stream)
        for cache in (self.seats, self.playbacks, self.broadcasts, self.delayed_tournaments, self.lucks):
            cache.forget(erased)
        self.audits.forget_all()  # a tournament's report tells of its tables
        self.analyses.forget_all()  # they are not kept by table
        self.store.packed.forget_all()

    def _hear(self, messages: list[bytes]) -> None:
        is_reading = bool(self._unread)
        self._unread.extend(messages)
        if not is_reading:
            self._read_a_slice()

    def _read_a_slice(self) -> None:
        """Handle some of the announcements, and schedule the rest for the next pass of the event loop.

        New moves go out between slices, so the referee has work while the gateway is still busy.
        """
        unread = self._unread
        for _ in range(min(len(unread), max(SLICE, len(unread) // 16))):
            try:
                announcement = read_announcement(unread.popleft())
                if isinstance(announcement, OrderAnswer):
                    self.caller.hear(announcement)
                elif isinstance(announcement, Committed):
                    self._hear_entries(announcement)
                elif isinstance(announcement, Alive):
                    self.timekeeper.hear(announcement.queue)
                    self._following.hear(announcement)
                elif isinstance(announcement, MovedOn):
                    self.feeds.hear_of(announcement.stream, announcement.seq)
                elif isinstance(announcement, Unprobed):
                    self.timekeeper.resume_probes(announcement.queue)
                elif isinstance(announcement, Said):
                    self.phrases.hear(announcement)
                else:
                    self.analyses.hear(announcement)
            except Exception:
                # Skipping one is safe: an unanswered order is sent again, and a missed entry is read from the store.
                log.exception("An announcement was passed over")
        if unread:
            asyncio.get_running_loop().call_soon(self._read_a_slice)

    def _hear_entries(self, committed: Committed) -> None:
        if committed.stream == acts.STREAM:
            self.moderation.hear()
        else:
            self.accounts.hear(committed.stream)
            self.feeds.hear(committed)
