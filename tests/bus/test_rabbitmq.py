"""What only a broker can suffer: a wrong address, cut connections, lost queues, restarts, and a cluster's failures."""

import asyncio
import traceback
from urllib.parse import parse_qs, urlsplit

import aio_pika
import pytest
from structlog.testing import capture_logs

from infra.process import free_port
from infra.rabbitmq import RabbitMQ
from meldhall.bus.connect import open_bus
from meldhall.bus.interface import BusUnavailable, BusUnusable, DeadLetter
from meldhall.bus.rabbitmq.connection import OPENING_AT_ONCE, BrokerConnection, RenewedChannel, answer
from meldhall.bus.rabbitmq.queues import MAX_DELIVERIES, MAX_QUEUED_BYTES
from tests.bus.consumers import Taker, numbered, repeat_until
from tests.infra.relay import Relay


async def flows(bus, taker, heard, message):
    await repeat_until(taker.gets(message), lambda: bus.send("referee.0", message))
    await repeat_until(heard.gets(message), lambda: bus.announce(message))


async def listener(bus):
    heard = Taker()
    await bus.listen(heard.hear)
    return heard


@pytest.mark.parametrize(
    ("url", "kind", "cause"),
    [
        ("amqp://{user}:s3cret@{server}/", BusUnusable, "refuses the user name or password"),
        ("amqp://{user}:{password}@{server}/absent", BusUnusable, "no virtual host absent"),
        ("amqp://{user}:s3cret@{closed}/", BusUnavailable, "RabbitMQ at 127.0.0.1"),
        ("amqp://{user}:s3cret@127.0.0.1:port/", BusUnusable, "malformed"),
        ("amqp://127.0.0.1:1/s3cret@{server}/", BusUnusable, "percent-encoded"),
        ("amqp://{user}:s3cret@{server}/?namespace=a.b", BusUnusable, "namespace"),
        ("redis://{user}:s3cret@{server}/", BusUnusable, "write amqp://"),
    ],
)
async def test_a_wrong_url_is_explained_without_its_password(broker_server, url, kind, cause):
    real = urlsplit(broker_server)
    server, closed = f"{real.hostname}:{real.port}", f"127.0.0.1:{free_port()}"
    with pytest.raises(kind, match=cause) as raised:
        await open_bus(url.format(user=real.username, password=real.password, server=server, closed=closed))
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


async def test_a_call_that_hangs_or_is_cancelled_by_the_driver_is_unavailable_but_our_own_cancellation_stands():
    loop = asyncio.get_running_loop()
    with pytest.raises(BusUnavailable, match="no answer"):
        await answer(loop.create_future(), 0.01)

    call = loop.create_future()
    call.cancel()
    with pytest.raises(BusUnavailable, match="closed"):
        await answer(call)

    async def hides_cancellation():
        try:
            await loop.create_future()
        except asyncio.CancelledError:
            raise ConnectionError from None

    caller = asyncio.create_task(answer(hides_cancellation()))
    await asyncio.sleep(0)
    caller.cancel()
    with pytest.raises(asyncio.CancelledError):
        await caller


async def test_many_lines_open_a_few_at_a_time(broker_server):
    opening, counts = set(), []

    async def prepare(channel):
        opening.add(channel)
        counts.append(len(opening))
        await channel.set_qos(1)
        opening.remove(channel)

    link = BrokerConnection(broker_server)
    try:
        await asyncio.gather(*(RenewedChannel(link, prepare).open() for _ in range(30)))
    finally:
        await link.close()
    assert len(counts) == 30
    assert max(counts) <= OPENING_AT_ONCE


async def test_a_cut_loses_nothing_that_was_sent_and_does_not_interrupt_a_handler(broker_url, connect, consume):
    async with Relay(broker_url) as relay:
        bus = await connect(relay.url)
        taker, heard = consume(bus), await listener(bus)
        taker.free.clear()
        bus.send("referee.0", b"in hand")
        await taker.gets(b"in hand")

        relay.cut()
        with pytest.raises(BusUnavailable):
            await bus.add_dead_letter(DeadLetter("referee.0", "junk", b"?"))
        assert all(bus.send("referee.0", message) for message in numbered(20))
        await relay.mend()
        await repeat_until(heard.gets(b"back"), lambda: bus.announce(b"back"))
        assert taker.batches == [[b"in hand"]]

        taker.free.set()
        await taker.gets(numbered(20)[-1])
        assert taker.messages.count(b"in hand") >= 2
        assert taker.messages[-20:] == numbered(20)
        await bus.close()


async def test_the_next_address_is_tried_when_one_is_down_or_lost(broker_url, connect, consume):
    async with Relay(broker_url) as down, Relay(broker_url) as lost:
        down.cut()
        bus = await connect(f"{down.url},{lost.url},{broker_url}")
        taker, heard = consume(bus), await listener(bus)
        await flows(bus, taker, heard, b"before")
        lost.cut()
        await flows(bus, taker, heard, b"after")


async def test_a_deleted_queue_is_made_again(broker_url, connect, consume):
    bus = await connect(broker_url)
    taker, heard = consume(bus), await listener(bus)
    await flows(bus, taker, heard, b"before")
    [namespace] = parse_qs(urlsplit(broker_url).query)["namespace"]
    async with await aio_pika.connect(broker_url) as connection:
        channel = await connection.channel()
        await channel.queue_delete(f"{namespace}.referee.0")
    bus.send("referee.0", b"after")
    await taker.gets(b"after")


async def test_a_full_queue_holds_its_sender_back_and_loses_nothing(broker_url, connect, consume):
    bus, large, accepted = await connect(broker_url), b"x" * (1 << 20), 0
    with capture_logs() as logged:
        while not logged:
            accepted += bus.send("referee.0", large)
            await asyncio.sleep(0.001)
    assert "the queue is full" in logged[0]["cause"]
    assert accepted * len(large) > MAX_QUEUED_BYTES
    await consume(bus).gets(large, accepted)


async def test_a_message_that_ends_every_consumer_becomes_a_dead_letter(broker_url, connect, consume):
    async def fail(batch):
        raise ZeroDivisionError

    bus = await connect(broker_url)
    bus.send("referee.0", b"poison")
    for _ in range(MAX_DELIVERIES + 1):
        with pytest.raises(ZeroDivisionError):
            await bus.consume("referee.0", fail)
    bus.send("referee.0", b"sound")
    taker = consume(bus)
    await taker.gets(b"sound")
    assert taker.messages == [b"sound"]
    while not (letters := await bus.dead_letters(9)):
        pass
    assert letters == [DeadLetter("referee.0", "delivery_limit", b"poison")]


async def test_queues_spread_to_a_worker_that_joins_and_return_when_it_leaves(broker_url, connect, consume):
    queues = [f"referee.{shard}" for shard in range(16)]
    old, new = await connect(broker_url), await connect(broker_url)

    async def served(takers, message, enough):
        def send():
            for queue in queues:
                old.send(queue, message)

        waits = [asyncio.create_task(taker.gets(message)) for taker in takers]
        await repeat_until(asyncio.wait(waits, return_when=enough), send)
        assert any(message in taker.messages for taker in takers)
        for wait in waits:
            wait.cancel()

    stayers = [consume(old, queue) for queue in queues]
    await served(stayers, b"alone", asyncio.ALL_COMPLETED)
    joiners = [consume(new, queue) for queue in queues]
    await served(joiners, b"joined", asyncio.FIRST_COMPLETED)  # wrongly fails once in 2**16 runs
    for taker in joiners:
        taker.task.cancel()
    await served(stayers, b"left", asyncio.ALL_COMPLETED)
    assert all(b"left" in taker.messages for taker in stayers)


@pytest.mark.soak
async def test_a_silent_connection_is_given_up_for_the_next_address(broker_url, connect, consume):
    async with Relay(broker_url) as relay:
        bus = await connect(f"{relay.url},{broker_url}")
        taker, heard = consume(bus), await listener(bus)
        await flows(bus, taker, heard, b"before")
        relay.stall()
        await flows(bus, taker, heard, b"after")


@pytest.mark.timeout(600)
@pytest.mark.soak
@pytest.mark.parametrize("faults", ["wipe", "kill stop kill wipe kill"])
async def test_traffic_resumes_after_each_restart(server_folder, connect, consume, faults):
    """A kill just after the first start, or after a wipe, leaves the new queue wedged."""
    with RabbitMQ(server_folder / "rabbitmq") as broker:
        bus = await connect(broker.url)
        taker, heard = consume(bus), await listener(bus)
        await flows(bus, taker, heard, b"first")
        for number, fault in enumerate(faults.split()):
            await asyncio.to_thread(getattr(broker, fault))
            await asyncio.to_thread(broker.start)
            await flows(bus, taker, heard, b"%d" % number)
        await bus.close()
        broker.kill()


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_a_cluster_loses_no_message_as_each_node_is_killed_in_turn(server_folder, connect, consume):
    """The first node is the first leader of the queue, and the one that both buses connect to."""
    with RabbitMQ(server_folder / "rabbitmq", nodes=3) as cluster:
        sender, worker = await connect(cluster.url), await connect(cluster.url)
        taker, heard = consume(worker), await listener(worker)
        await flows(sender, taker, heard, b"first")
        await asyncio.sleep(3)  # RabbitMQ gives no sign of when a new queue has become safe from a kill
        sent = []
        for node in cluster.nodes:
            for step in range(200):
                sent.append(f"{node.name} {step}".encode())
                assert sender.send("referee.0", sent[-1])
                await asyncio.sleep(0.001)
                if step == 100:
                    node.kill()
            await taker.gets(sent[-1])
            await flows(sender, taker, heard, node.name.encode())
            await asyncio.to_thread(node.start)
        assert set(sent) <= set(taker.messages)
        await asyncio.gather(sender.close(), worker.close())
