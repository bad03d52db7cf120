"""What both buses must do alike."""

import asyncio

import pytest

from meldhall.bus.backlog import MAX_BATCH, MAX_MESSAGE_BYTES, MAX_WAITING, MAX_WAITING_BYTES
from meldhall.bus.interface import DeadLetter
from meldhall.bus.rabbitmq.bus import PREFETCH
from tests.bus.consumers import Taker, numbered


@pytest.fixture(params=["memory", "rabbitmq"])
def url(request):
    return None if request.param == "memory" else request.getfixturevalue("broker_url")


@pytest.fixture
async def bus(url, connect):
    return await connect(url)


@pytest.fixture
async def peer(url, bus, connect):
    """The same bus, as another service has it."""
    return await connect(url) if url else bus


async def send_singly(bus, messages, dealer):
    """To the referee, each after the last has had time to leave, so that they are not packed together."""
    for message in messages:
        bus.send("referee.0", message)
        bus.send("dealer.0", message)
        await dealer.gets(message)


async def test_messages_wait_for_their_own_queues_consumer_and_come_once_in_order(bus, peer, consume):
    sent = [*numbered(50), b"", b"\xff not JSON\r", b"last"]
    for message in sent:
        assert bus.send("referee.0", message)
        await asyncio.sleep(0)
    bus.send("dealer.0", b"other")
    referee, dealer = consume(peer), consume(peer, "dealer.0")
    await referee.gets(b"last")
    await dealer.gets(b"other")
    assert (referee.messages, dealer.messages) == (sent, [b"other"])


async def test_what_gathers_behind_a_busy_handler_comes_as_one_batch_after_it(bus, peer, consume):
    taker, other = consume(peer), consume(peer, "dealer.0")
    taker.free.clear()
    bus.send("referee.0", b"first")
    await taker.gets(b"first")
    for message in numbered(100):
        bus.send("referee.0", message)
    bus.send("dealer.0", b"not held up")
    await other.gets(b"not held up")
    assert taker.batches == [[b"first"]]
    taker.free.set()
    await taker.gets(numbered(100)[-1])
    assert taker.batches == [[b"first"], numbered(100)]


async def test_a_full_backlog_refuses_more_and_drains_in_bounded_batches(bus, consume):
    sent = numbered(MAX_WAITING)
    assert all(bus.send("referee.0", message) for message in sent)
    assert not bus.send("referee.0", b"one too many")
    taker = consume(bus)
    await taker.gets(sent[-1])
    assert taker.messages == sent
    assert max(map(len, taker.batches)) == MAX_BATCH
    assert bus.send("referee.0", b"room again")


async def test_a_message_is_one_line_of_bounded_size(bus, consume):
    with pytest.raises(ValueError, match="one line"):
        bus.send("referee.0", b"two\nlines")
    largest = b"x" * MAX_MESSAGE_BYTES
    assert not bus.send("referee.0", largest + b"x")
    fitting = MAX_WAITING_BYTES // MAX_MESSAGE_BYTES
    assert [bus.send("referee.0", largest) for _ in range(fitting + 1)] == [True] * fitting + [False]
    await consume(bus).gets(largest, fitting)


async def test_the_next_consumer_gets_the_unfinished_batch_and_no_finished_one(bus, peer, consume):
    first = consume(bus)
    first.free.clear()
    await send_singly(bus, numbered(9), consume(bus, "dealer.0"))
    first.free.set()
    await first.gets(numbered(9)[-1])
    first.free.clear()
    bus.send("referee.0", b"unfinished")
    await first.gets(b"unfinished")

    second = consume(peer)
    bus.send("referee.0", b"later")
    first.task.cancel()
    await second.gets(b"later")
    assert second.messages == [b"unfinished", b"later"]


async def test_only_one_consumer_of_a_queue_is_at_work_at_a_time(bus, peer, consume):
    takers = [consume(bus), consume(peer)]
    for taker in takers:
        taker.free.clear()
    await send_singly(bus, numbered(PREFETCH + 50), consume(peer, "dealer.0"))
    assert sorted(len(taker.batches) for taker in takers) == [0, 1]


async def test_a_handlers_error_is_raised_and_its_batch_is_kept(bus, consume):
    async def fail(batch):
        raise OSError("the handler's own")

    bus.send("referee.0", b"kept")
    with pytest.raises(OSError, match="the handler's own"):
        await bus.consume("referee.0", fail)
    await consume(bus).gets(b"kept")


async def test_every_listener_hears_each_announcement_in_order_though_another_fails(bus, peer):
    reported = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: reported.append(context["exception"]))
    near, far = Taker(), Taker()
    await bus.listen(lambda batch: 1 / 0)
    await bus.listen(near.hear)
    await peer.listen(far.hear)
    sent = numbered(2 * MAX_BATCH + 1)
    for message in sent:
        bus.announce(message)
    await asyncio.gather(near.gets(sent[-1]), far.gets(sent[-1]))
    assert near.messages == far.messages == sent
    assert len(far.batches) <= 3
    assert {type(error) for error in reported} == {ZeroDivisionError}


async def test_an_announcement_to_an_address_is_heard_only_there_and_in_a_batch(bus, peer):
    takers = [Taker() for _ in range(3)]
    addresses = [await peer.listen(taker.hear) for taker in takers]
    sent = numbered(200)
    bus.announce(b"first, for all")
    bus.announce(b"for one that has gone", "0123abcd")
    for number, message in enumerate(sent):
        bus.announce(message, addresses[number % 2])
    await asyncio.gather(takers[0].gets(sent[-2]), takers[1].gets(sent[-1]))
    bus.announce(b"last")
    await asyncio.gather(*(taker.gets(b"last") for taker in takers))
    for taker, own in zip(takers, [sent[::2], sent[1::2], []], strict=True):
        assert taker.messages == [b"first, for all", *own, b"last"]
        assert len(taker.batches) <= 3


async def test_closing_sends_what_waits(bus, peer, consume):
    heard = Taker()
    await peer.listen(heard.hear)
    bus.send("referee.0", b"move")
    bus.announce(b"answer")
    await bus.close()
    await consume(peer).gets(b"move")
    await heard.gets(b"answer")


async def test_dead_letters_are_kept_in_order_however_often_they_are_read_until_discarded(bus, peer):
    assert await peer.dead_letters(9) == []
    letters = [DeadLetter("referee.0", f"not a command: ♠{n}", b"\xff\n%d" % n) for n in range(3)]
    for letter in letters:
        await bus.add_dead_letter(letter)
    for _ in range(25):
        assert await peer.dead_letters(2) == letters[:2]
    assert await peer.dead_letters(9) == letters
    assert await peer.discard_dead_letters() == 3
    assert await peer.dead_letters(9) == []
