"""A bounded cache of streams' histories, and catching them up with the store."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from itertools import islice

import structlog
from prometheus_client import Counter

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import read_entry
from meldhall.store.interface import Row, Store
from meldhall.stream.event import Role
from meldhall.stream.history import History
from meldhall.stream.stream_type import Now
from meldhall.throttle.cpu_share import CpuShare

PAGE = 1_000  # entries of one stream in one read
STREAMS_A_READ = 100
ROWS_A_TURN = 200
MOST_STREAMS = 12_000
MOST_COMMANDS = 600_000  # ids over all cached streams, about 130 bytes each
MOST_COMMANDS_A_STREAM = 200_000  # so that no one stream can push all others out
SET_ASIDE_MS = 60_000

SET_ASIDE = Counter("meldhall_streams_set_aside", "Times that a stream could not be replayed and was set aside")
log = structlog.get_logger()


class Unreadable(Exception):
    """The stream's stored entries cannot be replayed, so it has been set aside."""


class CachedStream:
    """One stream's history, with the seq that each of its commands was answered with."""

    __slots__ = ("commands", "history", "weight")

    def __init__(self, stream: str) -> None:
        self.history = empty_history(stream)
        self.commands: dict[str, int] = {}
        self.weight = 0  # how many of `commands` the cache has counted


class Histories:
    """A cache of replayed streams. One may be behind the store, but never holds an entry that was not committed.

    A stream whose replay fails is set aside: for a minute it counts as unreadable, and is not tried again.
    """

    def __init__(self, store: Store, now: Now, share: CpuShare | None = None) -> None:
        """Beyond its first page, a stream is replayed within `share`."""
        self._store = store
        self._share = share
        self._now = now
        self._roles: set[Role] = set()
        self._cached: OrderedDict[str, CachedStream] = OrderedDict()
        self._weight = 0
        self._aside: dict[str, int] = {}  # until when

    def keep_commands_of(self, role: Role) -> None:
        """Remember the ids of the commands that this worker has carried out. Call it before anything is read."""
        self._roles.add(role)

    async def current(self, stream: str) -> History:
        """The stream as the store has it now."""
        cached = self.get(stream)
        if self.is_set_aside(stream) or await self.catch_up([cached]):
            raise Unreadable(stream)
        return cached.history

    async def several(self, streams: Iterable[str]) -> dict[str, History]:
        """As the store has them now, without those that cannot be replayed. One that is absent has no entries."""
        held = [self.get(stream) for stream in streams if not self.is_set_aside(stream)]
        unreadable = await self.catch_up(held)
        return {each.history.stream: each.history for each in held if each.history.stream not in unreadable}

    def get(self, stream: str) -> CachedStream:
        return self._cached.get(stream) or CachedStream(stream)

    async def catch_up(self, streams: Sequence[CachedStream]) -> set[str]:
        """Read the entries that these streams lack. Returns the ids of those that cannot be replayed."""
        unreadable, long = await self.read_a_page(streams)
        return unreadable | {cached.history.stream for cached in long if not await self.read_the_rest(cached)}

    async def read_a_page(self, streams: Sequence[CachedStream]) -> tuple[set[str], list[CachedStream]]:
        """Read one page of each. Returns the ids of those that cannot be replayed, and the streams that have more."""
        unreadable, long = set[str](), []
        for start in range(0, len(streams), STREAMS_A_READ):
            behind = streams[start : start + STREAMS_A_READ]
            pages = await self._store.read({cached.history.stream: cached.history.seq for cached in behind}, PAGE)
            for cached in behind:
                rows = pages.get(cached.history.stream, ())
                if not self._replay(cached, rows):
                    unreadable.add(cached.history.stream)
                elif len(rows) == PAGE:
                    long.append(cached)
        return unreadable, long

    async def read_the_rest(self, cached: CachedStream) -> bool:
        """Read a long stream to its end, within the CPU share. False if it cannot be replayed."""
        stream = cached.history.stream
        while True:
            rows = (await self._store.read({stream: cached.history.seq}, PAGE)).get(stream, [])
            for start in range(0, len(rows), ROWS_A_TURN):
                async with self._share.turn(stream) if self._share else nullcontext():
                    if not self._replay(cached, rows[start : start + ROWS_A_TURN]):
                        return False
            if len(rows) < PAGE:
                return True

    def keep(self, cached: CachedStream, history: History, commands: Iterable[tuple[str, int]] = ()) -> None:
        """Note entries that are known to be stored, and make the stream the last to be evicted."""
        if history.seq > cached.history.seq:
            cached.history = history
        cached.commands.update(commands)
        if cached.history.tombstone:
            cached.commands.clear()
        if len(cached.commands) > MOST_COMMANDS_A_STREAM:  # a repeat of one of the older half is then refused as stale
            cached.commands = dict(islice(cached.commands.items(), MOST_COMMANDS_A_STREAM // 2, None))
        if not cached.history.seq:
            return
        self.drop(history.stream)
        self._cached[history.stream] = cached
        cached.weight = len(cached.commands)
        self._weight += cached.weight
        while len(self._cached) > MOST_STREAMS or (self._weight > MOST_COMMANDS and len(self._cached) > 1):
            self.drop(next(iter(self._cached)))

    def drop(self, stream: str) -> None:
        if cached := self._cached.pop(stream, None):
            self._weight -= cached.weight

    def clear(self) -> None:
        self._cached.clear()
        self._weight = 0

    def is_set_aside(self, stream: str) -> bool:
        return stream in self._aside and self._now() < self._aside[stream]

    def _replay(self, cached: CachedStream, rows: Sequence[Row]) -> bool:
        stream = cached.history.stream
        rows = [row for row in rows if row.seq > cached.history.seq]  # another task may have read them meanwhile
        try:
            history = cached.history.after(rows)
        except Exception:
            log.exception("A stream cannot be replayed and is set aside", stream=stream)
            self._set_aside(stream)
            return False
        self.keep(cached, history, self._commands(rows))
        return True

    def _commands(self, rows: Sequence[Row]) -> list[tuple[str, int]]:
        if not self._roles:
            return []
        return [(row.command, row.seq) for row in rows if row.command and read_entry(row.entry).by in self._roles]

    def _set_aside(self, stream: str) -> None:
        now = self._now()
        self.drop(stream)
        self._aside = {other: until for other, until in self._aside.items() if until > now}
        self._aside[stream] = now + SET_ASIDE_MS
        SET_ASIDE.inc()
