"""The one loop that every worker runs: load, decide, append, commit, and only then tell anyone."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import structlog

from meldhall.archive.histories import Held, Histories
from meldhall.bus.interface import Bus, BusUnavailable, DeadLetter
from meldhall.commands import Command, Order
from meldhall.log.entry import Signer
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.streams import Now
from meldhall.worker import metrics
from meldhall.worker.draft import Draft
from meldhall.worker.duty import Duty
from meldhall.worker.messages import FAILED, LONGEST_ORDER, Alive, Answer, Probe, encode, order_reader, queue_name
from meldhall.worker.outages import Outages
from meldhall.worker.post import Post

MOST_ROUNDS = 8  # of deciding one batch again after conflicts; what is left is dropped, and its senders ask again
STORE_RETRY = 0.25  # seconds

Waiting = dict[str, list[tuple[int, Order[Command]]]]  # each stream's orders, with their expiry

log = structlog.get_logger()


class Worker:
    def __init__(self, duty: Duty[Any], store: Store, bus: Bus, post: Post, signer: Signer, now: Now) -> None:
        self._duty = duty
        self._role = duty.role
        self._store = store
        self._bus = bus
        self._post = post
        self._signer = signer
        self._now = now
        self._histories = Histories(store, now, duty.role)
        self._read = order_reader(duty.commands)
        self._batches: set[asyncio.Future[None]] = set()

    async def run(self) -> None:
        """Serve every shard, new ones too, until cancelled. A shard that is given up simply falls silent."""
        served = 0
        async with asyncio.TaskGroup() as shards:
            while True:
                for shard in range(served, self._post.shards):
                    queue = queue_name(self._role, shard)
                    shards.create_task(self._bus.consume(queue, partial(self._handle, queue, Outages(self._now()))))
                served = max(served, self._post.shards)
                await asyncio.sleep(0.5)

    async def drain(self) -> None:
        """Wait until the batches that are now in hand have been answered."""
        if self._batches:
            await asyncio.wait(self._batches)

    async def _handle(self, queue: str, outages: Outages, messages: list[bytes]) -> None:
        done = asyncio.get_running_loop().create_future()
        self._batches.add(done)
        try:
            if waiting := await self._sort(queue, outages, messages):
                await self._work_off(waiting, outages)
        finally:
            self._batches.remove(done)
            done.set_result(None)

    async def _sort(self, queue: str, outages: Outages, messages: list[bytes]) -> Waiting:
        waiting: Waiting = {}
        now = self._now()
        for message in messages:
            try:
                expiry, order = self._decode(message)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                metrics.DEAD_LETTERS.labels(self._role).inc()
                log.warning("A message cannot be decoded and goes to the dead letters", queue=queue, why=str(error))
                with suppress(BusUnavailable):  # it is logged and counted, and must not stop its neighbours
                    await self._bus.bury(DeadLetter(queue, str(error), message))
                continue
            if not isinstance(order.command, Probe):
                waiting.setdefault(order.stream, []).append((expiry, order))
            elif expiry >= now:
                outages.probed(now)
                self._bus.announce(encode(Alive(queue)))
        return waiting

    def _decode(self, message: bytes) -> tuple[int, Order[Command]]:
        if len(message) > LONGEST_ORDER:
            raise ValueError(f"an order may have at most {LONGEST_ORDER:,} bytes")
        return self._read(message)

    async def _work_off(self, waiting: Waiting, outages: Outages) -> None:
        """A database outage is waited out here, since a message handed back counts against its deliveries."""
        metrics.BATCH.labels(self._role).observe(sum(map(len, waiting.values())))
        rounds, afresh = 0, False
        while (waiting := self._unexpired(waiting)) and rounds < MOST_ROUNDS:
            try:
                waiting = await self._round(waiting, outages, afresh)
                rounds += 1
            except StoreUnavailable as error:
                self._histories.clear()  # the commit may have happened, or the database may come back as another
                metrics.STORE_OUTAGES.labels(self._role).inc()
                log.warning("Waiting for the database", role=self._role, why=str(error))
                await asyncio.sleep(STORE_RETRY)
            afresh = True

    def _unexpired(self, waiting: Waiting) -> Waiting:
        now = self._now()
        left: Waiting = {}
        for stream, orders in waiting.items():
            if alive := [item for item in orders if item[0] >= now]:
                left[stream] = alive
            if len(alive) < len(orders):
                metrics.EXPIRED.labels(self._role).inc(len(orders) - len(alive))
        return left

    async def _round(self, waiting: Waiting, outages: Outages, afresh: bool) -> Waiting:
        """Decide and commit once. Returns the orders that must be decided again, from the store's own state."""
        streams, confirmed = await self._load(waiting, afresh)
        drafts = [await self._decide(held, waiting[stream], outages) for stream, held in streams.items()]
        appends = [draft.append() for draft in drafts if draft.rows]
        stored = await self._store.append(appends) if appends else set()
        again: Waiting = {}
        for draft in drafts:
            stream = draft.history.stream
            if stream in stored or (not draft.rows and (stream in confirmed or not draft.judged)):
                self._tell(draft)
                continue
            again[stream] = waiting[stream]
            if draft.rows:
                metrics.CONFLICTS.labels(self._role).inc()
                if stream in confirmed:  # the cache may be ahead of a store that was restored
                    self._histories.drop(stream)
        return again

    async def _load(self, waiting: Waiting, afresh: bool) -> tuple[dict[str, Held], set[str]]:
        """The readable streams' histories, and which of them have just been confirmed against the store."""
        histories = self._histories
        streams = {stream: histories.get(stream) for stream in waiting if not histories.is_set_aside(stream)}
        behind = {
            stream: held
            for stream, held in streams.items()
            if afresh or not held.history.seq or any(order.seen > held.history.seq for _, order in waiting[stream])
        }
        unreadable = await histories.catch_up(list(behind.values())) if behind else set()
        for stream in unreadable | (waiting.keys() - streams.keys()):
            streams.pop(stream, None)
            for _, order in waiting[stream]:
                if order.id:
                    self._bus.announce(encode(Answer(order.id, 0, FAILED, "Its log cannot be read")))
        return streams, set(behind)

    async def _decide(self, held: Held, orders: list[tuple[int, Order[Command]]], outages: Outages) -> Draft:
        now = self._now()
        draft = Draft(self._duty, self._signer, held, now, outages.last_end(now))
        for _, order in orders:
            await draft.take(order)
        return draft

    def _tell(self, draft: Draft) -> None:
        if draft.rows:
            self._histories.keep(draft.held, draft.history, draft.commands.items())
            self._bus.announce(encode(draft.committed()))
            metrics.ENTRIES.labels(self._role).inc(len(draft.rows))
            if wake := draft.wake_next():
                self._post.send(wake)
        for order in draft.orders:
            self._post.send(order)
        for answer in draft.answers:
            self._bus.announce(encode(answer))
            if answer.code:
                metrics.REFUSALS.labels(self._role, answer.code).inc()
                log.debug("Refused", stream=draft.history.stream, command=answer.id, code=answer.code)
