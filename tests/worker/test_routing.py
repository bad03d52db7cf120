"""An answer goes only to the gateway that asked, and an entry only to those that follow its stream."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count

import pytest

from meldhall.bus.interface import EVERYONE
from meldhall.reading.histories import Histories
from meldhall.stream.command import Decision
from meldhall.stream.history import History
from meldhall.table.stream_type import TABLE
from meldhall.worker.caller import PATIENCE
from meldhall.worker.followers import FORGET_MS
from meldhall.worker.following import STREAMS_AN_ORDER, Following
from meldhall.worker.intake import Intake
from meldhall.worker.messages import Alive, Committed, MovedOn, OrderAnswer, encode, read_announcement
from meldhall.worker.order_sender import OrderSender
from meldhall.worker.spec import WorkerSpec
from meldhall_services.gateway.feeds.audience import Viewer
from meldhall_services.runtime.wiring import Node
from tests.hall import eventually
from tests.worker.test_loop import KEYS, Through, dealt, move, node  # noqa: F401


class Overheard(Through):
    """A bus that notes the answers and entries which its listener is given."""

    async def listen(self, listener):
        self.heard = []

        def hear(messages):
            self.heard += [each for each in map(read_announcement, messages) if type(each) in (OrderAnswer, Committed)]
            listener(messages)

        return await self.store.listen(hear)


class Anyone(Viewer):
    def is_over(self, state):
        return False


async def test_each_gateway_hears_only_its_own_answers_and_the_streams_that_it_follows(node):  # noqa: F811
    async with AsyncExitStack() as stack:
        gateways = [await stack.enter_async_context(Node(node.store, Overheard(node.bus), KEYS, [])) for _ in range(3)]
        asker, watcher, bystander = gateways
        numbers = count()

        async def is_routed():  # a worker that has just started tells everyone
            table = f"t-{next(numbers)}"
            await move(asker, *await dealt(asker, table), "draw", table)
            heard, asker.bus.heard = asker.bus.heard, []
            return Committed not in map(type, heard)

        await eventually(is_routed)
        turns = {table: await dealt(asker, table) for table in ("t-watched", "t-other")}
        frames = asyncio.Queue()
        history = await watcher.backend.histories.current("t-watched")
        watching = asyncio.create_task(watcher.backend.feeds.relay(history, Anyone(), history.seq, frames.put))
        await frames.get()
        await move(watcher, 0, 0, "draw", "t-other")  # refused, and so behind its `Follow` in the referee's queue
        for gateway in gateways:
            gateway.bus.heard.clear()

        answers = [await move(asker, *turns[table], "draw", table) for table in ("t-other", "t-watched")]
        assert (await frames.get()).seq == answers[1]
        watching.cancel()
        await asyncio.wait([watching])
        assert [each.stream for each in watcher.bus.heard] == ["t-watched"]
        assert [(type(each), each.seq) for each in asker.bus.heard] == [(OrderAnswer, seq) for seq in answers]

        await move(watcher, 0, 0, "take", "t-other")
        watcher.bus.heard.clear()
        seat = turns["t-watched"][0]
        card = (await asker.backend.histories.current("t-watched")).state.match.exposed().hands[seat][0]
        assert await move(asker, seat, answers[1], f"discard {card}", "t-watched") == answers[1] + 1
        for gateway in watcher, bystander:
            await move(gateway, 0, 0, "take", "t-other")
            assert [each.code for each in gateway.bus.heard] == ["stale"]


class Pair:
    """A gateway's `Following` and a referee's queues, joined by a bus that carries messages only when told to."""

    def __init__(self):
        self.time, self.orders, self.replies = 0, [], []
        self.sender = OrderSender(self, None, lambda: self.time, ["referee"])
        self.sender.address = "a1"
        self.following = Following(self.sender)
        self.histories = Histories(None, lambda: self.time)
        self.restart_worker()

    def restart_worker(self):
        spec = WorkerSpec("referee", TABLE, (), lambda *_: Decision())
        parts = spec, self, self.histories, lambda: self.time, lambda _: None
        self.intakes = {queue: Intake(queue, *parts) for queue in ("referee.0", "referee.1")}

    def send(self, queue, message):
        self.orders.append((queue, message))

    def announce(self, message, to):
        self.replies.append((to, reply := read_announcement(message)))
        if isinstance(reply, Alive) and to == self.sender.address:
            self.following.hear(reply)

    def follow(self, *streams, seen=0):
        for stream in streams:
            self.following.add(stream, ["referee"], lambda: seen)

    def followers(self, *streams):
        return {tuple(self.intakes[self.sender.queue("referee", each)].followers(each)) for each in streams}

    async def carry(self):
        while self.orders:
            queue, message = self.orders.pop(0)
            assert await self.intakes[queue].orders_in([message]) == {}

    async def seconds(self, how_many):
        for _ in range(how_many):
            self.time += 1_000
            self.sender.probe({queue: self.following.checksum(queue) for queue in self.sender.queues()})
            await self.carry()


@pytest.fixture
async def pair():
    pair = Pair()
    await pair.seconds(2)
    assert pair.followers("t-one") == {()}
    return pair


@pytest.mark.parametrize("mishap", ["lost orders", "new worker", "more shards"])
async def test_a_worker_that_is_out_of_step_tells_everyone_until_it_has_the_whole_list(pair, mishap):
    streams = [f"t-{number}" for number in range(2 * STREAMS_AN_ORDER + 1)]
    pair.follow("t-dropped", *streams[:3])
    await pair.carry()
    pair.following.remove("t-dropped")
    pair.follow(*streams[3:])
    pair.orders.clear()
    if mishap == "new worker":
        pair.restart_worker()
    pair.sender.shards += mishap == "more shards"
    await pair.seconds(1)
    assert pair.followers(*streams, "t-dropped") == {(EVERYONE,)}
    await pair.seconds(2)
    assert (pair.followers(*streams), pair.followers("t-dropped")) == ({("a1",)}, {()})


async def test_a_gateway_that_follows_too_late_for_an_entry_is_told_to_read_it(pair):
    for stream, seq in ("t-ahead", 8), ("t-level", 7):
        pair.histories.keep(pair.histories.get(stream), History(stream, seq=seq))
    pair.replies.clear()
    pair.follow("t-ahead", "t-level", seen=7)
    await pair.carry()
    assert pair.replies == [("a1", MovedOn("t-ahead", 8))]


async def test_a_gateway_that_has_gone_is_forgotten(pair):
    pair.follow("t-one")
    await pair.seconds(1)
    assert pair.followers("t-one") == {("a1",)}
    pair.sender.address, pair.following = "b2", Following(pair.sender)
    await pair.seconds(FORGET_MS // 1_000 + 1)
    assert pair.followers("t-one") == {()}


async def test_everyone_is_told_everything_while_a_gateway_of_the_first_release_probes(pair):
    intake, answer = pair.intakes["referee.0"], OrderAnswer("0" * 32, 1)
    pair.replies.clear()
    intake.reply("", answer)
    assert pair.replies == []
    await intake.orders_in([encode([pair.time + 1, ["referee", "all", {"type": "probe"}, None, 0]])])
    intake.reply("", answer)
    assert pair.replies == [(EVERYONE, Alive("referee.0")), (EVERYONE, answer)]
    assert pair.followers("t-one") == {(EVERYONE,)}


async def test_a_gateway_of_the_first_release_is_answered_while_it_drains(pair):
    intake, answer = pair.intakes["referee.0"], OrderAnswer("0" * 32, 1)
    await intake.orders_in([encode([pair.time + 1, ["referee", "all", {"type": "probe"}, None, 0]])])
    await pair.seconds(int(PATIENCE) + 1)
    intake.reply("", answer)
    assert pair.replies[-1] == (EVERYONE, answer)
    await pair.seconds(FORGET_MS // 1_000)
    assert pair.followers("t-one") == {()}


async def test_a_worker_of_the_first_release_is_sent_no_order_that_it_cannot_read():
    pair = Pair()
    pair.follow("t-one")
    pair.following.hear(Alive("referee.0"))
    pair.following.remove("t-one")
    assert pair.orders == []
