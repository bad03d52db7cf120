"""Live feeds, which give each watcher every entry of a stream, once and in order.

Entries normally come from the workers' announcements, for which a gateway asks while a stream has watchers there. Those
can be lost, repeated or out of order, and never carry secrets, so whatever is missing is read from the store.
"""

import asyncio
from collections.abc import Collection
from itertools import count, islice

import structlog
from msgspec import Raw

from meldhall.log.entry import read_entry
from meldhall.moderation.masks import Masks
from meldhall.reading.histories import Histories
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.history import History, tombstone_in
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Now
from meldhall.throttle.cpu_share import CpuShare
from meldhall.worker.following import Following
from meldhall.worker.messages import Committed
from meldhall_services.gateway.feeds.audience import Audience, Offer, Send, Viewer
from meldhall_services.gateway.moderation import Moderation

PAGE = 500
KEEP_ALIVE_EVERY = 15  # seconds; proxies commonly close a connection after 60 quiet ones
SWEEP = 2_000  # streams compared with the store each second

log = structlog.get_logger()


def require_within(history: History, after: int) -> None:
    if after > history.seq:
        raise Refusal("ahead_of_log", f"This feed has reached entry {history.seq}, so it cannot resume after {after}")


class Feeds:
    def __init__(
        self,
        store: Store,
        histories: Histories,
        following: Following,
        now: Now,
        share: CpuShare,
        moderation: Moderation,
    ) -> None:
        self._moderation = moderation
        self._store = store
        self._share = share
        self._histories = histories
        self._following = following
        self._now = now
        self._audiences: dict[str, Audience] = {}  # in the order of their turn to be swept
        self._behind: dict[str, None] = {}
        self._fell_behind = asyncio.Event()
        self._closed = False
        moderation.on_change(self._show_masks)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._fill_gaps())
            tasks.create_task(self._sweep())

    async def relay(self, history: History, viewer: Viewer, after: int, send: Send, offer: Offer | None = None) -> bool:
        """Follow a stream that has reached at least `history`. True after its last entry, False if cut off."""
        stream = history.stream
        while stream in self._audiences and self._audiences[stream].history.seq < history.seq:
            await self._catch_up([stream])
        if self._closed:
            return False
        if (audience := self._audiences.get(stream)) is None:
            audience = self._open(history)
        try:
            return await audience.relay(viewer, after, send, offer)
        finally:
            if not audience and self._audiences.get(stream) is audience:
                self._end(stream)
                self._histories.keep(self._histories.get(stream), audience.history)

    def position(self, stream: str) -> History | None:
        """How far the stream's watchers have been told, if it has any."""
        audience = self._audiences.get(stream)
        return None if audience is None else audience.history

    def hear(self, committed: Committed) -> None:
        """Pass announced entries on to their watchers. At a gap or an entry with a secret, read the store instead."""
        audience = self._audiences.get(committed.stream)
        if audience is None:
            return
        history, told = audience.history, []
        with_secrets = history.stream_type.with_secrets if history.stream_type else ()
        for text in committed.entries:
            entry = read_entry(text)
            if entry.seq <= history.seq:
                continue
            if entry.seq > history.seq + 1 or entry.type in with_secrets:
                self._mark_behind(committed.stream)
                break
            history = history.then(entry)
            told.append(text)
        if told:
            audience.advance(history, told)

    def hear_of(self, stream: str, head: int) -> None:
        """The stream has reached `head`, though its entries may not be announced here."""
        if (known := self.position(stream)) and known.seq < head:
            self._mark_behind(stream)

    def close(self) -> None:
        """Cut off every watcher, and any who are still on their way in."""
        self._closed = True
        for audience in self._audiences.values():
            audience.dismiss()

    def _open(self, history: History) -> Audience:
        assert history.stream_type
        audience = Audience(history, self._store, self._now, self._share, self._moderation)
        self._audiences[history.stream] = audience
        self._following.add(history.stream, history.stream_type.authors, lambda: audience.history.seq)
        self._mark_behind(history.stream)  # entries may have been stored while `history` was being read
        return audience

    def _end(self, stream: str) -> Audience:
        self._following.remove(stream)
        return self._audiences.pop(stream)

    def _show_masks(self, before: Masks) -> None:
        for audience in self._audiences.values():
            audience.show_masks(before)

    def _mark_behind(self, stream: str) -> None:
        self._behind[stream] = None
        self._fell_behind.set()

    async def _fill_gaps(self) -> None:
        """Read from the store the streams that are marked as behind, all that are waiting in one query."""
        while True:
            await self._fell_behind.wait()
            self._fell_behind.clear()
            streams, self._behind = self._behind, {}
            try:
                await self._catch_up(streams)
            except StoreUnavailable:
                continue  # the sweep will find them

    async def _catch_up(self, streams: Collection[str]) -> None:
        positions = {stream: known.seq for stream in streams if (known := self.position(stream))}
        for stream, page in (await self._store.read(positions, PAGE) if positions else {}).items():
            audience = self._audiences.get(stream)
            if audience is None:
                continue
            if tombstone_in(page[-1]):
                self._end(stream).dismiss()
                continue
            rows = [row for row in page if row.seq > audience.history.seq]
            if len(page) == PAGE or (rows and rows[0].seq > audience.history.seq + 1):
                self._mark_behind(stream)
            if not rows or rows[0].seq > audience.history.seq + 1:
                continue
            try:
                audience.advance(audience.history.after(rows), [Raw(row.entry) for row in rows])
            except Exception:
                log.exception("A stream cannot be replayed, so its watchers are dismissed", stream=stream)
                self._end(stream).dismiss()

    async def _sweep(self) -> None:
        """Each second, compare watched streams with the store to find lost announcements. It also sends keep-alives."""
        for second in count(1):
            await asyncio.sleep(0.5)
            if second % KEEP_ALIVE_EVERY == 0:
                for audience in self._audiences.values():
                    audience.keep_alive()
            due = {stream: audience.history for stream, audience in islice(self._audiences.items(), SWEEP)}
            for stream in due:
                self._audiences[stream] = self._audiences.pop(stream)
            await asyncio.sleep(0.5)
            # A stream that has just moved on is left out: if the store is ahead, the announcement is on its way.
            quiet = [stream for stream, history in due.items() if self.position(stream) is history]
            try:
                heads = await self._store.heads(quiet) if quiet else {}
            except StoreUnavailable:
                continue
            for stream, head in heads.items():
                self.hear_of(stream, head)
