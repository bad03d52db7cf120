"""Signing up, in and out, replacing a secret, closing, and blocking."""

import asyncio
import json
import secrets
from uuid import uuid4

import pytest
from websockets.asyncio.client import connect

from meldhall.log.seat_keys import hand_over_message, move_message
from meldhall.log.signatures import SigningKey
from tests.hall import as_bearer
from tests.players.people import Person, refusal, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOGIN = "ab" * 32


async def test_an_account_opens_with_its_login_alone(hall, sign_up):
    ann = await sign_up(signs=True)
    laptop = await ann.other_device()
    assert await laptop.get("/v1/account") == {
        "id": ann.id,
        "handle": ann.handle,
        "bot": False,
        "key": ann.key.key,
        "blocked": [],
    }
    profile = await laptop.get(f"/v1/players/{ann.handle.upper()}")
    assert (profile["id"], profile["handle"], profile["keys"][0]["key"]) == (ann.id, ann.handle, ann.key.key)
    assert await laptop.get(f"/v1/players/{ann.id}") == profile
    for handle in ann.handle, "Nobody":
        assert refusal(await ann.send("/v1/sessions", {"handle": handle, "login": LOGIN})) == (401, "wrong_login")
    assert refusal(await ann.ask("/v1/players/Nobody")) == (404, "unknown_player")


async def test_of_rivals_for_handles_that_look_alike_one_wins(hall):
    rivals = [{"handle": each, "login": secrets.token_hex(32)} for each in ("Paola", "PAOLA", "Раola", "Pa0Ia") * 3]
    answers = await asyncio.gather(*(hall.http.post("/v1/players", json=each) for each in rivals))
    assert sorted(map(refusal, answers)) == [(201, None), *[(409, "handle_taken")] * 11]


async def test_a_sign_up_that_is_sent_again_gets_the_same_account(hall):
    body, key = {"handle": "Twice", "login": LOGIN}, {"Idempotency-Key": str(uuid4())}
    first, again = [(await hall.http.post("/v1/players", json=body, headers=key)).json() for _ in range(2)]
    assert first["id"] == again["id"]
    assert (await hall.http.get("/v1/account", headers=as_bearer(again["token"]))).is_success
    other = await hall.http.post("/v1/players", json=body | {"login": "cd" * 32}, headers=key)
    assert refusal(other) == (409, "handle_taken")


async def test_signing_out_ends_one_device_and_its_seat_tokens_or_all(hall, sign_up):
    phone = await sign_up()
    laptop, tablet = await phone.other_device(), await phone.other_device()
    table, (seat, _) = await seated(hall, [phone, "greedy"])
    await phone.post("/v1/account/sign-out")
    assert refusal(await phone.ask("/v1/account")) == (401, "signed_out")
    assert refusal(await phone.ask(f"/v1/tables/{table}", seat)) == (401, "signed_out")
    assert (await laptop.post("/v1/holdings", {"tokens": [seat]}))["items"][0]["code"] == "signed_out"
    assert (await hall.view(table, (await laptop.get(f"/v1/tables/{table}/seat"))["token"]))["hand"]
    await laptop.post("/v1/account/sign-out", {"everywhere": True})
    assert refusal(await tablet.ask("/v1/account")) == (401, "signed_out")
    await (await phone.other_device()).get("/v1/account")


async def test_a_device_that_is_signed_out_loses_its_open_socket_and_feed(hall, sign_up):
    stolen = await sign_up()
    table, (seat, _) = await seated(hall, [stolen, await sign_up("Bo")])
    feed = hall.frames(f"/v1/tables/{table}/feed", seat)
    async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket") as socket:
        await socket.send(json.dumps({"token": seat}))
        assert json.loads(await socket.recv())["view"]["hand"] == (await anext(feed))["view"]["hand"]
        await (await stolen.other_device()).post("/v1/account/sign-out", {"everywhere": True})
        assert json.loads(await socket.recv())["code"] == "signed_out"
    assert [frame["code"] async for frame in feed] == ["signed_out"]


async def test_a_new_secret_signs_out_the_others_and_hands_the_seats_on(hall, sign_up):
    ann, new_key = await sign_up(signs=True), SigningKey(secrets.token_bytes(32))
    laptop, created = await ann.other_device(), await hall.create("vegas", ["Seat"])
    table = created["id"]
    await ann.sit(table, created["seats"][0]["invitation"], key=ann.key.key)
    hand_over = {"table": table, "sig": ann.key.sign_bytes(hand_over_message(table, 0, 0, new_key.key))}
    body = {"login": ann.login, "new_login": LOGIN, "key": new_key.key, "hand_overs": [hand_over]}
    assert refusal(await ann.send("/v1/account/secret", body | {"login": "cd" * 32})) == (401, "wrong_login")

    token = (await ann.post("/v1/account/secret", body))["token"]
    assert refusal(await laptop.ask("/v1/account")) == (401, "signed_out")
    assert refusal(await hall.http.post("/v1/sessions", json={"handle": ann.handle, "login": ann.login}))[0] == 401
    keys = (await ann.get(f"/v1/players/{ann.id}", token))["keys"]
    assert [each["key"] for each in keys] == [ann.key.key, new_key.key]

    laptop = await Person(hall.http, ann.handle, login=LOGIN).other_device()
    own = await laptop.get(f"/v1/tables/{table}/seat")
    view = await hall.until(table, lambda view: view["legal"], own["token"])
    move = {"after": view["seq"], "move": view["legal"][0], "rekey": own["rekey"]}
    sig = new_key.sign_bytes(move_message(table, 0, view["seq"], view["hash"], move["move"]))
    await laptop.post(f"/v1/tables/{table}/moves", move | {"sig": sig}, own["token"])
    assert (await laptop.get(f"/v1/tables/{table}/seat"))["rekey"] is None


async def test_an_account_without_a_key_is_given_one_once(hall, sign_up):
    ann, keys = await sign_up(), [SigningKey(secrets.token_bytes(32)).key for _ in range(2)]
    assert refusal(await ann.send("/v1/account/key", {"login": LOGIN, "key": keys[0]})) == (401, "wrong_login")
    assert refusal(await ann.send("/v1/account/key", {"login": ann.login, "key": "00" * 32})) == (400, "bad_key")
    await ann.post("/v1/account/key", {"login": ann.login, "key": keys[0]})
    assert refusal(await ann.send("/v1/account/key", {"login": ann.login, "key": keys[1]})) == (409, "has_key")


async def test_a_closed_account_keeps_its_handle_and_opens_no_more(hall, sign_up):
    ann = await sign_up()
    assert refusal(await ann.send("/v1/account/close", {"login": LOGIN})) == (401, "wrong_login")
    await ann.post("/v1/account/close", {"login": ann.login})
    assert refusal(await ann.ask("/v1/account")) == (401, "signed_out")
    again = {"handle": ann.handle, "login": ann.login}
    assert refusal(await hall.http.post("/v1/sessions", json=again)) == (401, "wrong_login")
    assert refusal(await hall.http.post("/v1/players", json=again)) == (409, "handle_taken")
    assert (await hall.http.get(f"/v1/players/{ann.id}")).json()["closed"]


async def test_blocks_are_listed_for_their_owner_alone(hall, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    assert refusal(await ann.send("/v1/account/blocks", {"player": ann.id})) == (409, "own_account")
    await ann.post("/v1/account/blocks", {"player": bo.handle})
    assert (await ann.get("/v1/account"))["blocked"] == [{"id": bo.id, "handle": bo.handle}]
    assert bo.id not in (await bo.ask(f"/v1/players/{ann.id}")).text
    await ann.post("/v1/account/blocks", {"player": bo.id, "blocked": False})
    assert (await ann.get("/v1/account"))["blocked"] == []


async def test_an_accounts_log_is_behind_no_route(hall, sign_up):
    ann = await sign_up()
    for kind in "tables", "tournaments":
        for route in "", "/log", "/feed", "/audit", "/proof":
            assert (await hall.http.get(f"/v1/{kind}/{ann.id}{route}")).status_code == 404


async def test_wrong_sign_ins_are_limited_but_never_shut_out_the_owner(hall, sign_up):
    ann = await sign_up()
    wrong = [await hall.http.post("/v1/sessions", json={"handle": ann.handle, "login": LOGIN}) for _ in range(21)]
    assert list(map(refusal, wrong)) == [*[(401, "wrong_login")] * 20, (429, "too_many_sign_ins")]
    await ann.other_device()
