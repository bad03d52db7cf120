"""Everyone who follows one stream at one position. Each frame is built once for all who see the same."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

from msgspec import Raw

from meldhall.archive.rows import pages
from meldhall.history import History
from meldhall.refusal import Refusal
from meldhall.store.interface import Store
from meldhall.streams import Now
from meldhall.worker.messages import encode
from meldhall_services.gateway import metrics

MOST_FRAMES = 256  # waiting for one watcher; past that it is cut off, and resumes by seq
SLICE = 8  # watchers woken in one pass of the event loop, so that a crowd does not hold up other tables


class Viewer(Protocol):
    """A point of view. Equal viewers are sent the same frames."""

    def __hash__(self) -> int: ...

    def view(self, state: Any, now: int) -> object:
        """Raises `Refusal` once this viewer may no longer look."""

    def is_over(self, state: Any) -> bool:
        """Whether the stream has had its last entry."""


class Frame:
    """`{seq, entries, view}` as JSON. A page of a backlog has no view."""

    def __init__(self, seq: int, entries: Sequence[Raw], view: object = None, last: bool = False) -> None:
        self.seq = seq
        self.last = last
        self._json = encode({"seq": seq, "entries": entries, "view": view})

    @cached_property
    def text(self) -> str:
        return self._json.decode()

    @cached_property
    def event(self) -> bytes:
        """As a server-sent event."""
        return b"id: %d\ndata: %b\n\n" % (self.seq, self._json)


Send = Callable[[Frame | None], Awaitable[None]]  # None asks for a sign of life


class Watcher:
    def __init__(self, cutoff: asyncio.Timeout) -> None:
        self._cutoff = cutoff
        self._frames: list[Frame | Refusal | None] = []
        self._waiter: asyncio.Future[None] | None = None

    def push(self, frame: Frame | Refusal | None) -> None:
        if len(self._frames) >= MOST_FRAMES:
            metrics.CUT_OFF.inc()
            self.cut_off()
            return
        self._frames.append(frame)

    def wake(self) -> None:
        if self._frames and self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def cut_off(self) -> None:
        """End the relay even if it is stuck in sending. Nothing more is sent, so what was sent has no gap."""
        self._frames.clear()
        self._frames.append(CUT_OFF)
        if not self._cutoff.expired():
            self._cutoff.reschedule(0)

    async def next(self) -> Frame | None:
        if not self._frames:
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        frame = self._frames.pop(0)
        if isinstance(frame, Refusal):
            raise TimeoutError if frame is CUT_OFF else Refusal(frame.code, frame.message)
        return frame


CUT_OFF = Refusal("cut_off", "")


class Audience:
    def __init__(self, history: History, store: Store, now: Now) -> None:
        self.history = history
        self._store = store
        self._now = now
        self._watchers: dict[Viewer, dict[Watcher, None]] = {}
        self._unwoken: dict[Watcher, None] = {}

    def __bool__(self) -> bool:
        return bool(self._watchers)

    def advance(self, history: History, entries: Sequence[Raw]) -> None:
        """Move on to `history` by these entries, and tell everyone."""
        self.history = history
        for viewer, watchers in self._watchers.items():
            frame: Frame | Refusal
            try:
                frame = self.frame(viewer, entries)
            except Refusal as refusal:
                frame = refusal
            self._push(watchers, frame)

    def frame(self, viewer: Viewer, entries: Sequence[Raw], history: History | None = None) -> Frame:
        history = history or self.history
        return Frame(history.seq, entries, viewer.view(history.state, self._now()), viewer.is_over(history.state))

    def keep_alive(self) -> None:
        for watchers in self._watchers.values():
            self._push(watchers, None)

    def dismiss(self) -> None:
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.cut_off()

    async def relay(self, viewer: Viewer, after: int, send: Send) -> bool:
        """Send every entry after that seq, once and in order. True after the stream's last, False if cut off."""
        with suppress(TimeoutError), metrics.WATCHERS.track_inprogress():
            async with asyncio.timeout(None) as cutoff:
                watcher = Watcher(cutoff)
                self._watchers.setdefault(viewer, {})[watcher] = None
                try:
                    frame = await self._send_backlog(viewer, after, send)
                    while not (frame and frame.last):
                        await send(frame := await watcher.next())
                    return True
                finally:
                    del self._watchers[viewer][watcher]
                    if not self._watchers[viewer]:
                        del self._watchers[viewer]
        return False

    async def _send_backlog(self, viewer: Viewer, after: int, send: Send) -> Frame | None:
        """Up to the position at which the watcher joined."""
        joined = self.history
        entries: list[Raw] = []
        async for rows in pages(self._store, joined.stream, after, joined.seq):
            entries = [Raw(row.entry) for row in rows]
            if rows[-1].seq < joined.seq:
                await send(Frame(rows[-1].seq, entries))
        await send(frame := self.frame(viewer, entries, joined))
        return frame

    def _push(self, watchers: dict[Watcher, None], frame: Frame | Refusal | None) -> None:
        for watcher in watchers:
            watcher.push(frame)
        if len(watchers) <= SLICE:
            for watcher in watchers:
                watcher.wake()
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
