"""Programs that follow the ledger and drop at random, and the check of the ledger and of all that they saw."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from random import Random

from meldhall.client import follow
from meldhall.log.entry import read_entry
from meldhall.reading.rows import every_stream
from meldhall.store.connect import open_store
from tests.hall import eventually


class Follower:
    """After each leaf it hangs up with that `chance`, and starts again at any of the gateways."""

    def __init__(self, urls, chance):
        self._urls = urls
        self._chance = chance
        self.seen = []
        self.drops = 0

    async def run(self):
        random = Random(self._chance)
        while True:
            origin = self.seen[-1].origin if self.seen else None
            async with aclosing(follow(random.choice(self._urls), len(self.seen), origin=origin)) as leaves:
                async for each in leaves:
                    self.seen.append(each)
                    if random.random() < self._chance:
                        self.drops += 1
                        break


@asynccontextmanager
async def following(urls, store_location):
    """Every stream must have ended when the block does. The first follower leaves all resuming to `follow`."""
    followers = [Follower(urls, chance) for chance in (0, 0.05, 0.5)]
    async with asyncio.TaskGroup() as tasks:
        running = [tasks.create_task(follower.run()) for follower in followers]
        yield followers
        store = await open_store(store_location)
        try:
            await _reckon(store, followers)
        finally:
            await store.close()
        for task in running:
            task.cancel()


async def _reckon(store, followers):
    ends = sorted([await _end_of(store, stream) async for stream in every_stream(store)])

    async def caught_up():
        return not await store.ledger.waiting(1) and all(len(each.seen) >= len(ends) for each in followers)

    await eventually(caught_up)
    stored = [each.stream for each in await store.ledger.leaves(0, 2 * len(ends))]
    assert sorted(stored) == [stream for stream, _, _ in ends]
    for follower in followers:
        assert [(each.index, each.leaf["stream"]) for each in follower.seen] == list(enumerate(stored))
        assert sorted((each.leaf["stream"], each.leaf["seq"], each.leaf["hash"]) for each in follower.seen) == ends
        assert len({each.origin for each in follower.seen}) == 1


async def _end_of(store, stream):
    seq = (await store.heads([stream]))[stream]
    [row] = (await store.read({stream: seq - 1}, 1))[stream]
    return stream, seq, read_entry(row.entry).hash
