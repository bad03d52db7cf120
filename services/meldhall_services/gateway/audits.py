"""Audits and replays of uploads, made in one side process of low priority, so that they never hold up play."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache
from msgspec.structs import replace

from meldhall.analysis.scored_hands import ScoredHand
from meldhall.audit import Failure, Report
from meldhall.audit.game_file import hands_to_analyse, replay_json, unpacked_upload
from meldhall.audit.shares import audit_bytes
from meldhall.audit.streams import Trust
from meldhall.audit.verifier import Verifier
from meldhall.moderation.masks import Masks
from meldhall.reading.damaged import Damaged, StoredStream, tombstone_of, with_parts
from meldhall.reading.export import export_stream
from meldhall.reading.histories import Histories
from meldhall.store.interface import Store
from meldhall.stream.stream_type import Now
from meldhall.throttle.cpu_share import CpuShare
from meldhall.worker.side_process import SideProcess

MOST_KEPT = 128  # reports
FRESH_MS = 10_000  # how long the report of a tournament in play is given again, since its tables move on unseen
SETTLED_MS = 60_000  # the same for any other report, since a stored entry may be altered under it

_aside = SideProcess("audits").run


@dataclass
class _Kept:
    report: asyncio.Future[Report]
    until: int | None = None


class Audits:
    def __init__(
        self, store: Store, histories: Histories, now: Now, share: CpuShare, is_erased: Callable[[str], bool]
    ) -> None:
        self._is_erased = is_erased
        self._store = store
        self._mapper = share.mapper("audits")
        self._histories = histories
        self._now = now
        self._kept: LRUCache[tuple[str, str | int], _Kept] = LRUCache(MOST_KEPT)  # by stream and head
        self._turn = asyncio.Lock()  # taken for one stream at a time, so that a table never waits for a tournament

    async def report(self, history: StoredStream, slot: AbstractContextManager[None]) -> Report:
        """What `verify` says of the stream's export. All who ask share one audit; whoever starts it takes `slot`."""
        key = history.stream, history.seq if isinstance(history, Damaged) else history.hash
        kept = self._kept.get(key)
        if kept and (kept.until is None or self._now() < kept.until):
            return await asyncio.shield(kept.report)
        with slot:
            self._kept[key] = kept = _Kept(asyncio.ensure_future(self._audit(history)))
            kept.report.add_done_callback(partial(self._date, kept))
            return await asyncio.shield(kept.report)

    def forget_all(self) -> None:
        self._kept.clear()

    async def unpack(self, upload: bytes, most: int) -> bytes:
        async with self._turn:
            return await _aside(partial(unpacked_upload, upload, most))

    async def replay(
        self, upload: bytes, table: str | None, hand: int, at: int | None, own_key: str, masks: Masks
    ) -> bytes:
        async with self._turn:
            return await _aside(partial(replay_json, upload, table, hand, at, own_key, masks))

    async def scored_hands(self, upload: bytes, table: str | None, first: int) -> tuple[list[ScoredHand], int]:
        async with self._turn:
            return await _aside(partial(hands_to_analyse, upload, table, first))

    async def _audit(self, whole: StoredStream) -> Report:
        verifier, damaged = Verifier(Trust(), self._is_erased), None
        async for history in with_parts(self._store, self._histories, whole):
            if tombstone_of(history):
                continue
            async with self._turn:
                damaged = history if isinstance(history, Damaged) else damaged
                log = b"".join([chunk async for chunk in export_stream(self._store, history, self._mapper)])
                verifier.add_all(await _aside(partial(audit_bytes, log, verifier.trust)))
            if verifier.done:
                break
        report = verifier.report()
        if verifier.excused:  # the download lacks those parts too, so the verdict is what `verify` gives for that
            verdict = "incomplete" if report.verdict in ("verified", "flagged") else report.verdict
            report = replace(report, verdict=verdict, gaps=[*verifier.excused, *report.gaps])
        if damaged and report.verdict not in ("failed", "unsupported"):
            message = "The server cannot replay what it has stored. The damage is in a part that no download holds"
            return replace(report, verdict="failed", failure=Failure(damaged.stream, None, "unreplayable", message))
        return report

    def _date(self, kept: _Kept, done: asyncio.Future[Report]) -> None:
        if done.cancelled() or done.exception():
            kept.until = 0
        else:
            kept.until = self._now() + (FRESH_MS if done.result().verdict == "incomplete" else SETTLED_MS)
