"""Somebody who follows the ledger's feed for a whole run, and hangs up at random."""

import asyncio

from meldhall.ledger.eras import NewEra
from meldhall.store.interface import StoreUnavailable
from tests.simulation.clients import RETRY, Clients, Disconnected


class Follower:
    def __init__(self, world):
        self._world = world
        self.origin = None
        self.seen = []  # the JSON of each frame
        self._task = asyncio.create_task(self._follow())

    def forget(self):
        self.origin, self.seen = None, []

    def stop(self):
        if not self._task.cancel():
            self._world.complaints.append(f"the follower was left with {self._task.exception()!r}")

    async def _follow(self):
        clients, tally = Clients(self._world), self._world.tally
        while True:
            try:
                await clients.visit(self._relay)
            except NewEra as era:
                tally["follower told of an era"] += 1
                tally["follower lost leaves"] += len(self.seen[era.inherited :])
                self.origin, self.seen = era.origin, self.seen[: era.inherited]
            except (StoreUnavailable, Disconnected):
                pass
            await asyncio.sleep(RETRY)

    async def _relay(self, backend):
        """As the feed's route does."""
        self.origin = self.origin or (await backend.ledger.era()).origin
        await backend.ledger.era(self.origin)
        await backend.ledger_feed.relay(self.origin, len(self.seen), None, self._receive)

    async def _receive(self, frame):
        if frame is None:
            return
        if self._world.random.random() < 0.25:
            self._world.tally["follower dropped"] += 1
            raise Disconnected
        self.seen.append(frame.json)
