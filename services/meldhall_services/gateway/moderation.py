"""What the operator's acts come to, kept in memory so that no view, list or token waits for the store."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog

from meldhall.log.entry import read_entry
from meldhall.moderation import acts
from meldhall.moderation.masks import NO_MASKS, Masks
from meldhall.moderation.state import Sanctions
from meldhall.moderation.stream_type import MODERATION
from meldhall.store.interface import Row, Store, StoreUnavailable
from meldhall.stream.history import History
from meldhall.stream.refusal import Refusal

LOOK_EVERY = 1.0  # seconds, for an act whose announcement was lost
PAGE = 200

Listener = Callable[[Masks], None]  # is given the masks as they were

log = structlog.get_logger()


class Moderation:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._history = History(acts.STREAM, candidates=(MODERATION,))
        self._last: Row | None = None
        self._reading = asyncio.Lock()
        self._announced = asyncio.Event()
        self._listeners: list[Listener] = []
        self.sanctions = Sanctions()
        self.masks = NO_MASKS

    def shown(self, name: str) -> str:
        """What to show in the place of a name. For a whole state or summary, use `masks`."""
        return self.masks.shown(name)

    def require_unmasked(self, name: str) -> None:
        if self.masks.label(name):
            raise Refusal("name_masked", "The operator does not allow that name here; choose another")

    def is_hidden(self, *streams: str | None) -> bool:
        """Whether any of them is. Ask about a table together with its tournament."""
        return not self.sanctions.hidden.keys().isdisjoint(streams)

    def is_suspended(self, account: str) -> bool:
        return account in self.sanctions.suspended

    def on_change(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def hear(self) -> None:
        """An act has been announced."""
        self._announced.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY):
                    await self._announced.wait()
            self._announced.clear()
            with suppress(StoreUnavailable):
                await self.refresh()

    async def refresh(self) -> None:
        """Read the acts that have been stored since the last time, and tell the listeners."""
        async with self._reading:
            history, last = self._history, self._last
            if last and await self._rows(last.seq - 1, 1) != [last]:  # the database has been put back under us
                history, last = History(acts.STREAM, candidates=(MODERATION,)), None
            while rows := await self._rows(history.seq, PAGE):
                for row in rows:
                    history, last = _after(history, row), row
            self._last = last
            if history is not self._history:
                self._adopt(history)

    async def _rows(self, after: int, limit: int) -> list[Row]:
        return (await self._store.read({acts.STREAM: after}, limit)).get(acts.STREAM, [])

    def _adopt(self, history: History) -> None:
        before, self._history = self.masks, history
        self.sanctions = history.state or Sanctions()
        if self.sanctions.masked != before.masked:
            self.masks = Masks(self.sanctions.masked, before.version + 1)
        for listener in self._listeners:
            try:
                listener(before)
            except Exception:
                log.exception("Open connections could not be told of an act")


def _after(history: History, row: Row) -> History:
    """A damaged act is passed over: it must neither stop the gateway nor lift the acts after it."""
    try:
        return history.then(read_entry(row.entry))
    except Exception:
        log.exception("An act of the operator cannot be read, and is passed over", seq=row.seq)
        return History(acts.STREAM, MODERATION, history.state or Sanctions(), row.seq)
