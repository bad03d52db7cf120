"""What one visitor's bots and replays can take, and ending a table."""

import asyncio

import pytest

from meldhall.audit import verify
from tests.hall import as_bearer, eventually
from tests.safety.server import OPERATOR

BOTS = [{"name": name, "bot": "random"} for name in ("One", "Two")]
ENDLESS = {"format": "deals", "max_hands": 1_000, "max_turns": 1_000_000}


async def operators_table(visitor, options=ENDLESS):
    body = {"rules": "indian", "seats": BOTS, "options": options}
    return (await visitor.http.post("/v1/tables", json=body, headers=as_bearer(OPERATOR))).json()["id"]


async def moves_at(visitor, tables):
    return sum([entry["by"] == "referee" for table in tables for entry in await visitor.log(table)])


async def test_a_clients_bots_stop_at_its_allowance_while_its_own_game_and_the_operators_go_on(server):
    async with server.serving("--limits", "bot_moves=40") as visitor:
        tables = [(await visitor.create("indian", BOTS, options=ENDLESS))["id"] for _ in range(4)]
        await visitor.until(await operators_table(visitor), lambda view: view["seq"] > 200)
        own = await visitor.seated("gin", ["Ann", BOTS[0]], options={"max_hands": 1, "max_turns": 6})
        await visitor.play(*own)
        assert 30 <= await moves_at(visitor, tables) <= 41


async def test_the_operator_can_lift_the_limits(server):
    async with server.serving("--limits", "bot_moves=1", "--rate-limits", "off") as visitor:
        await visitor.until(
            (await visitor.create("indian", BOTS, options=ENDLESS))["id"], lambda view: view["seq"] > 50
        )


@pytest.mark.soak
async def test_a_short_request_is_answered_many_times_while_long_replays_are_made(server):
    async with server.serving() as visitor:
        entries = 0
        while entries < 600:  # now and then a random bot ends the hand early
            table = await operators_table(visitor, {"max_hands": 1, "max_turns": 300})
            entries = (await visitor.until(table, lambda view: view["status"] == "ended"))["seq"]
        replays = [asyncio.create_task(visitor.http.get(f"/v1/tables/{table}/replay")) for _ in range(20)]
        answered = 0
        while not any(replay.done() for replay in replays):
            answered += (await visitor.http.get("/healthz")).is_success
        [whole] = {answer.content for answer in await asyncio.gather(*replays)}
        assert whole.count(b'"view":') == len(await visitor.log(table))
        assert answered > 10


@pytest.mark.soak
async def test_the_operator_ends_one_table_of_a_running_server(server):
    async def listed():
        return [each["id"] for each in (await visitor.http.get("/v1/tables?played_by=bots")).json()["items"]]

    async with server.serving() as visitor:
        ending, other = [(await visitor.create("indian", BOTS, options=ENDLESS))["id"] for _ in range(2)]
        await eventually(listed)
        assert (
            server.run("end", f"{visitor.http.base_url}/tables/{ending}/watch", "--reason", "Spam") == f"Ended {ending}"
        )
        frames = [frame async for frame in visitor.frames(f"/v1/tables/{ending}/feed")]
        assert frames[-1]["view"]["ruling"]["reason"] == "Spam"
        assert verify((await visitor.http.get(f"/v1/tables/{ending}/log")).content).verdict == "flagged"
        assert await listed() == [other]
        assert "had ended already" in server.run("end", ending)
        assert "no table with that id" in server.run("end", "t-none", status=1)
