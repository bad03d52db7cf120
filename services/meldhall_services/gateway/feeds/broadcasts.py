"""The broadcast: a table with all cards face up, played back behind a delay and never into an unscored hand."""

import asyncio
import math
from collections.abc import Sequence, Set
from contextlib import suppress
from weakref import WeakValueDictionary

import structlog
from msgspec import UNSET, Raw, UnsetType
from msgspec.structs import replace

from meldhall.log.entry import Entry, write_entry
from meldhall.moderation.masks import Masks
from meldhall.reading.playbacks import Playbacks
from meldhall.reading.rows import pages
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.erasure import ERASED
from meldhall.stream.event import Secret
from meldhall.stream.history import History, entries_in
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import Now
from meldhall.table.commentary import Commentary, commentary, has_win_chance
from meldhall.table.playback import Playback
from meldhall.table.state import Table
from meldhall.table.view import BroadcastView, View
from meldhall.table.visibility import released
from meldhall.throttle.cpu_share import ITEM_COST, CpuShare
from meldhall.worker.engine_loading import engine_is_ready, engine_loaded
from meldhall_services.gateway.feeds.audience import Audience, Send, Viewer
from meldhall_services.gateway.feeds.live import KEEP_ALIVE_EVERY, require_within
from meldhall_services.gateway.moderation import Moderation

LOOK_EVERY_MS = 250  # for new entries, while there are none to show
GATEWAY_SKEW = 2.0  # seconds that a watcher from another gateway may be ahead of this one
ENGINE_AFTER = 2.0  # seconds of gin on air before the engine is loaded, which is too dear for a passing look

log = structlog.get_logger()


def lags(playback: Playback, delay_ms: int) -> list[int]:
    """How far behind the log each hand is shown, from hand 0 (the seating) to the last that has been scored.

    A hand starts once it has been scored, and no later hand is less far behind, so play keeps its own pace. This
    depends on nothing but the log and the delay.
    """
    behind = [delay_ms]
    for hand in playback.hands:
        if hand.scored_at is not None:
            behind.append(max(behind[-1], hand.scored_at - hand.dealt_at))
    return behind


class Source:
    """A table's playback, shared by its broadcasts at every delay, so that more delays do not mean more reads."""

    def __init__(self, playback: Playback, playbacks: Playbacks) -> None:
        self.playback = playback
        self._playbacks = playbacks
        self._looked = -math.inf

    async def refresh(self) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._looked >= LOOK_EVERY_MS / 2000:
            self._looked = now
            await self._playbacks.catch_up(self.playback, self.playback.latest.stream)


class Broadcast(Viewer):
    """One table at one delay. It is its own `Viewer`, since all who watch it see the same."""

    def __init__(
        self, source: Source, delay: int, store: Store, now: Now, share: CpuShare, moderation: Moderation
    ) -> None:
        self._source = source
        self._share = share
        self._playback = source.playback
        self._delay = delay
        self._store = store
        self._now = now
        self._waiting = False
        self._first_deal_at: int | None = None
        self._lags = lags(source.playback, delay * 1000)
        self._said: tuple[int, Commentary | UnsetType] = 0, UNSET  # with the seq of its position
        self._loading: asyncio.Task[None] | None = None
        self.audience = Audience(self._start(), store, now, share, moderation)
        self.started = asyncio.Event()
        self.watchers = 0

    def public_view(self, table: Table, now: int) -> View:
        behind = self._lags[table.match.hands]
        seen = self._playback.view(table, now - behind)
        # While a watcher is sent its backlog the broadcast may move on, and what is said then is not of its position.
        said = self._said[1] if self._said[0] == table.seq else self._commentary(table)
        return replace(seen, broadcast=BroadcastView(self._delay, behind, self._waiting, self._first_deal_at, said))

    def is_over(self, table: Table) -> bool:
        return table.ended is not None

    async def run(self) -> None:
        alive_at = self._now()
        try:
            while True:
                due = self._now() + LOOK_EVERY_MS
                with suppress(StoreUnavailable):
                    due = await self._show_what_is_due() or due
                    self.started.set()
                if self._now() - alive_at >= KEEP_ALIVE_EVERY * 1000:
                    alive_at = self._now()
                    self.audience.keep_alive()
                await asyncio.sleep(min(max(due - self._now(), 0) / 1000, KEEP_ALIVE_EVERY))
        except Exception as error:
            if not isinstance(error, Refusal) or error.code != ERASED:
                log.exception("A broadcast failed", stream=self.audience.history.stream)
            self.audience.dismiss()
            self.started.set()
        finally:
            if self._loading:
                self._loading.cancel()

    def _commentary(self, table: Table) -> Commentary | UnsetType:
        return commentary(table, engine_is_ready()) if released(self._playback.table, table.match.hands) else UNSET

    def _advance(self, history: History, entries: Sequence[Raw]) -> None:
        """Call it within a turn of the share."""
        if table := history.state:
            self._said = table.seq, self._commentary(table)
            if not self._loading and has_win_chance(table) and not engine_is_ready():
                self._loading = asyncio.create_task(self._add_win_chance())
        self.audience.advance(history, entries)

    async def _add_win_chance(self) -> None:
        """Load the engine, and send the position on air again."""
        await asyncio.sleep(ENGINE_AFTER)
        try:
            await engine_loaded()
            async with self._share.turn(self.audience.history.stream):
                if has_win_chance(self.audience.history.state):
                    self._advance(self.audience.history, ())
        except Exception:
            log.exception("A broadcast goes on without the chance of winning", stream=self.audience.history.stream)

    def _start(self) -> History:
        """The history at the start of the latest hand that is due to be shown. Earlier hands are not replayed."""
        now, playback = self._now(), self._playback
        begun = [hand for hand, lag in zip(playback.hands, self._lags[1:], strict=False) if hand.dealt_at + lag <= now]
        return playback.stretch(len(begun) or 1)[0]

    async def _show_what_is_due(self) -> int | None:
        """Send the entries whose delay has passed. Returns when the next one is due, if that is known."""
        await self._source.refresh()
        playback = self._playback
        if self._waiting and not released(playback.table, len(self._lags)):
            return None
        self._lags = lags(playback, self._delay * 1000)
        history, shown, due, waiting = self.audience.history, [], None, False
        now, unscored, read = self._now(), len(self._lags), 0

        def show(stored: tuple[Entry, Secret | None]) -> Raw:
            nonlocal history
            history = history.then(*stored)
            return Raw(write_entry(stored[0]))

        async for rows in pages(self._store, history.stream, history.seq, playback.latest.seq):
            entries, read = [], read + len(rows)
            for entry, secret in entries_in(rows):
                hand = playback.hand_at(entry.seq) if playback.hands and entry.seq >= playback.hands[0].first_seq else 0
                if hand >= unscored:
                    waiting = entry.at + self._lags[-1] <= now
                    break
                if entry.seq > 1 and entry.at + self._lags[hand] > now:
                    due = entry.at + self._lags[hand]
                    break
                entries.append((entry, secret))
            shown += await self._share.mapper(history.stream)(show, entries)
            if history.seq < rows[-1].seq:
                break
        first_deal_at = playback.hands[0].dealt_at if playback.hands else None
        if shown or (waiting, first_deal_at) != (self._waiting, self._first_deal_at):
            # Each delay has a view and a read of its own, and one client may ask for very many delays.
            async with self._share.turn(history.stream, read * ITEM_COST):
                self._waiting, self._first_deal_at = waiting, first_deal_at
                self._advance(history, shown)
        return due


class Broadcasts:
    def __init__(self, store: Store, playbacks: Playbacks, now: Now, share: CpuShare, moderation: Moderation) -> None:
        self._moderation = moderation
        self._share = share
        self._store = store
        self._playbacks = playbacks
        self._now = now
        self._sources: WeakValueDictionary[str, Source] = WeakValueDictionary()
        self._running: dict[tuple[str, int], tuple[Broadcast, asyncio.Task[None]]] = {}
        moderation.on_change(self._show_masks)

    async def relay(self, playback: Playback, delay: int, after: int, send: Send) -> bool:
        key = playback.latest.stream, delay
        if key not in self._running:
            source = self._sources.setdefault(key[0], Source(playback, self._playbacks))
            broadcast = Broadcast(source, delay, self._store, self._now, self._share, self._moderation)
            self._running[key] = broadcast, asyncio.create_task(broadcast.run())
        broadcast, task = self._running[key]
        broadcast.watchers += 1
        try:
            await broadcast.started.wait()
            if task.done():
                return False
            await _wait_for_seq(broadcast.audience, after)
            return await broadcast.audience.relay(broadcast, after, send)
        finally:
            broadcast.watchers -= 1
            if not broadcast.watchers:
                task.cancel()
                del self._running[key]

    def dismiss(self) -> None:
        for broadcast, _ in self._running.values():
            broadcast.audience.dismiss()

    def forget(self, tables: Set[str]) -> None:
        """Their watchers are cut off, and are refused when they come back."""
        for (table, _), (broadcast, _) in self._running.items():
            if table in tables:
                broadcast.audience.dismiss()

    def _show_masks(self, before: Masks) -> None:
        for broadcast, _ in self._running.values():
            broadcast.audience.show_masks(before)


async def _wait_for_seq(audience: Audience, after: int) -> None:
    """Give the broadcast a moment to reach `after`: a watcher who comes from another gateway may be a little ahead."""
    for _ in range(20):
        if audience.history.seq >= after:
            break
        await asyncio.sleep(GATEWAY_SKEW / 20)
    require_within(audience.history, after)
