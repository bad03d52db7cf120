"""Seating the waiting seeks. Every gateway does it while seeks are being asked about there, and one commit wins."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf

import structlog
from cachetools import LRUCache
from prometheus_client import Counter

from meldhall.account.state import Account
from meldhall.seeks.matching import Group, groups_among, left_alone
from meldhall.seeks.seating import placements
from meldhall.seeks.seek import LIFETIME_MS, Placement, Seek
from meldhall.store.interface import Store, StoreUnavailable, StoreUnusable
from meldhall.stream.stream_type import Now
from meldhall.system.clocks import loop_clock
from meldhall_services.gateway.accounts import Accounts

# Seconds on the loop's clock.
MATCH_EVERY = 0.2
KEEP_EVERY = 2.0  # all the seeks that were asked about meanwhile share one commit
SWEEP_EVERY = 5.0
LIFETIME = LIFETIME_MS / 1000

MOST_WAITING = 20_000

MATCHED = Counter("meldhall_seeks_matched", "Seeks that were given a seat")
log = structlog.get_logger()


class Matchmaker:
    def __init__(self, store: Store, accounts: Accounts, now: Now) -> None:
        self._seeks = store.seeks
        self._accounts = accounts
        self._now = now
        self._known: LRUCache[str, Account] = LRUCache(MOST_WAITING)  # as they were when last read
        self._watched: dict[asyncio.Event, str] = {}
        self._asked: set[str] = set()
        self._stirred = asyncio.Event()
        self._busy_until = self._kept = self._swept = -inf
        self.waiting = 0  # at the last look

    def asked_about(self, seek: str) -> None:
        self._asked.add(seek)
        self.stir()

    def stir(self) -> None:
        """A seek has been made here, so there may be matches to make for as long as it lives."""
        self._busy_until = loop_clock() + LIFETIME
        self._stirred.set()

    @contextmanager
    def watching(self, seek: str) -> Iterator[asyncio.Event]:
        """The event is set when the seek may no longer be waiting. Meanwhile it counts as being asked about."""
        self._watched[changed := asyncio.Event()] = seek
        try:
            yield changed
        finally:
            del self._watched[changed]

    def wake_all(self) -> None:
        self._wake(set())

    async def run(self) -> None:
        in_touch = loop_clock()  # with the store, since
        while True:
            try:
                await self._keep()
                if loop_clock() < self._busy_until:
                    await self._match()
                if loop_clock() > max(in_touch + LIFETIME, self._swept + SWEEP_EVERY):  # an outage ends no seek
                    self._swept = loop_clock()
                    await self._seeks.sweep(self._now())
            except StoreUnavailable:
                in_touch = loop_clock()
            except StoreUnusable:
                raise
            except Exception:
                log.exception("Seeks could not be matched, and will be tried again")
                await asyncio.sleep(SWEEP_EVERY)
            await self._rest()

    async def _rest(self) -> None:
        if loop_clock() < self._busy_until:
            await asyncio.sleep(MATCH_EVERY)
            return
        self._stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(SWEEP_EVERY):
                await self._stirred.wait()

    async def _keep(self) -> None:
        if loop_clock() >= self._kept + KEEP_EVERY and (asked := self._asked | set(self._watched.values())):
            self._asked, self._kept = set(), loop_clock()
            await self._seeks.keep(sorted(asked), self._now())

    async def _match(self) -> None:
        round_, seeks = await self._seeks.all_waiting(self._now())
        if alone := [seek.id for seek in left_alone(seeks)]:
            await self._seeks.end(alone, "called_off")
        placed: dict[str, Placement] = {}
        for group in await self._groups(seeks):
            placed |= placements(group, group[0].terms, round_)
        if placed and await self._seeks.place(round_, placed):
            MATCHED.inc(len(placed))
            seeks = [seek for seek in seeks if seek.id not in placed]
        self.waiting = len(seeks)
        self._wake({seek.id for seek in seeks}.difference(alone))

    async def _groups(self, seeks: list[Seek]) -> list[Group]:
        """Only the accounts that are about to be seated are read afresh. A group that then fails must wait."""
        proposed = groups_among(seeks, self._known, self._now())
        chosen = [seek for group in proposed for seek in group]
        accounts = await self._accounts.several([seek.seeker.account for seek in chosen if seek.seeker.account])
        self._known.update(accounts)
        lapsed = {seek.id for seek in chosen if not self._may_play(seek, accounts)}
        if lapsed:
            await self._seeks.end(sorted(lapsed), "gone")
        return groups_among([seek for seek in chosen if seek.id not in lapsed], accounts, self._now())

    def _may_play(self, seek: Seek, accounts: dict[str, Account]) -> bool:
        session = seek.seeker.session
        return not session or (
            session.account in accounts and self._accounts.is_good(accounts[session.account], session)
        )

    def _wake(self, still_waiting: set[str]) -> None:
        for changed, seek in self._watched.items():
            if seek not in still_waiting:
                changed.set()
