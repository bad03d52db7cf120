"""No token is given out twice, whatever a restore has undone."""

import asyncio
from contextlib import ExitStack

import pytest

from meldhall.bots import strategy
from meldhall.client import play
from tests.director.real_cards import RECORD
from tests.gateway.tournaments import Organiser
from tests.hall import as_bearer, eventually
from tests.infra.servers import fresh_database
from tests.safety.server import OPERATOR


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.soak)])
def restore(request, server):
    """Restores `backup` into a new store of that kind."""
    with ExitStack() as databases:

        def into_a_new_store():
            server.home = server.folder / "restored"
            if request.param == "postgres":
                server.database_url = databases.enter_context(
                    fresh_database(request.getfixturevalue("database_server"))
                )
            server.run("restore", server.folder / "backup")

        yield into_a_new_store


async def statuses(cup, *tokens):
    return [(await cup.send("GET", "me", token)).status_code for token in tokens]


async def first_round(cup, token):
    await cup.post("start", {"round": 1})
    await cup.opened()
    return (await cup.get("me", token))["seat"]


async def test_who_joined_after_the_backup_cannot_play_as_whoever_has_their_number_now(server, restore):
    async with server.serving() as visitor:
        cup = await Organiser.create(visitor.http, OPERATOR, ["Ann"], rules="gin", settings={"joining": True})
        ann = await cup.claimed(1)
        server.run("backup", server.folder / "backup")
        eve = await cup.post("join", {"name": "Eve"}, None)
        eves_link, eves_seat = await cup.link_token(2), await first_round(cup, eve["token"])
    restore()
    server.run("annul")
    async with server.serving() as visitor:
        cup.http = visitor.http
        assert await statuses(cup, ann, eve["token"]) == [200, 401]
        zed = await cup.post("join", {"name": "Zed"}, None)
        zeds_seat = await first_round(cup, zed["token"])
        assert (zed["player"], zeds_seat["table"]) == (eve["player"], eves_seat["table"])
        assert await statuses(cup, ann, zed["token"], eve["token"], eves_link) == [200, 200, 401, 401]
        assert (await cup.send("POST", "withdraw", eve["token"], json={"players": [2]})).status_code == 401

        table, stolen = zeds_seat["table"], eves_seat["token"]
        assert (await visitor.post(table, "sit", stolen, {})).status_code == 401
        assert (await visitor.post(table, "sit", zeds_seat["token"], {})).json()["token"] == zeds_seat["token"]
        answers = [
            await visitor.http.get(f"/v1/tables/{table}", headers=as_bearer(stolen)),
            await visitor.http.get(f"/v1/tables/{table}/feed", headers=as_bearer(stolen)),
            await visitor.post(table, "reveal", stolen, {"entropy": "00" * 32}),
            await visitor.move(table, stolen, (await visitor.view(table))["seq"], "resign"),
        ]
        assert [answer.json()["code"] for answer in answers] == ["link_replaced"] * 4


async def test_a_link_claim_or_seat_that_the_restore_undid_stays_dead(server, restore):
    async def give_out(cup, visitor):
        await cup.rule("link_reissued", player=1)
        seat = await visitor.post(table["id"], "sit", table["seats"][0]["invitation"], {})
        return await cup.link_token(1), await cup.claimed(2), seat.json()["token"]

    async with server.serving() as visitor:
        cup, table = await Organiser.create(visitor.http, OPERATOR, ["Ann", "Bo"]), await visitor.create()
        server.run("backup", server.folder / "backup")
        lost = await give_out(cup, visitor)
    restore()
    async with server.serving() as visitor:
        cup.http = visitor.http
        given = await give_out(cup, visitor)
        assert not set(lost) & set(given)
        assert await statuses(cup, *lost[:2], *given[:2]) == [401, 401, 200, 200]
        assert (await cup.send("POST", "claim", lost[0])).status_code == 401
        views = [await visitor.http.get(f"/v1/tables/{table['id']}", headers=as_bearer(t[2])) for t in (lost, given)]
        assert [view.status_code for view in views] == [401, 200]


@pytest.mark.soak
async def test_a_bot_whose_claim_was_undone_claims_its_link_again(server):
    async def claim(visitor):
        link = f"{visitor.http.base_url}/tournaments/{cup.created['id']}/play#{token}"
        return asyncio.create_task(play(link, strategy("greedy"), folder=server.folder / "seats"))

    async def is_claimed():
        return (await cup.get("players"))[0]["claimed"]

    async with server.serving() as visitor:
        cup = await Organiser.create(visitor.http, OPERATOR, ["Ann"], bots=1, rounds=1)
        token, port = await cup.link_token(1), visitor.http.base_url.port
        server.run("backup", server.folder / "backup")
        bot = await claim(visitor)
        await eventually(
            lambda: asyncio.to_thread(lambda: "player." in "".join(map(_text, server.folder.glob("seats/*"))))
        )
        bot.cancel()
    server.home = server.folder / "restored"
    server.run("restore", server.folder / "backup")
    async with server.serving("--port", port) as visitor:
        cup.http = visitor.http
        for receipts in server.folder.glob("seats/*.receipts.jsonl"):
            receipts.unlink()  # or it would rightly stop at the history that was taken back
        bot = await claim(visitor)
        await eventually(is_claimed, 20)
        await cup.post("start", {"round": 1})
        assert len((await bot).tables) == 1


def _text(path):
    return path.read_text() if path.suffix == ".json" else ""


@pytest.mark.soak
async def test_a_dispute_and_its_record_outlast_a_kill_a_restore_and_a_rebuild(server, restore):
    at, record = {"round": 1, "table": 1}, RECORD.replace("player 3", "player 2") + "# Zoë\u2028 \U0001f0a1"
    async with server.serving() as visitor:
        plan = {"rules": "gin", "options": {}, "rounds": 1, "play": "either", "deadline": {"days": 7}}
        cup = await Organiser.create(visitor.http, OPERATOR, ["Player 1", "Player 2"], **plan)
        one, two = await cup.claimed(1), await cup.claimed(2)
        await cup.post("start", {"round": 1})
        await cup.post("arrive", at, one)
        reported = await cup.post("report", at | {"record": record}, one)
        before = await cup.post("report", at | {"totals": [27, 0]}, two)
    server.run("backup", server.folder / "backup")
    restore()
    server.run("annul")
    server.run("rebuild")
    async with server.serving() as visitor:
        cup.http = visitor.http
        assert await cup.get("rounds/1/tables/1") == before["table"]
        assert (await cup.post("confirm", at | {"report": reported["seq"]}, two))["table"]["source"] == "record"
        await cup.post("close")
        (server.folder / "log.jsonl").write_bytes(await cup.log())
    assert "log.jsonl: verified" in server.run("verify", server.folder / "log.jsonl")
