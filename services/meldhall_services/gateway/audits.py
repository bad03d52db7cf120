"""Audits and replays of uploads, made in one side process of low priority, so that they never hold up play."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from cachetools import LRUCache

from meldhall.archive.export import export_stream
from meldhall.archive.histories import Histories
from meldhall.audit import Report
from meldhall.audit.checked import replay_json
from meldhall.audit.shares import audit_bytes
from meldhall.audit.streams import Trust
from meldhall.audit.verifier import Verifier
from meldhall.history import History
from meldhall.processes import side_processes
from meldhall.store.interface import Store
from meldhall.streams import Now
from meldhall.throttle.cpu_share import CpuShare
from meldhall.worker.caller import Unanswered

MOST_KEPT = 128  # reports
FRESH_MS = 10_000  # how long the report of a tournament in play is given again, since its tables move on unseen
NICENESS = 19  # the lowest priority

Result = TypeVar("Result")


@dataclass
class _Kept:
    report: asyncio.Future[Report]
    until: int | None = None


class Audits:
    def __init__(self, store: Store, histories: Histories, now: Now, share: CpuShare) -> None:
        self._store = store
        self._mapper = share.mapper("audits")
        self._histories = histories
        self._now = now
        self._kept: LRUCache[tuple[str, str], _Kept] = LRUCache(MOST_KEPT)  # by stream and last hash
        self._turn = asyncio.Lock()  # taken for one stream at a time, so that a table never waits for a tournament

    async def report(self, history: History, room: AbstractContextManager[None]) -> Report:
        """What `verify` says of the stream's export. All who ask share one audit; who starts it must find `room`."""
        key = history.stream, history.hash
        kept = self._kept.get(key)
        if kept and (kept.until is None or self._now() < kept.until):
            return await asyncio.shield(kept.report)
        with room:
            self._kept[key] = kept = _Kept(asyncio.ensure_future(self._audit(history)))
            kept.report.add_done_callback(partial(self._date, kept))
            return await asyncio.shield(kept.report)

    async def replay(self, upload: bytes, table: str | None, hand: int, at: int | None) -> bytes:
        async with self._turn:
            return await _aside(partial(replay_json, upload, table, hand, at))

    async def _audit(self, whole: History) -> Report:
        assert whole.kind
        verifier = Verifier(Trust())
        for stream in (None, *whole.kind.parts(whole.state)):
            async with self._turn:
                history = await self._histories.current(stream) if stream else whole
                log = b"".join([chunk async for chunk in export_stream(self._store, history, self._mapper)])
                verifier.add_all(await _aside(partial(audit_bytes, log, verifier.trust)))
            if verifier.done:
                break
        return verifier.report()

    def _date(self, kept: _Kept, done: asyncio.Future[Report]) -> None:
        if done.cancelled() or done.exception():
            kept.until = 0
        elif done.result().verdict == "incomplete":
            kept.until = self._now() + FRESH_MS


@cache
def _side_process() -> Executor:
    return side_processes(1, NICENESS)


async def _aside(work: Callable[[], Result]) -> Result:
    try:
        return await asyncio.get_running_loop().run_in_executor(_side_process(), work)
    except BrokenExecutor:
        _side_process.cache_clear()
        raise Unanswered("The process that audits has stopped") from None
