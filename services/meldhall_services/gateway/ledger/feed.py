"""The ledger's feed. While anyone follows, the gateway reads the newest leaves once, for all who are keeping up."""

import asyncio
from contextlib import suppress

from meldhall.store.interface import Store, StoreUnavailable
from meldhall.store.ledger import StoredLeaf
from meldhall.throttle.cpu_share import CpuShare
from meldhall_services.gateway import metrics
from meldhall_services.gateway.feeds.audience import EncodedFrame, Send
from meldhall_services.gateway.feeds.live import KEEP_ALIVE_EVERY
from meldhall_services.gateway.ledger.publisher import Publisher
from meldhall_services.gateway.racing import until_first

LOOK_EVERY = 0.25  # seconds
PAGE = 200
SENDING_COST = 0.000_02  # seconds, of one leaf to one follower


class LedgerFeed:
    def __init__(self, store: Store, publisher: Publisher, share: CpuShare) -> None:
        self._store = store
        self._publisher = publisher
        self._share = share
        self._closed = asyncio.Event()
        self._followers = 0
        self._looked = asyncio.Event()  # set, and replaced, when there is news
        self._origin = ""
        self._size = 0
        self._newest: list[EncodedFrame] = []

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            if self._followers:
                with suppress(StoreUnavailable):
                    await self._look()

    def close(self) -> None:
        self._closed.set()

    async def relay(self, origin: str, start: int, client: str | None, send: Send) -> bool:
        """Send every leaf from `start` on, once and in order, until the gateway stops. A new era raises `NewEra`."""
        self._followers += 1
        try:
            with metrics.WATCHERS.track_inprogress():
                await until_first(self._follow(origin, start, client, send), self._closed.wait())
        finally:
            self._followers -= 1
        return False

    async def _follow(self, origin: str, start: int, client: str | None, send: Send) -> None:
        await send(None)  # so that a proxy passes on the headers of a feed that has nothing yet
        while True:
            looked = self._looked
            if frames := await self._frames(origin, start):
                async with self._share.turn(client, len(frames) * SENDING_COST):
                    pass
                for frame in frames:
                    await send(frame)
                start += len(frames)
                continue
            try:
                async with asyncio.timeout(KEEP_ALIVE_EVERY):
                    await looked.wait()
            except TimeoutError:
                await send(None)

    async def _frames(self, origin: str, start: int) -> list[EncodedFrame]:
        first = self._size - len(self._newest)
        if origin == self._origin and start >= first:
            return self._newest[start - first :]
        leaves = await self._store.ledger.leaves(start, PAGE)
        await self._publisher.era(origin)  # afterwards, so that no leaf of a later era passes for one of this
        return [_frame(leaf) for leaf in leaves]

    async def _look(self) -> None:
        size, eras = await self._store.ledger.size(), await self._store.ledger.eras()
        origin = eras[-1].origin if eras else ""
        if (origin, size) == (self._origin, self._size):
            return
        leaves = await self._store.ledger.leaves(max(0, size - PAGE), min(size, PAGE))
        self._origin, self._size = origin, leaves[-1].index + 1 if leaves else 0
        self._newest = [_frame(leaf) for leaf in leaves]
        self._looked.set()
        self._looked = asyncio.Event()


def _frame(leaf: StoredLeaf) -> EncodedFrame:
    return EncodedFrame(leaf.index, b'{"index":%d,"leaf":%b}' % (leaf.index, leaf.leaf.encode()))
