"""Accounts at tables and in tournaments: their seats, what is rated, and what is unlisted."""

import secrets

import pytest

from meldhall.ledger.leaves import tag_of
from meldhall.log.signatures import SigningKey
from meldhall.reading.ratings import ratings_of
from tests.gateway.tournaments import Organiser
from tests.hall import eventually
from tests.players.people import CLOCK, Person, leaf_of, refusal, resign, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

RATED = {"rated": True, "clock": CLOCK}
PASSED = ("verified", "flagged")


async def games_of(person):
    return [each["id"] for each in (await person.get(f"/v1/players/{person.id}/games"))["items"]]


async def verdict(hall, path):
    """The seats here bring no randomness, which is flagged."""
    report = (await hall.http.get(f"{path}/audit")).json()
    return (
        "verified"
        if {flag["code"] for flag in report["flags"]} <= {"no_entropy"} and report["verdict"] in PASSED
        else report
    )


async def test_a_seat_taken_while_signed_in_is_the_accounts_on_any_device(hall, sign_up):
    ann, impostor = await sign_up(), Person(hall.http, "Guest")
    created = await hall.create("gin", ["Seat", "Seat"])
    table, invitations = created["id"], [seat["invitation"] for seat in created["seats"]]
    token = await ann.sit(table, invitations[0])
    await impostor.sit(table, invitations[1], name=ann.handle)
    view = await hall.until(table, lambda view: view["hand"], token)
    assert [(seat["name"], seat["account"]) for seat in view["seats"]] == [(ann.handle, ann.id), (ann.handle, None)]
    assert [each["data"].get("account") for each in await hall.log(table) if each["type"] == "sat"] == [ann.id, None]

    laptop = await ann.other_device()
    [held] = (await laptop.get("/v1/account/holdings"))["items"]
    assert (await hall.view(table, held["place"]["token"]))["hand"] == view["hand"]
    assert await (await sign_up("Bo")).get(f"/v1/tables/{table}/seat") is None
    await resign(hall, table, held["token"])
    assert (await laptop.get("/v1/account/holdings"))["items"] == []
    assert await games_of(ann) == [table]
    assert await verdict(hall, f"/v1/tables/{table}") == "verified"


async def test_an_accounts_seat_takes_no_key_but_its_own(hall, sign_up):
    ann, created = await sign_up(signs=True), await hall.create("gin")
    body = {"account": ann.token, "key": SigningKey(secrets.token_bytes(32)).key}
    answer = await ann.send(f"/v1/tables/{created['id']}/sit", body, created["seats"][0]["invitation"])
    assert refusal(answer) == (409, "wrong_key")


async def test_a_seat_that_the_host_gives_to_another_is_the_accounts_no_more(hall, sign_up):
    ann, created = await sign_up(), await hall.create("gin", ["Cy", "Bo"])
    table = created["id"]
    await ann.sit(table, created["seats"][0]["invitation"])
    await ann.post(f"/v1/tables/{table}/invitations", {"seat": 0}, created["host"])
    assert await ann.get(f"/v1/tables/{table}/seat") is None
    seat = (await hall.view(table))["seats"][0]
    assert (seat["name"], seat["account"]) == ("Cy", None)


async def test_a_rated_match_has_its_players_and_the_verdict_in_its_leaf(hall, sign_up):
    ann, bot = await sign_up(), await sign_up("Bot", bot=True)
    table, tokens = await seated(hall, [ann, bot, "greedy"], "basic", **RATED)
    assert (await hall.view(table))["rated"]
    (await hall.move(table, tokens[1], 0, "resign")).raise_for_status()
    await resign(hall, table, tokens[0])
    leaf = await leaf_of(hall, table)
    assert (leaf["players"], leaf["bots"]) == ([ann.id, bot.id, None], [None, "account", "greedy"])
    assert (leaf["rated"], leaf["places"]) == (True, [2, 3, 1])


@pytest.mark.parametrize("other", ["guest", "same account"])
async def test_a_match_counts_only_between_different_accounts(hall, sign_up, other):
    ann = await sign_up()
    table, tokens = await seated(hall, [ann, Person(hall.http, "Bo") if other == "guest" else ann], **RATED)
    assert not (await resign(hall, table, tokens[1]))["rated"]
    leaf = await leaf_of(hall, table)
    assert (leaf["rated"], leaf["players"]) == (False, [ann.id, None])


async def test_a_host_can_cancel_a_rated_table_only_before_the_deal_and_it_does_not_count(hall, sign_up):
    people = await sign_up(), await sign_up("Bo")
    early, late = [await hall.create("gin", **RATED) for _ in range(2)]
    for person, seat in zip(people, late["seats"], strict=True):
        await person.sit(late["id"], seat["invitation"])
    await hall.until(late["id"], lambda view: view["hand_number"])
    assert refusal(await hall.post(late["id"], "cancel", late["host"], None)) == (409, "too_late")
    await people[0].sit(early["id"], early["seats"][0]["invitation"])
    (await hall.post(early["id"], "cancel", early["host"], None)).raise_for_status()
    assert not (await leaf_of(hall, early["id"]))["rated"]
    assert await games_of(people[0]) == [late["id"]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"clock": None}, "needs a clock"),
        ({"unlisted": True}, "cannot be unlisted"),
        ({"options": {"max_hands": 1}}, "standard options"),
        ({"rules": "vegas"}, "has no ratings"),
    ],
)
async def test_what_cannot_be_rated_is_told_why(hall, change, said):
    answer = await hall.http.post("/v1/tables", json={"rules": "gin", "seats": [{"name": "A"}] * 2, **RATED, **change})
    assert refusal(answer) == (400, "not_ratable")
    assert said in answer.json()["detail"]


async def test_an_unlisted_table_is_found_only_by_its_link_and_its_players(hall, sign_up):
    ann = await sign_up()
    table, (token, _) = await seated(hall, [ann, "greedy"], unlisted=True)
    assert (await ann.get("/v1/account/holdings"))["items"][0]["place"]["table"]["id"] == table
    await resign(hall, table, token)
    leaf = await leaf_of(hall, table)
    assert leaf == {
        "type": "unlisted",
        "tag": tag_of(table),
        "hash": (await hall.view(table))["hash"],
        "at": leaf["at"],
    }
    for path in "/v1/tables", f"/v1/tables?player={ann.handle}", f"/v1/players/{ann.id}/games", "/v1/ledger/leaves":
        assert table not in (await hall.http.get(path)).raise_for_status().text
    assert (await hall.http.get(f"/v1/tables/{table}/proof")).is_success


async def test_a_rated_tournament_belongs_to_accounts_and_is_seeded_by_their_ratings(hall, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    table, tokens = await seated(hall, [ann, bo], **RATED)
    await resign(hall, table, tokens[0])

    async def ratings():
        found = await ratings_of(hall.node.store, "gin", [ann.id, bo.id])
        return found and [found[ann.id], found[bo.id]]

    earned = await eventually(ratings)
    plan = {"rules": "gin", "options": None, "rounds": 1, "rated": True, "server_ratings": True}
    director = await Organiser.create(hall.http, hall.operator, ["Mrs Ann", "Cy"], settings={"joining": True}, **plan)
    await director.post("claim", {"account": ann.token}, await director.link_token(1))
    twice = await director.send("POST", "claim", await director.link_token(2), json={"account": ann.token})
    assert refusal(twice) == (409, "account_entered")
    await director.post("withdraw", {"players": [2]})
    await director.post("join", {"name": "Mr Bo", "account": bo.token}, None)
    players = await director.get("players")
    assert [(each["account"], each["rating"]) for each in players] == [
        (ann.id, earned[0]),
        (None, None),
        (bo.id, earned[1]),
    ]

    await director.post("start", {"round": 1})
    await director.opened()
    places = [
        (await (await each.other_device()).get("/v1/account/holdings"))["items"][0]["place"] for each in (ann, bo)
    ]
    table = places[0]["table"]["id"]
    for place in places:
        (await hall.post(table, "sit", place["token"], None)).raise_for_status()
    await hall.until(table, lambda view: view["hand_number"])
    view = await resign(hall, table, (await bo.get(f"/v1/tables/{table}/seat"))["token"])
    assert {(seat["name"], seat["account"]) for seat in view["seats"]} == {("Mrs Ann", ann.id), ("Mr Bo", bo.id)}
    assert (await leaf_of(hall, table))["rated"]
    await director.until(lambda view: view["status"] == "finished")
    await director.post("close")
    assert await verdict(hall, director.path) == "verified"


async def test_an_unlisted_tournament_and_its_tables_are_in_no_list(hall):
    director = await Organiser.create(hall.http, hall.operator, bots=2, rounds=1, unlisted=True)
    await director.post("start", {"round": 1})
    await director.until(lambda view: view["status"] == "finished")
    await director.post("close")
    assert (await leaf_of(hall, director.created["id"]))["type"] == "unlisted"
    for path in "/v1/tables", "/v1/tournaments", "/v1/ledger/leaves":
        assert director.created["id"] not in (await hall.http.get(path)).text
    assert await verdict(hall, director.path) == "verified"
