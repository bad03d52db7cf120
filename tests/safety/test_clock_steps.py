"""A step of the wall clock refuses no request, costs no player time, stops no table, and is logged."""

import asyncio

import pytest

from tests.hall import eventually

BOTS = [{"name": name, "bot": "random"} for name in ("One", "Two")]
HOUR = 3_600


async def logged(server, times):
    await eventually(
        lambda: asyncio.to_thread(lambda: server.log().count("store's wall clock has stepped") >= times), 15
    )


async def plays_on(visitor, table):
    seq = (await visitor.view(table))["seq"]
    async with asyncio.timeout(15):
        await visitor.until(table, lambda view: view["seq"] > seq + 3)


@pytest.mark.soak
async def test_a_step_back_refuses_nothing_and_a_turn_still_runs_out(server):
    async with server.serving() as visitor:
        table, _ = await visitor.seated(clock={"turn": 2})
        server.set_clock(-300)
        assert (await visitor.http.get("/v1/rules")).status_code == 200
        await plays_on(visitor, table)
        assert "timed_out" in [entry["type"] for entry in await visitor.log(table)]
        await logged(server, 1)


async def test_an_hour_forward_and_back_leaves_a_turn_its_time_and_bots_playing(server):
    async with server.serving() as visitor:
        bots = (await visitor.create("gin", BOTS, pace={"bot": 0.1}))["id"]
        table, _ = await visitor.seated(clock={"turn": 600})
        before = await visitor.until(table, lambda view: view["stage"] == "move")
        for steps, seconds in enumerate((HOUR, 0), 1):
            server.set_clock(seconds)
            await plays_on(visitor, bots)
            view = await visitor.view(table)
            assert (view["seq"], view["deadline"]) == (before["seq"], before["deadline"])
            assert before["now"] < view["now"] < before["now"] + 120_000
            await logged(server, steps)
    async with server.serving() as visitor:
        await plays_on(visitor, bots)


@pytest.mark.soak
async def test_tables_play_on_when_the_server_starts_on_an_earlier_clock(server):
    server.set_clock(HOUR)
    async with server.serving() as visitor:
        bots = (await visitor.create("gin", BOTS, pace={"bot": 0.1}))["id"]
        table, _ = await visitor.seated(clock={"turn": 600})
    server.set_clock(0)
    async with server.serving() as visitor:
        await plays_on(visitor, bots)
        view = await visitor.view(table)
        assert 0 < view["deadline"] - view["now"] <= 600_000
    assert "The wall clock is behind a game in play" in server.log()
