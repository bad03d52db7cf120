"""Sending one stream's frames to everyone who follows it. Each frame is built once for all who see the same view."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from msgspec import Raw, Struct

from meldhall.moderation.masks import Masks
from meldhall.reading.rows import pages
from meldhall.store.interface import Store
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Now
from meldhall.throttle.cpu_share import CpuShare, map_at_once
from meldhall.worker.messages import encode
from meldhall_services.gateway import metrics
from meldhall_services.gateway.moderation import Moderation

MOST_FRAMES = 256  # waiting for one watcher; past that it is cut off, and resumes by seq
SLICE = 16  # watchers told in one pass of the event loop, so that a crowd does not hold up other tables


class Viewer(ABC):
    """A point of view. Equal viewers are sent the same frames."""

    def public_view(self, state: Any, now: int) -> object:
        """The part of the view that everyone sees. One viewer builds it for all, so it must be the same for each."""
        return None

    def own_view(self, state: Any, public: Any) -> object:
        """The public view plus what only this viewer may see. Raises `Refusal` once the viewer has lost its access."""
        return public

    @abstractmethod
    def is_over(self, state: Any) -> bool:
        """Whether the stream has had its last entry."""


class EncodedFrame(Struct, frozen=True):
    seq: int
    json: bytes  # {seq, entries, view}
    last: bool = False

    @classmethod
    def of(cls, seq: int, entries: Sequence[Raw], view: object = None, last: bool = False) -> "EncodedFrame":
        """`view` is None in the frames that bring a late watcher up to date, except in the last of them."""
        return cls(seq, encode({"seq": seq, "entries": entries, "view": view}), last)


Send = Callable[[EncodedFrame | None], Awaitable[None]]  # sends a frame, or for None a keep-alive
Offer = Callable[[EncodedFrame | None], bool]  # the same if it can be done without waiting, and otherwise False


class Watcher:
    """One connection's queue of frames that are still to be sent."""

    __slots__ = ("_cutoff", "_frames", "_offer", "_waiter")

    def __init__(self, cutoff: asyncio.Timeout, offer: Offer | None) -> None:
        self._cutoff = cutoff
        self._offer = offer
        self._frames: list[EncodedFrame | Refusal | None] = []
        self._waiter: asyncio.Future[None] | None = None

    def push(self, frame: EncodedFrame | Refusal | None) -> None:
        if len(self._frames) >= MOST_FRAMES:
            metrics.CUT_OFF.inc()
            self.cut_off()
            return
        self._frames.append(frame)

    def wake(self) -> None:
        """Get the queued frames sent: directly through `offer` if it takes them, and else by the watcher's task.

        Waking the task costs more than sending a frame. A refusal and the stream's last frame always go to the task,
        since it must then end.
        """
        frames, offer, waiter = self._frames, self._offer, self._waiter
        if waiter is None or waiter.done():
            return
        while frames:
            frame = frames[0]
            if not offer or isinstance(frame, Refusal) or (frame and frame.last) or not offer(frame):
                waiter.set_result(None)
                return
            del frames[0]

    def cut_off(self) -> None:
        """End the relay even if it is stuck in sending. Nothing more is sent, so the client is left with no gap."""
        self._frames.clear()
        self._frames.append(CUT_OFF)
        if not self._cutoff.expired():
            self._cutoff.reschedule(0)

    async def send_next(self, send: Send) -> bool:
        """Wait for a frame and send it. True if it was the stream's last.

        No reference to a frame is kept after it is sent, since one may hold many entries.
        """
        if not self._frames:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        frame = self._frames.pop(0)
        if isinstance(frame, Refusal):
            raise TimeoutError if frame is CUT_OFF else Refusal(frame.code, frame.message)
        await send(frame)
        return frame is not None and frame.last


CUT_OFF = Refusal("cut_off", "")


class Audience:
    """The watchers of one stream, grouped by viewer. `history` is how far they have been told."""

    def __init__(self, history: History, store: Store, now: Now, share: CpuShare, moderation: Moderation) -> None:
        self.history = history
        self._moderation = moderation
        self._share = share
        self._store = store
        self._now = now
        self._watchers: dict[Viewer, dict[Watcher, None]] = {}
        self._unwoken: dict[Watcher, None] = {}

    def __bool__(self) -> bool:
        return bool(self._watchers)

    def advance(self, history: History, entries: Sequence[Raw]) -> None:
        """Move on to `history` by these entries, and tell everyone."""
        self.history, public = history, None
        for viewer, watchers in self._watchers.items():
            public = public or self._public_view(viewer, history)
            frame: EncodedFrame | Refusal
            try:
                frame = _frame(history, entries, viewer, public)
            except Refusal as refusal:
                frame = refusal
            self._push(watchers, frame)

    def show_masks(self, before: Masks) -> None:
        """Send the view again, without entries, if the operator's masks have changed it."""
        state, masks = self.history.state, self._moderation.masks
        if masks is not before and (masks.state(state) is not state or before.state(state) is not state):
            self.advance(self.history, ())

    def keep_alive(self) -> None:
        for watchers in self._watchers.values():
            self._push(watchers, None)

    def dismiss(self) -> None:
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.cut_off()

    async def relay(self, viewer: Viewer, after: int, send: Send, offer: Offer | None = None) -> bool:
        """Send every entry after that seq, once and in order. True after the stream's last, False if cut off."""
        with suppress(TimeoutError), metrics.WATCHERS.track_inprogress():
            async with asyncio.timeout(None) as cutoff:
                watcher = Watcher(cutoff, offer)
                self._watchers.setdefault(viewer, {})[watcher] = None
                try:
                    last = await self._send_backlog(viewer, after, send)
                    while not last:
                        last = await watcher.send_next(send)
                    return True
                finally:
                    del self._watchers[viewer][watcher]
                    if not self._watchers[viewer]:
                        del self._watchers[viewer]
        return False

    async def _send_backlog(self, viewer: Viewer, after: int, send: Send) -> bool:
        """Send the stored entries from `after` to where the watcher joined. True if the stream has ended there."""
        joined = self.history
        entries: list[Raw] = []
        async for rows in pages(self._store, joined.stream, after, joined.seq):
            mapper = self._share.mapper(joined.stream) if entries else map_at_once  # a short backlog never waits
            entries = await mapper(lambda row: Raw(row.entry), rows)
            if rows[-1].seq < joined.seq:
                await send(EncodedFrame.of(rows[-1].seq, entries))
        await send(frame := _frame(joined, entries, viewer, self._public_view(viewer, joined)))
        return frame.last

    def _public_view(self, viewer: Viewer, history: History) -> object:
        return viewer.public_view(self._moderation.masks.state(history.state), self._now())

    def _push(self, watchers: dict[Watcher, None], frame: EncodedFrame | Refusal | None) -> None:
        few = len(watchers) <= SLICE
        for watcher in watchers:
            watcher.push(frame)
            if few:
                watcher.wake()
        if few:
            return
        if not self._unwoken:
            asyncio.get_running_loop().call_soon(self._wake_a_slice)
        self._unwoken.update(watchers)

    def _wake_a_slice(self) -> None:
        for watcher in list(islice(self._unwoken, SLICE)):
            del self._unwoken[watcher]
            watcher.wake()
        if self._unwoken:
            asyncio.get_running_loop().call_soon(self._wake_a_slice)


def _frame(history: History, entries: Sequence[Raw], viewer: Viewer, public: object) -> EncodedFrame:
    return EncodedFrame.of(history.seq, entries, viewer.own_view(history.state, public), viewer.is_over(history.state))
