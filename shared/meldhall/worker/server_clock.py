"""The server's time: the same in every process, never set back while it runs, and unmoved by a step of a wall clock.

A process counts on its monotonic clock. Once a second it compares that with the database's wall clock plus an offset
that is kept in the store. When the two differ by a step, it is the offset that changes, and not the server's time. The
offset is then removed in ways that cost no player any time: a server that is ahead runs slightly slow, and one that is
behind jumps forward after ten minutes and restarts the running clocks.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import structlog

from meldhall.reading.latest_time import latest_time
from meldhall.store.interface import ClockSetting, Store, StoreUnavailable
from meldhall.stream.stream_type import Now

COMPARE_EVERY = 1.0  # seconds
STEP_MS = 250  # a smaller difference is drift, and is simply followed
SLOW_READING_MS = 1_000  # a reading that took longer says too little about the time
SLOWING = 50  # while ahead of the wall clock, the server's time loses one millisecond in so many
SETTLED_MS = 600_000  # while behind, it jumps to the wall clock once the step has stood for so long
WORTH_RESETTING_MS = 60_000  # a smaller lead is lost within the hour by slowing

log = structlog.get_logger()


def server_time(wall: int, setting: ClockSetting) -> int:
    if setting.offset <= 0:
        return wall + setting.offset
    return wall + max(0, setting.offset - max(0, wall - setting.since) // SLOWING)


class ServerClock:
    def __init__(self, store: Store, wall: Now, monotonic: Now) -> None:
        """`wall` and `monotonic` are this machine's, in milliseconds."""
        self._store = store
        self._wall = wall
        self._monotonic = monotonic
        self._wall_base = wall() - monotonic()
        self._base = self._wall_base  # the server's time, less the monotonic clock's
        self._latest = 0
        self._setting = ClockSetting()  # as last read or written

    def now(self) -> int:
        self._latest = max(self._latest, self._monotonic() + self._base)
        return self._latest

    async def start(self) -> None:
        """Takes the server's time from the store, for which it waits. Call it before anything is decided."""
        while True:
            with suppress(StoreUnavailable):
                if await self._start():
                    return
            await asyncio.sleep(COMPARE_EVERY / 4)

    async def run(self, on_jump: Callable[[], None]) -> None:
        """`on_jump` is called when the server's time has jumped forward, which must be treated as an outage."""
        while True:
            await asyncio.sleep(COMPARE_EVERY)
            self._notice_local_step()
            with suppress(StoreUnavailable):
                if await self._compare():
                    on_jump()

    async def _start(self) -> bool:
        """The time starts at the wall clock's if it can, but never before an entry of a game that is still in play."""
        floor, stream = await latest_time(self._store)
        wall, setting = await self._store.clock()
        if server_time(wall, setting) - max(wall, floor) > WORTH_RESETTING_MS:
            await self._store.set_clock(setting, ClockSetting(max(0, floor - wall), wall))
            await asyncio.sleep(3 * COMPARE_EVERY)  # a process that is running on the old time now puts it back
        before = self._monotonic()
        wall, setting = await self._store.clock()
        after, time = self._monotonic(), server_time(wall, setting)
        if floor - time > STEP_MS:
            log.warning(
                "The wall clock is behind a game in play, so the server's time runs ahead of it",
                seconds=(floor - wall) / 1000,
                stream=stream,
            )
            await self._store.set_clock(setting, ClockSetting(floor - wall, wall))
            return False
        self._setting, self._base, self._latest = setting, time - (before + after) // 2, 0
        return after - before <= STEP_MS * 2

    async def _compare(self) -> bool:
        """True if the server's time has jumped."""
        before = self._monotonic() + self._base
        wall, setting = await self._store.clock()
        after = self._monotonic() + self._base
        if after - before > SLOW_READING_MS:
            return False
        told = server_time(wall, setting)
        ahead = told - min(max(told, before), after)  # the reading was made at some time between those two
        if ahead < -STEP_MS or (ahead > STEP_MS and setting == self._setting):
            if await self._change(setting, ClockSetting((before + after) // 2 - wall, wall)):
                log.warning("The store's wall clock has stepped, and play keeps its own time", seconds=ahead / 1000)
            return False
        if setting.offset < 0 and wall - setting.since >= SETTLED_MS:
            if not await self._change(setting, ClockSetting(0, wall)):
                return False
            ahead -= setting.offset
        else:
            self._setting = setting
        self._base += ahead
        if ahead > STEP_MS:
            log.warning("The server's time has moved forward, and running clocks start afresh", seconds=ahead / 1000)
        return ahead > STEP_MS

    async def _change(self, old: ClockSetting, new: ClockSetting) -> bool:
        """Store a new setting. False if another process changed it first; the next comparison then reads that one."""
        if changed := await self._store.set_clock(old, new):
            self._setting = new
        return changed

    def _notice_local_step(self) -> None:
        before, self._wall_base = self._wall_base, self._wall() - self._monotonic()
        if abs(step := self._wall_base - before) > STEP_MS:
            log.warning("This machine's wall clock has stepped", seconds=step / 1000)
