"""Signed moves through the routes and the socket."""

import asyncio
import json

import msgspec
import pytest
from websockets.asyncio.client import connect

from tests.hall_fixtures import shared_hall
from tests.table.signed_felt import Device

__all__ = ["shared_hall"]

pytestmark = pytest.mark.asyncio(loop_scope="module")

ANN, PHONE = Device("Ann"), Device("phone")
SEATS = ["Ann", {"name": "Bot", "bot": "greedy"}]


async def anns_turn(hall):
    created = await hall.create("basic", SEATS)
    table = created["id"]
    token = (await hall.post(table, "sit", created["seats"][0]["invitation"], {"key": ANN.key})).json()["token"]
    return table, token, await hall.turn(table, [token, None])


def request(view, move, by=ANN, **more):
    digest = view["signing"]["sat_hash"] if move == "resign" else view["hash"]
    return {"after": view["seq"], "move": move, "sig": by.sign_move(view["id"], 0, view["seq"], digest, move), **more}


def outcome(answer):
    return answer.status_code, answer.json().get("code") or answer.json()["seq"]


async def test_a_false_or_absent_signature_neither_blocks_a_true_move_nor_gets_its_answer(hall):
    table, token, view = await anns_turn(hall)
    true = request(view, "draw")
    bodies = [{"after": view["seq"], "move": "draw"}, request(view, "draw", by=PHONE), true]

    async def send(body):
        return outcome(await hall.post(table, "moves", token, body))

    assert [await send(body) for body in bodies[:2]] == [(409, "unsigned_move"), (409, "bad_signature")]
    at_once = await asyncio.gather(*map(send, bodies * 2))
    assert [status for status, _ in at_once] == [409, 409, 200] * 2
    assert [await send(body) for body in bodies] == [(409, "unsigned_move"), (409, "stale"), (200, view["seq"] + 1)]
    assert (await hall.view(table))["seq"] == view["seq"] + 1


async def test_a_socket_takes_signed_moves_and_hand_overs(hall):
    table, token, view = await anns_turn(hall)
    rekey = msgspec.to_builtins(ANN.hand_over(table, 0, 0, PHONE))
    async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as socket:

        async def ask(body):
            await socket.send(json.dumps(body))
            return json.loads(await socket.recv())

        await ask({"token": token, "after": view["seq"]})
        refused = await ask(request(view, "DRAW"))
        frame = await ask(move := request(view, "draw", by=PHONE, rekey=rekey))
        again = await ask(move)
    assert (refused["code"], refused["detail"]) == (
        "bad_spelling",
        "A signed move has one spelling, and this one's is “draw”",
    )
    assert (frame["entries"][0]["data"]["rekey"], again["entries"]) == (rekey, [])
    assert frame["view"]["hash"] == frame["entries"][0]["hash"]
    assert frame["view"]["signing"] == view["signing"] | {"key": PHONE.key, "hand_overs": 1}


async def test_every_view_has_the_hash_of_its_entry_and_only_the_seats_tells_of_its_key(hall):
    table, token, view = await anns_turn(hall)
    (await hall.post(table, "moves", token, request(view, "resign"))).raise_for_status()
    await hall.until(table, lambda view: view["status"] == "ended")
    log, replay = await hall.log(table), (await hall.http.get(f"/v1/tables/{table}/replay")).json()
    hashes = [entry["hash"] for entry in log]
    assert [(await hall.view(table, at=entry["seq"]))["hash"] for entry in log] == hashes
    assert [(step["view"]["hash"], step["view"]["signing"]) for step in replay["steps"]] == [(h, None) for h in hashes]
    assert view["signing"] == {"key": ANN.key, "hand_overs": 0, "sat_hash": hashes[2], "may_give_key": False}
    report = (await hall.http.get(f"/v1/tables/{table}/audit")).json()
    assert report["streams"][0]["seat_keys"] == [
        {"seat": 0, "key": ANN.key, "origin": "sat", "entries": [view["seq"] + 1]}
    ]


@pytest.mark.parametrize(
    ("key", "code"), [("00" * 32, "bad_key"), ("00", "bad_request"), (ANN.key.upper(), "bad_request")]
)
async def test_a_bad_key_is_refused_and_leaves_the_invitation_good(hall, key, code):
    created = await hall.create("basic", SEATS)
    sit = created["id"], "sit", created["seats"][0]["invitation"]
    assert outcome(await hall.post(*sit, {"key": key})) == (400, code)
    assert (await hall.post(*sit, {"key": ANN.key})).status_code == 200
