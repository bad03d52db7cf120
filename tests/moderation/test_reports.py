"""Reports, by their routes, on both stores."""

import asyncio
from uuid import uuid4

import pytest

from meldhall.moderation.reports.case import MOST_REPORTS
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import ClientLimits
from tests.moderation.operating import report
from tests.players.people import refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_reports_of_look_alikes_are_one_item_and_an_accounts_are_another(hall, operator, sign_up):
    troll, table = await sign_up("Troll"), (await hall.create())["id"]
    key = {"Idempotency-Key": str(uuid4())}
    for _ in range(2):
        assert (await report(hall, headers=key, name=troll.handle, where=table, note="Rude,\nvery")).status_code == 201
    await report(hall, "other", name=troll.handle.replace("o", "0"), note=" ")
    await report(hall, "cheating", player=troll.handle.lower())
    by_player = {each["subject"]["player"]: each for each in (await operator.read("reports"))["items"]}
    assert [(each["category"], each["where"], each["note"]) for each in by_player[None]["reports"]] == [
        ("offensive_name", table, "Rude, very"),
        ("other", None, None),
    ]
    assert by_player[None]["places"] == [{"id": table, "kind": "table", "hidden": False, "in_play": True}]
    assert (by_player[troll.id]["subject"]["name"], len(by_player[troll.id]["reports"])) == (troll.handle, 1)
    for act in "mask", "suspend":
        await operator.act(act, troll.handle)
    cases = (await operator.read("reports"))["items"]
    states = {each["subject"]["player"]: [each["masked"], each["suspended"], each["struck"]] for each in cases}
    assert states == {None: [True, False, False], troll.id: [True, True, False]}


async def test_a_flood_fills_one_item_and_a_closed_item_opens_afresh(hall, operator):
    answers = await asyncio.gather(*(report(hall, name="Flood") for _ in range(MOST_REPORTS + 3)))
    assert {answer.status_code for answer in answers} == {201}
    case = await operator.case_of("Flood")
    assert len(case["reports"]) == MOST_REPORTS
    assert await hall.context.backend.store.heads([case["id"]]) == {case["id"]: MOST_REPORTS + 1}
    closed = (await operator.close(case["id"], "dismissed")).json()
    assert (await operator.case_of("Flood"), await operator.case_of("Flood", "closed")) == (None, closed)
    assert refusal(await operator.close(case["id"])) == (409, "no_change")
    await report(hall, name="flood")
    case = await operator.case_of("Flood")
    assert (len(case["reports"]), case["closing"]["outcome"]) == (1, "dismissed")
    assert await hall.context.backend.store.ledger.size() == 0


async def test_open_reports_are_paged(hall, operator):
    for name in "One", "Two", "Three":
        await report(hall, name=name)
    everything, first = await operator.read("reports"), await operator.read("reports", limit=2)
    assert first["items"] + (await operator.read("reports", before=first["next"]))["items"] == everything["items"]


async def test_a_bad_report_is_refused_in_words(hall, operator):
    for body, status, said in [
        ({}, 400, "Report either a `name` or a `player`"),
        ({"name": "Ann", "player": "Ann"}, 400, "Report either a `name` or a `player`"),
        ({"player": "Nobody"}, 404, "There is no player with that handle"),
        ({"name": "Ann", "where": "t-none"}, 404, "There is no table, tournament or club with that id"),
        ({"name": "Ann", "note": "x" * 301}, 400, "300"),
        ({"name": "Ann", "note": "\u202e"}, 400, "The note may not hold the control character U+202E"),
    ]:
        answer = await report(hall, **body)
        assert (answer.status_code, said in answer.json()["detail"]) == (status, True), answer.text
    assert refusal(await operator.close("moderation")) == (404, "unknown_report")


async def test_one_address_may_report_only_so_often(hall, monkeypatch):
    monkeypatch.setattr(hall.context, "client_limits", ClientLimits(Limits(reports=1)))
    assert [refusal(await report(hall, name="Often")) for _ in range(2)] == [(201, None), (429, "too_many_reports")]
