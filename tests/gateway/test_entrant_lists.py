"""The two routes that read a list of entrants."""

import pytest

from meldhall.entrants import Choices
from tests.hall import as_bearer
from tests.hall_fixtures import fresh_hall

__all__ = ["fresh_hall"]

LISTED = "Name,Status\nAnn,Paid\nBo,Waitlisted\nCy,Refunded\n"


async def reader(hall):
    plan = {"name": "Open", "format": "swiss", "rules": "gin"}
    made = (await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator))).json()

    async def read(route, token=made["token"], listed=LISTED, **choices):
        path = f"/v1/tournaments/{made['id']}/entrants/{route}"
        return await hall.http.post(path, content=listed, params=choices, headers=as_bearer(token) if token else {})

    return read


async def test_a_preview_is_names_and_ratings_or_a_refusal_that_names_the_parameter(hall):
    read = await reader(hall)
    refused = (await read("preview")).json()
    assert (refused["code"], "Leave them out (skip_rows=3)" in refused["detail"]) == ("bad_entrants", True)
    assert (await read("preview", skip_rows="3")).json() == [{"name": "Ann", "rating": None}]


async def test_a_reading_holds_its_question_and_the_parameters_of_each_answer(hall):
    read = await reader(hall)
    answer = (await read("reading")).json()["questions"][0]["answers"][0]
    reading = (await read("reading", **answer["choices"])).json()
    assert (reading["questions"], [each["name"] for each in reading["entrants"]]) == ([], ["Ann", "Bo"])
    assert [(each["row"], each["text"]) for each in reading["left_out"]] == [(4, "Cy")]
    assert (await read("reading", token=None)).status_code == 401


@pytest.mark.parametrize("route", ["preview", "reading"])
async def test_a_request_without_a_list_is_refused(hall, route):
    refused = await (await reader(hall))(route, listed="")
    assert (refused.status_code, refused.json()["code"]) == (400, "bad_entrants")


@pytest.mark.parametrize("route", ["preview", "reading"])
async def test_each_choice_is_described_as_a_parameter_that_may_be_left_out(hall, route):
    paths = (await hall.http.get("/openapi.json")).json()["paths"]
    described = paths[f"/v1/tournaments/{{tournament}}/entrants/{route}"]["post"]["parameters"]
    required = {each["name"]: each["required"] for each in described if each["in"] == "query"}
    assert required == dict.fromkeys(Choices.__struct_fields__, False)
