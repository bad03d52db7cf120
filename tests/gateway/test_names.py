"""Wherever a name comes in, one that shows nothing is refused, and so is an entrant's that looks like another's."""

from uuid import uuid4

import pytest

from tests.gateway.tournaments import Organiser
from tests.hall import as_bearer
from tests.hall_fixtures import fresh_hall

__all__ = ["fresh_hall"]

LIKE_ANN = ["Ann\u200b", "An\u2060n", "Ann\ufe0f", "An\u00adn", "\u0410nn", "Ann\u3164", "Ann \u2800"]


@pytest.fixture
async def night(hall):
    return await Organiser.create(hall.http, hall.operator, ["Bo", "Ann"], settings={"joining": True})


def problem(answer):
    return answer.status_code, answer.json().get("code"), answer.json().get("detail")


@pytest.mark.parametrize("name", LIKE_ANN, ids=ascii)
async def test_a_name_that_looks_like_an_entrants_is_refused_and_told_whose(night, name):
    detail = f"{name} looks like Ann, who has entered already as player 2; tell namesakes apart by an initial"
    assert problem(await night.send("POST", "join", None, json={"name": name})) == (409, "name_taken", detail)
    listed = {"entrants": [{"name": "Cy"}, {"name": name}]}
    assert problem(await night.send("POST", "entrants", json=listed)) == (409, "name_taken", detail)
    assert (await night.post("join", {"name": f"{name} B"}, None))["player"] == 3


async def test_a_list_with_two_names_that_look_alike_is_refused(night):
    listed = {"entrants": [{"name": "Cy"}, {"name": "\u0421y"}]}
    assert "looks like Cy, who is in this list too" in problem(await night.send("POST", "entrants", json=listed))[2]
    answer = await night.send("POST", "entrants/preview", content="name\nCy\nDi\n\u0421y".encode())
    assert problem(answer)[2].startswith("Row 4: '\u0421y' looks like 'Cy' in row 2")


@pytest.mark.parametrize("blank", ["\u3164", "\u2800", "\u115f", "\uffa0"], ids=ascii)
async def test_a_blank_is_no_name_title_author_or_reason(hall, night, blank):
    ruling = {"type": "pause_ordered", "author": "Dee", "reason": "Tea"}
    plan = {"name": blank, "format": "swiss", "rules": "gin"}
    answers = [
        await night.send("POST", "join", None, json={"name": blank}),
        await night.send("POST", "entrants", json={"entrants": [{"name": blank}]}),
        await hall.http.post("/v1/tables", json={"rules": "gin", "seats": [{"name": "Ann"}, {"name": blank}]}),
        await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator)),
        await night.send("POST", "entrants/preview", content=f"name\nCy\n{blank}".encode()),
        await night.send("POST", "rulings", json=ruling | {"author": blank}),
        await night.send("POST", "rulings", json=ruling | {"reason": blank}),
    ]
    assert [problem(answer)[1] for answer in answers] == ["bad_name"] * 4 + ["bad_entrants"] + ["bad_ruling"] * 2


async def test_each_who_joins_keeps_their_spelling_and_gets_their_own_token_again(night):
    keys = {name: str(uuid4()) for name in ["Ian", "Lan", "Marnie", "Mamie", "علی\u200cرضا", "葛\U000e0100城"]}
    for _ in range(2):
        for name, key in keys.items():
            joined = await night.post("join", {"name": name}, None, key)
            assert (await night.get("me", joined["token"]))["player"]["name"] == name


async def test_seats_at_a_table_may_have_names_that_are_alike(hall):
    names = ["Ann", "Ann", "\u0410nn"]
    assert [seat["name"] for seat in (await hall.create(seats=names))["seats"]] == names
