"""The loop that every worker runs: load the streams, decide, commit the entries, and only then announce anything.

Orders arrive in batches. Each stream in a batch gets a `Draft`, and all drafts are appended in one transaction. A
stream that another worker has written to meanwhile is read again, and its orders are decided again.
"""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

import structlog

from meldhall.bus.interface import Bus
from meldhall.log.entry import Signer
from meldhall.reading.histories import CachedStream, Histories
from meldhall.store.interface import Store, StoreUnavailable, StoreUnusable
from meldhall.stream.stream_type import Now
from meldhall.worker import metrics
from meldhall.worker.draft import Draft
from meldhall.worker.intake import Intake, Received, Waiting, wakes_last
from meldhall.worker.joint_batches import JointBatches
from meldhall.worker.messages import (
    FAILED,
    OrderAnswer,
    Unprobed,
    queue_name,
)
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.outages import GAP_MS
from meldhall.worker.restarts import Restarts
from meldhall.worker.spec import WorkerSpec
from meldhall.worker.store_health import StoreHealth

MOST_ROUNDS = 8  # attempts at one batch, if appends conflict; orders left after that are dropped, and sent again
STORE_RETRY = 0.25  # seconds
ASK_ALL_EVERY = 10  # passes of half a second. One gateway's probes hide that another has given up

log = structlog.get_logger()


class Worker:
    def __init__(
        self,
        spec: WorkerSpec[Any],
        store: Store,
        histories: Histories,
        bus: Bus,
        sender: OrderSender,
        signer: Signer,
        now: Now,
        essential: bool = True,
    ) -> None:
        self._essential = essential
        self._spec = spec
        self._role = spec.role
        self._store = store
        self._bus = bus
        self._sender = sender
        self._signer = signer
        self._now = now
        self._histories = histories
        self._batches: set[asyncio.Future[None]] = set()
        self._tasks = asyncio.TaskGroup()
        self._deferred: Waiting = {}  # the orders for long streams that are being read
        self._joint = JointBatches(self._process)
        self._draining = False
        self._health = StoreHealth(spec.role)
        self._restarts = Restarts(spec.role, store, sender, now)
        if spec.commands:
            histories.keep_commands_of(spec.role)
        metrics.begin(spec.role)

    async def run(self) -> None:
        """Consume this worker's queue of every shard until cancelled, including shards that are added later.

        If the number of shards is lowered, the spare queues are still consumed, but nothing more is sent to them.
        """
        served: list[Intake] = []
        async with self._tasks as tasks:
            if self._spec.background:
                tasks.create_task(self._spec.background())
            for passes in count():
                for shard in range(len(served), self._sender.shards):
                    queue = queue_name(self._role, shard)
                    served.append(Intake(queue, self._spec, self._bus, self._histories, self._now, self._probed))
                    tasks.create_task(self._bus.consume(queue, partial(self._handle, served[-1])))
                if not self._essential:
                    self._ask_for_probes(served[: self._sender.shards], passes % ASK_ALL_EVERY == 0)
                await asyncio.sleep(0.5)

    async def drain(self) -> None:
        """Before shutting down: finish the batches in hand, and leave later ones on the broker for another worker."""
        self._draining = True
        if self._batches:
            await asyncio.wait(self._batches)

    def _ask_for_probes(self, intakes: list[Intake], even_if_probed: bool) -> None:
        for intake in intakes:
            if even_if_probed or intake.outages.are_probes_missing(self._now()):
                self._sender.announce(Unprobed(intake.queue))

    def _probed(self, intake: Intake) -> None:
        outage_end = intake.outages.last_end(self._now())
        if self._spec.keeps_clocks and self._restarts.are_owed(intake.queue, outage_end):
            self._tasks.create_task(self._restarts.send(intake.queue, outage_end))

    async def _handle(self, intake: Intake, messages: list[bytes]) -> None:
        done = asyncio.get_running_loop().create_future()
        if self._draining:
            await done  # until cancelled, since returning would acknowledge the batch
        self._batches.add(done)
        try:
            if waiting := await intake.orders_in(messages):
                await self._joint.process(waiting)
        finally:
            self._batches.remove(done)
            done.set_result(None)

    async def _process(self, waiting: Waiting) -> None:
        """Decide and commit these orders, trying again after conflicts and for as long as the database is down.

        An outage is waited out here, until the orders expire. Handing the batch back to the broker instead would count
        against its limit of deliveries, after which it becomes a dead letter.
        """
        metrics.BATCH.labels(self._role).observe(sum(map(len, waiting.values())))
        rounds, afresh = 0, False
        while (waiting := self._unexpired(waiting)) and rounds < MOST_ROUNDS:
            try:
                waiting = await self._round(waiting, afresh)
                rounds += 1
                self._health.regained()
            except StoreUnavailable as error:
                self._histories.clear()  # the commit may have succeeded, or the database may be restored meanwhile
                self._health.lost(error)
                await asyncio.sleep(STORE_RETRY)
            afresh = True

    def _unexpired(self, waiting: Waiting) -> Waiting:
        now = self._now()
        left: Waiting = {}
        for stream, orders in waiting.items():
            if alive := [each for each in orders if each.expiry >= now]:
                left[stream] = alive
            if len(alive) < len(orders):
                metrics.EXPIRED.labels(self._role).inc(len(orders) - len(alive))
        return left

    async def _round(self, waiting: Waiting, afresh: bool) -> Waiting:
        """Decide and commit once. Returns the orders that must be decided again after their streams are read afresh.

        Those are the orders whose append lost to another writer, and those that appended nothing (a refusal, say) but
        were decided from a cached state that may be stale.
        """
        streams, confirmed = await self._load(waiting, afresh)
        began = self._now()
        drafts = [await self._decide(cached, waiting[stream]) for stream, cached in streams.items()]
        written = [draft for draft in drafts if draft.rows]
        try:
            stored, failed = await self._commit(written) if written else (set(), set())
        finally:
            # A turn's clock starts at its entry's time, but the player sees the turn only after the commit. So a slow
            # commit is reported as an outage, which restarts the clock.
            if self._now() - began > GAP_MS and (keeper := self._spec.stream_type.clock_keeper):
                for draft in written:
                    self._sender.report_outage(keeper, draft.history.stream)
        metrics.ENTRIES.labels(self._role).inc(sum(len(each.rows) for each in written if each.history.stream in stored))
        again: Waiting = {}
        for draft in drafts:
            stream = draft.history.stream
            if stream in stored or (not draft.rows and (stream in confirmed or not draft.judged)):
                self._publish(draft, waiting[stream][-1].intake)
                continue
            if stream in failed:
                self._fail(waiting[stream], "Its entries could not be stored")
                continue
            again[stream] = waiting[stream]
            if draft.rows:
                metrics.CONFLICTS.labels(self._role).inc()
                if stream in confirmed:  # the cache may be ahead of a store that was restored
                    self._histories.drop(stream)
        return again

    async def _commit(self, drafts: list[Draft]) -> tuple[set[str], set[str]]:
        """Append the drafts. Returns the streams that were stored, and those whose append raised an error.

        One bad append fails its whole transaction, so a batch that fails is halved until that one is found.
        """
        try:
            return await self._store.append([draft.append() for draft in drafts]), set()
        except (StoreUnavailable, StoreUnusable):
            raise
        except Exception:
            if len(drafts) == 1:
                metrics.FAULTS.labels(self._role).inc()
                log.exception("An append failed", role=self._role, stream=drafts[0].history.stream)
                return set(), {drafts[0].history.stream}
        middle = len(drafts) // 2
        first, second = await self._commit(drafts[:middle]), await self._commit(drafts[middle:])
        return first[0] | second[0], first[1] | second[1]

    async def _load(self, waiting: Waiting, afresh: bool) -> tuple[dict[str, CachedStream], set[str]]:
        """The histories of the streams that can be decided now, and the ids of those just read from the store.

        A cached history is used as it is, unless `afresh` is set or an order has seen a later entry. The orders of a
        long stream are deferred until it has been read, and those of an unreadable one are answered with an error.
        """
        histories = self._histories
        for stream in self._deferred.keys() & waiting.keys():
            self._deferred[stream] += waiting.pop(stream)
        streams = {stream: histories.get(stream) for stream in waiting if not histories.is_set_aside(stream)}
        behind = {
            stream: cached
            for stream, cached in streams.items()
            if afresh or not cached.history.seq or any(each.order.seen > cached.history.seq for each in waiting[stream])
        }
        unreadable, long = await histories.read_a_page(list(behind.values()))
        for cached in long:
            stream = cached.history.stream
            del streams[stream]
            if stream not in self._deferred:
                self._tasks.create_task(self._process_when_read(cached))
            self._deferred.setdefault(stream, []).extend(waiting.pop(stream))
        for stream in sorted(unreadable | (waiting.keys() - streams.keys())):
            streams.pop(stream, None)
            self._fail(waiting[stream], "Its log cannot be read")
        return streams, set(behind)

    async def _process_when_read(self, cached: CachedStream) -> None:
        """Read a long stream in a task of its own, so that other streams need not wait, and then process its orders."""
        with suppress(StoreUnavailable):
            await self._histories.read_the_rest(cached)
        await self._process({cached.history.stream: self._deferred.pop(cached.history.stream)})

    def _fail(self, orders: list[Received], why: str) -> None:
        for _, order, intake in orders:
            if order.id:
                intake.reply(order.asker, OrderAnswer(order.id, 0, FAILED, why))

    async def _decide(self, cached: CachedStream, orders: list[Received]) -> Draft:
        now = self._now()
        outage_end = orders[-1].intake.outages.last_end(now)
        draft = Draft(self._spec.for_stream(cached.history.stream), self._signer, cached, now, outage_end)
        for each in wakes_last(orders) if len(orders) > 1 else orders:
            await draft.take(each.order)
        return draft

    def _publish(self, draft: Draft, intake: Intake) -> None:
        """Cache and announce a draft that is final, and send the wake, orders and answers that follow from it."""
        if draft.rows:
            self._histories.keep(draft.cached, draft.history, draft.commands.items())
            for gateway in intake.followers(draft.history.stream):
                self._sender.announce(draft.committed(), gateway)
            if wake := draft.wake_next():
                self._sender.send(wake)
        for order in draft.orders:
            self._sender.send(order)
        for asker, answer in draft.answers:
            intake.reply(asker, answer)
            if answer.code:
                metrics.REFUSALS.labels(self._role, answer.code).inc()
                log.debug("Refused", stream=draft.history.stream, command=answer.id, code=answer.code)
