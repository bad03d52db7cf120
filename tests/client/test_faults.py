"""A bot on a bad connection, at a server that restarts, and killed itself."""

import asyncio
import itertools
import re
from random import Random
from urllib.parse import urlsplit

import pytest

from meldhall.client import HouseBot, Refusal, Unreachable, create_table, play, watch
from meldhall.throttle.limits import Limits
from meldhall_services.runtime.keys import temporary_keys
from tests.client.meddling import GREEDY, Meddler, Ponderer, codes, short_table, verdict
from tests.hall import open_hall

pytestmark = pytest.mark.asyncio(loop_scope="module")


def at_random(turn):
    """Asked again, it would choose otherwise, so a restart that forgot its move would not know it."""
    return Random().choice(turn.legal)


@pytest.mark.parametrize("lost", [False, True], ids=["and it arrives", "and it is lost"])
async def test_a_bot_killed_as_any_piece_passes_resumes_its_seat(hall, folder, lost):
    """Each table loses its bot one piece of traffic later than the last, until a bot has outlived the match."""
    bot, left = None, 0

    def kill(data):
        nonlocal left
        if (left := left - 1) == 0 and bot.cancel() and lost:
            raise ConnectionResetError
        return data

    async with Meddler(hall.url, kill) as relay:
        for pieces in itertools.count(1):
            table = await short_table(hall, "vegas")
            link, left = relay.link(table.invitations[0]), pieces
            await asyncio.wait([bot := asyncio.create_task(play(link, at_random, folder=folder))])
            left = 0
            report = await play(link, at_random, folder=folder)
            assert report.notices == ()
            assert await verdict(hall, f"tables/{table.id}", report) == "verified"
            if not bot.cancelled():
                break
    assert bot.result().tables[0].totals == report.tables[0].totals
    assert pieces > 12


async def test_lost_requests_and_answers_repeat_no_table_and_no_move(hall, folder):
    chance, lost, moves = Random(1), [], []

    def lose(data):
        if chance.random() < 0.12 or (data.startswith(b"HTTP/1.1 20") and data[:12] not in lost):
            lost.append(data[:12])
            raise ConnectionResetError
        return data

    def counted(turn):
        moves.append(GREEDY(turn))
        return moves[-1]

    async with Meddler(hall.url, lose) as relay:
        table = await create_table(
            relay.url, "gin", ["Una", HouseBot("greedy")], options={"max_hands": 1, "max_turns": 12}
        )
        report = await play(relay.link(table.invitations[0]), counted, folder=folder)
    assert {b"HTTP/1.1 200", b"HTTP/1.1 201"} < set(lost)
    assert set(codes(report.notices)) <= {"unreachable"}
    assert len((await hall.http.get("/v1/tables?player=Una")).json()["items"]) == 1
    assert len(moves) == sum(e["by"] == "referee" and e["data"]["seat"] == 0 for e in await hall.log(table.id))
    assert await verdict(hall, f"tables/{table.id}", report) == "verified"


async def test_a_bot_and_a_watcher_outlast_a_restart_of_the_server(tmp_path, folder):
    keys, slow = temporary_keys(), Ponderer()

    async def watching():
        return [entry.seq async for frame in watch(table.link) for entry in frame.entries]

    async with open_hall(tmp_path, keys=keys) as hall:
        table = await short_table(hall, seats=["Ann", "Bo"])
        watcher = asyncio.create_task(watching())
        bots = asyncio.gather(*(play(link, slow, folder=folder) for link in table.invitations))
        await slow.thinking()
    slow.go_on.set()
    async with open_hall(tmp_path, keys=keys, port=urlsplit(hall.url).port) as hall:
        assert await verdict(hall, f"tables/{table.id}", *await bots) == "verified"
        assert await watcher == [entry["seq"] for entry in await hall.log(table.id)]


async def test_a_move_past_the_rate_limit_is_sent_again_when_the_server_says(tmp_path, folder):
    async with open_hall(tmp_path, limits=Limits(requests=60)) as hall:
        table, refused = await short_table(hall, "vegas"), []

        def exhausting(turn):
            if not turn.plays or all(play.seat for play in turn.plays):
                hall.context.client_limits.requests.spend("127.0.0.1", 56)
            return GREEDY(turn)

        def note(data):
            refused.extend([data] if b"too_many_requests" in data else [])
            return data

        async with Meddler(hall.url, note) as relay:
            report = await play(relay.link(table.invitations[0]), exhausting, folder=folder)
    assert report.tables[0].status == "ended"
    assert 1 <= len(refused) <= 2


async def test_a_wait_that_would_outlast_its_patience_is_a_refusal(tmp_path):
    async with open_hall(tmp_path, limits=Limits(tables=1)) as hall:
        await short_table(hall)
        with pytest.raises(Refusal, match="new tables an hour"):
            await short_table(hall)


async def test_a_server_that_never_answers_is_given_up(hall, folder):
    def lose(data):
        raise ConnectionResetError

    table = await short_table(hall)
    async with Meddler(hall.url, lose) as relay:
        with pytest.raises(Unreachable, match=f"Gave up on {relay.url}"):
            await play(relay.link(table.invitations[0]), GREEDY, folder=folder, patience=0.2)


@pytest.mark.parametrize("suffix", ["json", "receipts.jsonl"])
async def test_a_damaged_file_is_named_and_left_as_it_is(hall, folder, suffix):
    table = await short_table(hall)
    folder.mkdir()
    (damaged := folder / f"{table.id}.0.{suffix}").write_text('{"url":')
    with pytest.raises(Refusal, match=f"{damaged} cannot be read"):
        await play(table.invitations[0], GREEDY, folder=folder)
    assert damaged.read_text() == '{"url":'


async def test_a_bot_plays_on_though_the_answer_to_its_reveal_never_comes(hall, folder):
    async with Meddler(hall.url, lambda data: b"" if re.search(rb'\{"seq":\d+\}$', data) else data) as relay:
        table = await short_table(hall)
        report = await asyncio.wait_for(play(relay.link(table.invitations[0]), GREEDY, folder=folder), 20)
    assert await verdict(hall, f"tables/{table.id}", report) == "verified"
