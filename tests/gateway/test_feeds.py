import asyncio
import json
import socket
import tracemalloc
import weakref
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import httpx
import pytest
import websockets

from meldhall.bus.memory.bus import MemoryBus
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.feeds.audience import MOST_FRAMES, SLICE, EncodedFrame, Watcher
from meldhall_services.gateway.routes.tables.seats import TableViewer
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.runtime.wiring import Node
from meldhall_services.runtime.workers import ROLES
from tests.hall import eventually, open_hall
from tests.hall_fixtures import fresh_hall
from tests.worker.test_loop import dealt, move

__all__ = ["fresh_hall"]

BOTS = [{"name": "A", "bot": "random"}, {"name": "B", "bot": "random"}]
LONG = {"max_hands": 7, "target": 1_000_000}


@pytest.fixture
async def either_hall(tmp_path, fast_path):
    async with open_hall(tmp_path, fast_path=fast_path, send_buffer=4096) as hall:
        yield hall


async def socket_frames(hall, table, after):
    async with websockets.connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None, max_queue=None) as line:
        await line.send(json.dumps({"after": after}))
        async for message in line:
            yield json.loads(message)


def frames(hall, table, kind, after):
    return (
        socket_frames(hall, table, after) if kind == "socket" else hall.frames(f"/v1/tables/{table}/feed", after=after)
    )


def public(log):
    return [{field: value for field, value in entry.items() if field != "secret"} for entry in log]


async def watch_fitfully(hall, table, kind, random):
    """Every entry that a watcher gets which keeps dropping its connection and resuming."""
    entries = []
    while not entries or entries[-1]["type"] != "match_ended":
        async with aclosing(frames(hall, table, kind, len(entries))) as feed:
            async for frame in feed:
                entries += frame["entries"]
                assert frame["seq"] == len(entries)
                if random.random() < 0.02 or entries[-1]["type"] == "match_ended":
                    break
    return entries


async def test_watchers_that_drop_and_resume_get_every_entry_once_while_one_has_stopped_reading(either_hall):
    hall = either_hall
    created = await hall.create("indian", ["Ann", *BOTS], options={"format": "deals", "max_hands": 12, "max_turns": 15})
    table, cut_off = created["id"], await hall.metric("meldhall_watchers_cut_off_total")
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", int(hall.url.rpartition(":")[2])))
        stalled.sendall(f"GET /v1/tables/{table}/feed HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        watchers = [watch_fitfully(hall, table, kind, Random(n)) for n, kind in enumerate(["socket", "feed"] * 2)]
        watching = asyncio.gather(*watchers)
        token = (await hall.post(table, "sit", created["seats"][0]["invitation"], {})).json()["token"]
        await hall.move(table, token, (await hall.turn(table, [token, None, None]))["seq"], "resign")
        seen = await watching
        assert seen == [public(await hall.log(table))] * 4
        assert await hall.metric("meldhall_watchers_cut_off_total") > cut_off


async def test_a_watcher_lets_go_of_a_frame_once_it_is_sent_and_of_all_once_it_is_cut_off():
    class Traceable(EncodedFrame, weakref=True):
        pass

    async def send(frame):
        pass

    kept, cutoff = weakref.WeakSet(), SimpleNamespace(expired=lambda: True)
    watcher = Watcher(cutoff, None)
    for seq in range(MOST_FRAMES):
        kept.add(frame := Traceable(seq, b"{}"))
        watcher.push(frame)
    del frame
    await watcher.send_next(send)
    assert len(kept) == MOST_FRAMES - 1
    watcher.cut_off()
    assert not kept


async def test_a_watcher_that_takes_nothing_costs_a_bounded_buffer_and_is_cut_off(hall):
    table = (await hall.create(seats=BOTS, options=LONG))["id"]
    backend, taken = hall.node.backend, []

    async def stuck(frame):
        taken.append(frame.seq)
        await asyncio.Future()

    assert await backend.feeds.relay(await backend.histories.current(table), TableViewer(), 0, stuck) is False
    assert len(taken) == 1
    assert (await hall.view(table))["seq"] >= taken[0] + MOST_FRAMES


async def test_a_long_backlog_comes_in_bounded_frames_of_which_the_last_has_the_view(either_hall):
    hall = either_hall
    table = (await hall.create("vegas", BOTS, options={"max_hands": 90, "chips": 100_000}))["id"]
    last = await hall.until(table, lambda view: view["status"] == "ended")
    for kind in ("socket", "feed"):
        backlog = []
        async with aclosing(frames(hall, table, kind, 0)) as feed:
            while not (backlog and backlog[-1]["view"]):
                backlog.append(await anext(feed))
        assert len(backlog) > 1
        assert max(len(frame["entries"]) for frame in backlog) <= 500
        assert [entry["seq"] for frame in backlog for entry in frame["entries"]] == list(range(1, last["seq"] + 1))


async def test_a_crowd_that_takes_frames_at_once_is_sent_every_entry_and_let_go_after_the_last(hall):
    table, tokens = await hall.seated()
    backend, crowd = hall.node.backend, [[] for _ in range(10 * SLICE)]
    history = await backend.histories.current(table)

    def watch(seen):
        def offer(frame):
            seen.extend(entry["type"] for entry in json.loads(frame.json)["entries"])
            return True

        async def send(frame):
            offer(frame)

        return backend.feeds.relay(history, TableViewer(), history.seq, send, offer)

    async with asyncio.timeout(10):
        resigning = hall.move(table, tokens[0], history.seq, "resign")
        *ended, _ = await asyncio.gather(*map(watch, crowd), resigning)
    assert all(ended)
    assert crowd == [["resigned", "hand_scored", "match_ended"]] * len(crowd)


@pytest.mark.parametrize("kind", ["socket", "feed"])
async def test_a_frame_is_not_kept_once_it_has_been_sent(either_hall, kind):
    hall = either_hall
    table, tokens = await hall.seated(options=LONG)
    await hall.play(table, tokens, lambda view: view["seq"] > 100)
    async with AsyncExitStack() as stack:
        feeds = [await stack.enter_async_context(aclosing(frames(hall, table, kind, 0))) for _ in range(6)]
        backlog = len(json.dumps(await anext(feeds.pop())))
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        for feed in feeds:
            await anext(feed)
        ours = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/meldhall_services/*")])
        assert sum(trace.size for trace in ours.traces) < len(feeds) * backlog / 2


@pytest.mark.parametrize("kind", ["socket", "feed"])
async def test_a_feed_ends_with_its_gateway_and_resumes_at_the_next(tmp_path, fast_path, kind):
    keys, entries = temporary_keys(), []

    async def follow(hall):
        try:
            async for frame in frames(hall, table, kind, len(entries)):
                entries.extend(frame["entries"])
                if frame["view"]["status"] == "ended":
                    break
        except websockets.ConnectionClosedError as closed:
            assert closed.rcvd.code in (1012, 1013)  # noqa: PT017

    async with (
        httpx.AsyncClient(trust_env=False, verify=False) as http,
        open_hall(tmp_path, keys=keys, fast_path=fast_path) as staying,
    ):
        table, tokens = await staying.seated(options={"max_hands": 1, "max_turns": 20})
        async with open_hall(tmp_path, keys=keys, fast_path=fast_path) as leaving:
            http.base_url = leaving.url
            following = asyncio.create_task(follow(replace(leaving, http=http)))
            await leaving.play(table, tokens, until=lambda view: len(entries) > 10)
        await following
        await staying.play(table, tokens)
        await follow(staying)
        assert entries == public(await staying.log(table))


async def test_an_entry_whose_announcement_is_lost_still_reaches_the_feed(hall):
    async with Node(hall.node.store, MemoryBus(), hall.node.keys, ROLES) as unheard:
        seat, after = await dealt(unheard)
        async with aclosing(hall.frames("/v1/tables/t-one/feed", after=after)) as feed:
            assert (await anext(feed))["entries"] == []
            await move(unheard, seat, after, "draw")
            assert [entry["type"] for entry in (await anext(feed))["entries"]] == ["drew"]


async def test_a_watcher_that_leaves_is_forgotten(either_hall):
    hall = either_hall
    table, _ = await hall.seated()
    for kind in ("socket", "feed"):
        async with aclosing(frames(hall, table, kind, 0)) as feed:
            await anext(feed)
            assert hall.node.backend.feeds.position(table)

        async def forgotten():
            return hall.node.backend.feeds.position(table) is None

        await eventually(forgotten)


async def test_a_backlog_counts_against_the_limit_on_requests_by_its_length(tmp_path):
    async with open_hall(tmp_path, limits=Limits(requests=10)) as hall:
        hall.context.rate_limits = False
        table = (await hall.create("vegas", BOTS, options={"max_hands": 40, "chips": 100_000}))["id"]
        last = await hall.until(table, lambda view: view["status"] == "ended")
        hall.context.rate_limits = True
        asked = [f"/v1/tables/{table}/feed?after={after}" for after in (0, 0, last["seq"])]
        assert [(await hall.http.get(path)).status_code for path in asked] == [200, 200, 429]
