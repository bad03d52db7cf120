"""Seeks, challenges, rematches and phrases, through their routes."""

import asyncio
from uuid import uuid4

import pytest

from meldhall.seeks import seating
from meldhall.seeks.seek import LIFETIME_MS
from meldhall_services.runtime.keys import temporary_keys
from tests.hall import open_hall
from tests.players.people import CLOCK, Person, Seek, leaf_of, refusal, resign, seated, waiting

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def both_sit(hall, *seeks):
    """The table, once it is dealt, and the tokens in the order of the seeks."""
    tables, tokens = zip(*[await seek.sit() for seek in seeks], strict=True)
    [table] = set(tables)
    await hall.until(table, lambda view: view["hand_number"])
    return table, tokens


async def test_two_accounts_who_seek_a_rated_game_play_one(hall, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    first = await ann.seek(rated=True)
    assert await first.look() == {"status": "waiting"}
    assert await waiting(hall) == [ann.handle]
    table, tokens = await both_sit(hall, first, await bo.seek(rated=True))
    assert await waiting(hall) == []
    view = await resign(hall, table, tokens[0])
    leaf = await leaf_of(hall, table)
    assert leaf["rated"]
    assert leaf["players"] == [seat["account"] for seat in view["seats"]]
    assert dict(zip(leaf["players"], leaf["places"], strict=True)) == {ann.id: 2, bo.id: 1}


async def test_a_guest_seeks_under_a_name_that_is_no_accounts(hall, sign_up):
    ann, cy = await sign_up(), Person(hall.http, "Cy")
    for body, refused in [
        ({"name": ann.handle.upper()}, (409, "name_taken")),
        ({}, (401, "no_token")),
        ({"name": "Cy", "rated": True}, (401, "no_token")),
        ({"name": "\u200b"}, (400, "bad_name")),
        ({"name": "Cy", "seats": 3}, (400, "bad_players")),
        ({"name": "Cy", "rules": "vegas", "rated": True}, (400, "not_ratable")),
    ]:
        assert refusal(await cy.send("/v1/seeks", {"rules": "gin"} | body)) == refused
    table, _ = await both_sit(hall, await cy.seek(), await ann.seek())
    assert {(seat["name"], seat["account"]) for seat in (await hall.view(table))["seats"]} == {
        ("Cy", None),
        (ann.handle, ann.id),
    }


async def test_a_seek_that_is_sent_again_is_one_seek_and_can_be_cancelled(hall):
    body, key = {"rules": "gin", "name": "Di"}, {"Idempotency-Key": str(uuid4())}
    first, again = [(await hall.http.post("/v1/seeks", json=body, headers=key)).json() for _ in range(2)]
    assert (first, await waiting(hall)) == (again, ["Di"])
    assert await Seek(Person(hall.http, "Di"), **first).cancel() == {"status": "ended", "why": "cancelled"}
    assert await waiting(hall) == []


async def test_an_account_has_a_limit_on_seeks_at_once(hall, sign_up):
    ann = await sign_up()
    answers = await asyncio.gather(*(ann.send("/v1/seeks", {"rules": "500"}) for _ in range(22)))
    assert sorted(map(refusal, answers)) == [*[(201, None)] * 20, *[(409, "too_many_waiting")] * 2]
    await hall.node.store.seeks.end([each.json()["id"] for each in answers if each.is_success], "cancelled")


async def test_a_block_or_a_sign_out_counts_for_a_seek_that_is_waiting(hall, sign_up):
    ann, bo, cy, di = [await sign_up(name) for name in ("Ann", "Bo", "Cy", "Di")]
    await cy.seek()
    await cy.post("/v1/account/sign-out")
    anns = await ann.seek()
    await ann.post("/v1/account/blocks", {"player": bo.id})
    bos = await bo.seek()
    dis = await di.seek()
    table = (await dis.until("matched"))["table"]
    assert {seat["account"] for seat in (await hall.view(table))["seats"]} in ({ann.id, di.id}, {bo.id, di.id})
    assert sorted([(await each.cancel())["status"] for each in (anns, bos)]) == ["ended", "matched"]


@pytest.mark.parametrize("hall", ["postgres"], indirect=True)  # the simulation has the other
async def test_if_the_other_does_not_come_the_table_is_called_off_and_the_seek_goes_on(hall, sign_up, monkeypatch):
    monkeypatch.setattr(seating, "TIME_TO_SIT", 2)
    ann, bo, cy = [await sign_up(name) for name in ("Ann", "Bo", "Cy")]
    anns, bos = await ann.seek(rated=True), await bo.seek(rated=True)
    table, _ = await anns.sit()
    monkeypatch.undo()
    assert (await hall.until(table, lambda view: view["ending"]))["ending"]["how"] == "called_off"
    leaf = await leaf_of(hall, table)
    assert (leaf["rated"], set(leaf["players"])) == (False, {ann.id, None})
    assert await bos.look() == {"status": "ended", "why": "did_not_come"}
    assert await anns.look() == {"status": "waiting"}
    assert (await both_sit(hall, anns, await cy.seek(rated=True)))[0] != table
    assert (await ann.get(f"/v1/players/{bo.id}/games"))["items"] == []


async def test_a_seek_that_nobody_asks_about_meets_nobody_and_ends(hall):
    gone = await Person(hall.http, "Gone").seek("indian")
    hall.context.backend.now.ahead += LIFETIME_MS
    assert await waiting(hall) == []
    await both_sit(hall, *[await Person(hall.http, name).seek("indian") for name in ("Ed", "Flo")])
    await hall.node.store.seeks.sweep(hall.context.backend.now())
    assert await gone.look() == {"status": "ended", "why": "gone"}


async def test_a_seeker_may_take_house_bots_and_stay_rated(hall, sign_up):
    seek = await (await sign_up()).seek("basic", rated=True, seats=3)
    await seek.person.post(f"/v1/seeks/{seek.id}/bot", {"bot": "greedy"}, seek.token)
    view = await hall.view((await both_sit(hall, seek))[0])
    assert (view["rated"], [seat["bot"] for seat in view["seats"]]) == (True, [None, "greedy", "greedy"])


async def test_a_crowd_at_two_gateways_is_seated_once_each_and_outlives_a_restart(tmp_path, database_url):
    keys = temporary_keys()
    async with open_hall(tmp_path, database_url, keys=keys) as gone:
        early = await Person(gone.http, "Early").seek()
    async with open_hall(tmp_path, database_url, keys=keys) as one, open_hall(tmp_path, database_url, keys=keys) as two:
        people = [Person((one, two)[n % 2].http, f"Guest {n}") for n in range(39)]
        seeks = [Seek(people[0], early.id, early.token), *await asyncio.gather(*(each.seek() for each in people))]
        found = await asyncio.gather(*(seek.until("matched") for seek in seeks))
        listed = (await one.http.get("/v1/tables", params={"limit": 100})).json()["items"]
    assert len({each["invitation"] for each in found}) == 40
    assert sorted(seat["name"] for table in listed for seat in table["seats"]) == sorted(
        ["Early", *(p.handle for p in people)]
    )


async def challenge(one, other, **more):
    return Seek(one, **await one.post("/v1/challenges", {"player": other.handle, "rules": "gin", **more}))


async def challenges(person):
    return (await person.get("/v1/account/holdings"))["challenges"]


async def test_a_challenge_is_seen_and_accepted_by_its_player_alone(hall, sign_up):
    ann, bo, cy = [await sign_up(name) for name in ("Ann", "Bo", "Cy")]
    earlier, anns = await challenge(ann, bo), await challenge(ann, bo, rated=True)
    assert (await earlier.look())["why"] == "replaced"
    assert [(each["id"], each["name"], each["rated"]) for each in await challenges(bo)] == [(anns.id, ann.handle, True)]
    assert (await challenges(cy), await waiting(hall)) == ([], [])
    assert refusal(await cy.send(f"/v1/challenges/{anns.id}/accept")) == (404, "unknown_seek")
    accepted = await bo.post(f"/v1/challenges/{anns.id}/accept")
    table, _ = await both_sit(hall, anns, Seek(bo, **accepted))
    assert (await hall.view(table))["rated"]
    assert await bo.post(f"/v1/challenges/{anns.id}/accept") == accepted


async def test_a_challenge_may_be_declined_withdrawn_or_never_shown(hall, sign_up):
    ann, bo, bot = await sign_up(), await sign_up("Bo"), await sign_up("Bot", bot=True)
    declined = await challenge(ann, bo)
    await bo.post(f"/v1/challenges/{declined.id}/decline")
    assert await declined.look() == {"status": "ended", "why": "declined"}
    await (withdrawn := await challenge(ann, bo)).cancel()
    assert refusal(await bo.send(f"/v1/challenges/{withdrawn.id}/accept")) == (409, "challenge_over")
    await bo.post("/v1/account/blocks", {"player": ann.id})
    assert (await (await challenge(ann, bo)).look(), await challenges(bo)) == ({"status": "waiting"}, [])
    for one, other in (bo, ann), (bot, ann), (ann, ann):
        assert (await one.send("/v1/challenges", {"player": other.id, "rules": "gin"})).status_code == 409


async def rematch(person, table, token, **body):
    return Seek(person, **await person.post(f"/v1/tables/{table}/rematch", body, token))


async def test_guests_who_have_signed_up_since_can_have_a_rated_rematch_in_the_same_seats(hall, sign_up):
    guests = Person(hall.http, "Gil"), Person(hall.http, "Hal")
    table, tokens = await seated(hall, guests, clock=CLOCK)
    path = f"/v1/tables/{table}/rematch"
    assert refusal(await guests[0].send(path, None, tokens[0])) == (409, "not_over")
    await resign(hall, table, tokens[0])
    assert refusal(await guests[0].send(path, {"rated": True}, tokens[0])) == (401, "no_token")
    ann, bo = await sign_up(), await sign_up("Bo")
    await rematch(guests[0], table, tokens[0])
    anns = await rematch(ann, table, tokens[0], rated=True, account=ann.token)
    offer = {"seat": 0, "rated": True, "name": ann.handle, "account": ann.id}
    assert await guests[1].get(path, tokens[1]) == {"offers": [offer], "not_ratable": None}
    again, _ = await both_sit(hall, anns, await rematch(bo, table, tokens[1], rated=True, account=bo.token))
    view = await hall.view(again)
    assert (view["rated"], [seat["account"] for seat in view["seats"]]) == (True, [ann.id, bo.id])


async def test_a_rematch_keeps_the_options_the_house_bots_and_the_secrecy(hall):
    guest = Person(hall.http, "Ivy")
    table, tokens = await seated(hall, ["greedy", guest], "basic", options={"max_hands": 3}, unlisted=True)
    before = await resign(hall, table, tokens[1])
    assert "unlisted" in (await guest.get(f"/v1/tables/{table}/rematch", tokens[1]))["not_ratable"]
    view = await hall.view((await both_sit(hall, await rematch(guest, table, tokens[1])))[0])
    assert (view["options"], view["unlisted"], view["seats"][0]["bot"]) == (before["options"], True, "greedy")


async def test_phrases_reach_the_seats_within_a_limit_and_never_the_log(hall, sign_up):
    ann, bo, cy = [await sign_up(name) for name in ("Ann", "Bo", "Cy")]
    await ann.post("/v1/account/blocks", {"player": cy.id})
    table, tokens = await seated(hall, [ann, bo, cy], "basic")
    path, log = f"/v1/tables/{table}/phrases", await hall.log(table)
    heard = hall.frames(path, tokens[0])
    assert (await anext(heard))["phrases"]["good_game"] == "Good game"
    await cy.post(path, {"phrase": "oops"}, tokens[2])
    answers = [await bo.send(path, {"phrase": "good_luck"}, tokens[1]) for _ in range(11)]
    assert list(map(refusal, answers)) == [*[(200, None)] * 10, (429, "too_many_phrases")]
    assert await anext(heard) == {"type": "said", "seat": 1, "phrase": "good_luck"}
    await heard.aclose()
    assert refusal(await ann.send(path, {"phrase": "You fool"}, tokens[0])) == (400, "bad_request")
    assert await hall.log(table) == log
