"""Real cards and deadlines through the routes."""

import asyncio

import pytest

from meldhall.audit import verify
from tests.director.real_cards import RECORD
from tests.gateway.tournaments import Organiser
from tests.hall_fixtures import shared_hall

__all__ = ["shared_hall"]

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = [f"Player {n}" for n in range(1, 5)]
AT_1, AT_2 = {"round": 1, "table": 1}, {"round": 1, "table": 2}


async def started(hall, **plan):
    event = await Organiser.create(hall.http, hall.operator, NAMES, rules="gin", options={}, rounds=1, **plan)
    tokens = {player: await event.claimed(player) for player in range(1, 5)}
    await event.post("start", {"round": 1})
    return event, tokens


async def problem(event, route, body, token=""):
    answer = await event.send("POST", route, token, json=body)
    return answer.status_code, answer.json()["code"]


async def test_an_evening_with_real_cards_ends_in_a_log_that_verifies_without_a_ruling(hall):
    event, tokens = await started(hall, play="cards")
    assert (await event.get("me", tokens[1]))["seat"] is None
    await event.post("hands", AT_1 | {"hand": 1, "points": [0, 31]}, tokens[3])
    live = (await event.get("live", None))["tables"][0]
    assert (live["stage"], [seat["total"] for seat in live["seats"]]) == ("unopened", [0, 31])
    assert await problem(event, "report", AT_1 | {"totals": [104, 61]}, tokens[2]) == (403, "not_at_table")
    assert await problem(event, "report", AT_1 | {"totals": [104, -1]}, tokens[1]) == (400, "impossible_score")
    assert await problem(event, "results", AT_1 | {"totals": [104, 61]}, tokens[1]) == (403, "wrong_token")
    assert await problem(event, "results", {"round": 2, "table": 1, "totals": [104, 61]}) == (409, "not_in_play")

    said = [(AT_1, 1, [104, 61]), (AT_1, 3, [61, 104]), (AT_2, 2, [7, 100]), (AT_2, 4, [7, 100])]
    await asyncio.gather(*(event.post("report", at | {"totals": totals}, tokens[p]) for at, p, totals in said))
    disputed, agreed = (table["scorecard"] for table in (await event.get("rounds/1"))["tables"])
    assert sorted(report["totals"] for report in disputed["reports"]) == [[61, 104], [104, 61]]
    assert (disputed["status"], agreed["status"], (await event.get())["disputes"]) == ("disputed", "finished", 1)

    entered = await event.post("results", AT_1 | {"record": RECORD, "author": "Dee"})
    assert entered["table"]["source"] == "record"
    assert '"Player 1" knock Kd' in (await event.get("rounds/1/tables/1/record"))["text"]
    await event.post("close")
    report = verify(await event.log())
    assert (report.verdict, report.tables, len(report.notes)) == ("verified", 0, 2)


async def test_a_table_opens_when_both_have_arrived_and_the_deadline_decides_the_other(hall):
    event, tokens = await started(hall, deadline={"days": 7, "rule": "attendance"})
    view = await event.get()
    assert await hall.context.backend.store.overdue(["director"], view["deadline"] - 1, 10, None) == []
    for at, player in [(AT_1, 1), (AT_2, 2), (AT_1, 3)]:
        await event.post("arrive", at, tokens[player])
    await event.opened()
    assert [bool((await event.get("me", tokens[player]))["seat"]) for player in (1, 2)] == [True, False]
    await event.post("deadline", {"round": 1, "until": (await event.get())["now"] + 500})
    table = await event.until(lambda table: table["finished"], "rounds/1/tables/2")
    assert [(seat["points"], seat["absent"]) for seat in table["seats"]] == [(1, False), (0, True)]
