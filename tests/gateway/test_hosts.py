"""Cancelling a table, replacing an invitation, resigning at a busy table, and asking how one's seats stand."""

import json
from uuid import uuid4

import pytest

from meldhall.audit import verify
from meldhall.bots import strategy
from meldhall.client import Refusal, cancel_table, create_table, play, replace_invitation
from meldhall.log.shuffle import seat_commitment
from meldhall.table.decide.referee import MOST_REPLACEMENTS
from tests.gateway.tournaments import Organiser
from tests.hall import open_hall
from tests.hall_fixtures import shared_hall_without_rate_limits
from tests.release.released import released
from tests.web.directing import event_of

__all__ = ["shared_hall_without_rate_limits"]

pytestmark = pytest.mark.asyncio(loop_scope="module")

ENTROPY = "ab" * 32


def problem(answer):
    return answer.status_code, answer.json().get("code")


def keyed():
    return {"Idempotency-Key": str(uuid4())}


async def sit(hall, table, invitation, **headers):
    body = {"commitment": seat_commitment(table, int(invitation.split(".")[2]), ENTROPY)}
    return await hall.post(table, "sit", invitation, body, **headers)


async def sat(hall, created, seat):
    return (await sit(hall, created["id"], created["seats"][seat]["invitation"])).json()["token"]


async def replace(hall, created, seat, **headers):
    return await hall.post(created["id"], "invitations", created["host"], {"seat": seat}, **headers)


async def cancel(hall, created, **headers):
    return await hall.post(created["id"], "cancel", created["host"], None, **headers)


async def dealt(hall):
    created = await hall.create()
    tokens = [await sat(hall, created, seat) for seat in (0, 1)]
    for token in tokens:
        await hall.post(created["id"], "reveal", token, {"entropy": ENTROPY})
    return created, tokens, await hall.turn(created["id"], tokens)


async def log_of(hall, table):
    await hall.until(table, lambda view: view["status"] == "ended")
    return (await hall.http.get(f"/v1/tables/{table}/log")).content


async def holdings(hall, *tokens):
    return (await hall.http.post("/v1/holdings", json={"tokens": tokens})).raise_for_status().json()["items"]


async def cancelled_while_waiting(hall):
    created, key = await hall.create(), keyed()
    await sat(hall, created, 0)
    first, again = await cancel(hall, created, **key), await cancel(hall, created, **key)
    assert first.json() == again.json() == {"seq": 3}
    assert problem(await sit(hall, created["id"], created["seats"][1]["invitation"])) == (409, "match_over")
    return created["id"]


async def cancelled_after_the_deal(hall):
    created, tokens, view = await dealt(hall)
    await hall.move(created["id"], tokens[view["seat"]], view["seq"], "draw")
    (await cancel(hall, created)).raise_for_status()
    return created["id"]


async def replaced_before_use(hall):
    created, key = await hall.create("vegas", ["Ann"], options={"max_hands": 1}), keyed()
    table, new = created["id"], (await replace(hall, created, 0, **key)).json()
    assert (await replace(hall, created, 0, **key)).json() == new
    assert problem(await sit(hall, table, created["seats"][0]["invitation"])) == (401, "link_replaced")
    token = (await sit(hall, table, new["invitation"])).json()["token"]
    (await hall.post(table, "reveal", token, {"entropy": ENTROPY})).raise_for_status()
    await hall.play(table, [token])
    return table


async def replaced_after_the_wrong_person_sat(hall, seating_closed=False):
    created, key = await hall.create("vegas", options={"max_hands": 1}), keyed()
    table, wrong = created["id"], await sat(hall, created, 1)
    ann = seating_closed and await sat(hall, created, 0)
    invitation = (await replace(hall, created, 1)).json()["invitation"]
    ann = ann or await sat(hall, created, 0)
    await hall.post(table, "reveal", ann, {"entropy": ENTROPY})
    view = await hall.view(table)
    assert (view["status"], view["awaited"], view["seats"][1]["sat"]) == ("seating", [1], False)
    assert problem(await hall.move(table, wrong, view["seq"], "resign")) == (401, "link_replaced")

    bo = (await sit(hall, table, invitation, **key)).json()["token"]
    assert (await sit(hall, table, invitation, **key)).json()["token"] == bo
    assert problem(await sit(hall, table, invitation)) == (409, "seat_taken")
    await hall.until(table, lambda view: view["stage"] != "sit")
    await hall.post(table, "reveal", ann, {"entropy": ENTROPY})
    await hall.until(table, lambda view: view["status"] == "playing")
    await hall.play(table, [ann, bo])
    return table


async def replaced_after_seating_closed(hall):
    return await replaced_after_the_wrong_person_sat(hall, seating_closed=True)


STORIES = (
    *(cancelled_while_waiting, cancelled_after_the_deal),
    *(replaced_before_use, replaced_after_the_wrong_person_sat, replaced_after_seating_closed),
)


@pytest.mark.parametrize("story", STORIES)
async def test_what_a_host_did_is_flagged_in_a_log_that_verifies(hall, story):
    report = verify(await log_of(hall, await story(hall)), keys=[hall.context.key])

    assert report.verdict == "flagged"
    assert {flag.author for flag in report.flags if flag.code == "ruling"} == {"host"}


@pytest.mark.soak
@pytest.mark.parametrize("story", STORIES)
async def test_the_released_verifier_passes_what_a_host_did(hall, story, tmp_path):
    (tmp_path / "log.jsonl").write_bytes(await log_of(hall, await story(hall)))

    ran = released().run("verify", str(tmp_path / "log.jsonl"), "--key", hall.context.key, "--json")

    assert json.loads(ran)["verdict"] == "flagged"


async def test_a_host_can_neither_take_a_dealt_seat_nor_cancel_once_all_have_moved(hall):
    created, tokens, first = await dealt(hall)
    assert problem(await replace(hall, created, 1)) == (409, "too_late")

    view = await hall.play(created["id"], tokens, lambda view: view["seat"] != first["seat"])
    await hall.move(created["id"], tokens[view["seat"]], view["seq"], "draw")

    assert problem(await cancel(hall, created)) == (409, "too_late")


async def test_only_the_tables_own_host_may_act_and_only_on_a_persons_seat(hall):
    created, other = await hall.create(seats=["Ann", {"name": "Bo", "bot": "greedy"}]), await hall.create()
    for token in (created["seats"][0]["invitation"], other["host"]):
        assert problem(await cancel(hall, created | {"host": token})) == (403, "wrong_token")
        assert problem(await replace(hall, created | {"host": token}, 0)) == (403, "wrong_token")
    assert problem(await replace(hall, created, 1)) == (409, "house_bot")
    assert problem(await replace(hall, created, 2)) == (409, "no_such_seat")
    for _ in range(MOST_REPLACEMENTS):
        (await replace(hall, created, 0)).raise_for_status()
    assert problem(await replace(hall, created, 0)) == (409, "replaced_too_often")


async def test_tokens_of_entries_that_the_store_lacks_are_refused_and_never_given_out_again(hall, tmp_path):
    """A second store with the same keys is what a restore of an empty backup leaves."""
    asked, key, again = {"rules": "gin", "seats": [{"name": "Ann"}, {"name": "Bo"}]}, keyed(), keyed()
    lost = (await hall.http.post("/v1/tables", json=asked, headers=key)).json()
    invitation = (await replace(hall, lost, 1, **again)).json()["invitation"]
    async with open_hall(tmp_path, keys=hall.node.keys) as restored:
        created = (await restored.http.post("/v1/tables", json=asked, headers=key)).json()
        assert created["id"] == lost["id"]
        assert problem(await cancel(restored, lost)) == (401, "link_replaced")
        assert problem(await sit(restored, lost["id"], invitation)) == (401, "link_replaced")
        assert (await replace(restored, created, 1, **again)).json()["invitation"] != invitation
        assert problem(await sit(restored, lost["id"], invitation)) == (401, "link_replaced")


async def test_the_client_replaces_and_cancels(hall, tmp_path):
    table = await create_table(hall.url, "vegas", ["Ann"], options={"max_hands": 1})
    report = await play(await replace_invitation(table, 0), strategy("greedy"), folder=tmp_path)
    assert (report.tables[0].status, list(report.notices)) == ("ended", [])

    table = await create_table(hall.url, "gin", ["Ann", "Bo"])
    await cancel_table(table)
    with pytest.raises(Refusal, match="over"):
        await play(table.invitations[0], strategy("greedy"), folder=tmp_path)


async def test_a_resignation_is_never_stale_and_a_second_tap_gets_the_first_answer(hall):
    table, tokens = await hall.seated("basic", ["Ann", "Bo", "Cy"])
    view = await hall.turn(table, tokens)
    drew = (await hall.move(table, tokens[view["seat"]], view["seq"], "draw")).json()["seq"]

    first = await hall.move(table, tokens[view["seat"] - 1], view["seq"], "resign")
    second = await hall.move(table, tokens[view["seat"] - 1], drew + 1, "resign")

    assert first.json() == second.json() == {"seq": drew + 1}


async def test_only_a_table_that_no_clock_will_move_on_says_when_it_is_abandoned(hall):
    for clock, wait in (None, 86_400_000), ({"turn": 600}, None):
        table, tokens = await hall.seated(clock=clock)
        view = await hall.turn(table, tokens)
        assert view["abandons_at"] == (wait and (await hall.log(table))[-1]["at"] + wait)


async def test_holdings_tell_a_live_seat_from_a_resigned_one_and_a_cut_link(hall):
    table, tokens = await hall.seated("basic", ["Ann", "Bo", "Cy"])
    await hall.move(table, tokens[2], (await hall.turn(table, tokens))["seq"], "resign")
    view = await hall.turn(table, tokens)

    live, resigned, cut = await holdings(hall, tokens[0], tokens[2], tokens[1][:-5])

    assert (live["over"], live["place"]["awaited"], live["place"]["table"]["id"]) == (False, view["awaited"], table)
    assert (resigned["over"], resigned["place"], resigned["code"]) == (True, None, None)
    assert (cut["over"], cut["code"]) == (True, "bad_token")
    assert "cut short" in cut["detail"]
    assert (await hall.http.post("/v1/holdings", json={"tokens": ["x"] * 51})).status_code == 400


async def test_holdings_lead_a_player_to_their_table_and_an_unclaimed_link_nowhere(hall):
    event = await event_of(hall, ["Ann", "Bo"], check_in=False)
    link = (await event.link(1)).partition("#")[2]
    token = (await event.post("claim", link))["token"]
    assert [(each["over"], each["place"]) for each in await holdings(hall, token)] == [(False, None)]
    await event.start(1)

    mine, printed = await holdings(hall, token, link)

    assert (mine["place"]["token"], mine["place"]["sat"]) == ((await event.get("/me", token))["seat"]["token"], False)
    assert (printed["code"], printed["place"]) == ("wrong_token", None)
    assert not hall.http.cookies


async def test_a_form_on_another_site_cannot_put_a_token_in_the_cookie(tmp_path):
    async with open_hall(tmp_path) as hall:
        cup = await Organiser.create(hall.http, hall.operator, ["Eve"])
        body = json.dumps({"tokens": [await cup.claimed(1)], "keep": True})
        answers = [
            await hall.http.post("/v1/holdings", content=body, headers={"Content-Type": kind})
            for kind in ("text/plain", "application/json")
        ]
    assert ["set-cookie" in answer.headers for answer in answers] == [False, True]
