"""House rules through the API, as a program meets them."""

import asyncio
import re

import pytest

from meldhall.bots import strategy
from meldhall.client import Clock, Refusal, create_table, play
from tests.client.meddling import verdict
from tests.hall import as_bearer

pytestmark = pytest.mark.asyncio(loop_scope="module")


def leaving_gaps_unnamed(turn):
    """A joker between two cards has one reading, so the referee names it."""
    return re.sub(r"(meld \w\w X)=\w\w( \w\w)$", r"\1\2", strategy("greedy")(turn))


async def test_two_bots_sign_their_jokers_and_neither_suspects_the_referee(hall, folder):
    games = {game["name"]: game for game in (await hall.http.get("/v1/rules")).json()}
    options = games["500"]["presets"][0]["options"] | {"swap_jokers": True, "max_hands": 2}
    table = await create_table(hall.url, "500", ["Ann", "Bo"], options=options)

    reports = await asyncio.gather(*(play(link, leaving_gaps_unnamed, folder=folder) for link in table.invitations))

    assert [report.notices for report in reports] == [(), ()]
    assert (await hall.log(table.id))[0]["data"]["requires"] == ["house-rules"]
    assert await verdict(hall, f"tables/{table.id}", *reports) == "verified"


async def test_a_table_with_jokers_is_not_rated(hall):
    with pytest.raises(Refusal) as refused:
        await create_table(hall.url, "500", ["Ann", "Bo"], options={"jokers": 2}, clock=Clock(30), rated=True)
    assert refused.value.code == "not_ratable"


async def test_a_hand_size_that_leaves_no_stock_is_refused_for_a_table_and_for_a_tournament(hall):
    rules = {"rules": "basic", "options": {"hand_size": 13}}
    table = await hall.http.post("/v1/tables", json=rules | {"seats": [{"name": name} for name in "ABCD"]})
    plan = rules | {"name": "Big hands", "format": "swiss", "seats": 4}
    tournament = await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator))
    assert [(each.status_code, each.json()["code"]) for each in (table, tournament)] == [(400, "bad_option")] * 2
