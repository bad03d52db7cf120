"""The rates that came with accounts. Those of wrong sign-ins, phrases and reports are tested with their routes."""

import asyncio

import pytest

from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import ClientLimits
from tests.hall import as_bearer
from tests.moderation.operating import report
from tests.players.people import Person, refusal, resign, seated

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.parametrize("hall", ["sqlite"], indirect=True)]

CLUB = 300
GIN = {"rules": "gin", "rated": False}


@pytest.fixture
def meter(hall, monkeypatch):
    """Counts afresh from here on, with these rates and a clock that stands still."""
    return lambda **limits: monkeypatch.setattr(
        hall.context, "client_limits", ClientLimits(Limits(**limits), lambda: 0)
    )


def limited(answer):
    return *refusal(answer), answer.headers["Retry-After"], answer.json()["detail"].partition(".")[0]


async def test_an_address_may_sign_up_and_in_only_so_often_but_the_operator_may(hall, sign_up, meter):
    meter(sign_ups=2, sign_ins=3)
    ann, _ = await sign_up(), await sign_up()
    body = {"handle": "One too many", "login": ann.login}
    answer = await hall.http.post("/v1/players", json=body)
    assert limited(answer) == (429, "too_many_sign_ups", "1800", "One address may make 2 accounts an hour")
    assert (await hall.http.post("/v1/players", json=body, headers=as_bearer(hall.operator))).status_code == 201
    for _ in range(3):
        await ann.other_device()
    answer = await hall.http.post("/v1/sessions", json=body)
    assert limited(answer) == (429, "too_many_sign_ins", "1200", "One address may make 3 sign-ins an hour")


async def test_seeks_challenges_and_rematches_share_the_limit_of_an_address(hall, sign_up, meter):
    ann, bo = await sign_up(), await sign_up("Bo")
    table, tokens = await seated(hall, [ann, bo])
    await resign(hall, table, tokens[0])
    meter(seeks=3)
    asked = [
        ("/v1/seeks", GIN),
        ("/v1/challenges", GIN | {"player": bo.id}),
        (f"/v1/tables/{table}/rematch", {}, tokens[0]),
    ]
    for each in asked:
        await ann.post(*each)
    for each in asked:
        assert limited(await ann.send(*each)) == (429, "too_many_seeks", "1200", "One address may make 3 seeks an hour")


@pytest.mark.parametrize(
    ("limit", "path", "body", "code"),
    [
        ("challenges", "/v1/challenges", GIN, "too_many_challenges"),
        ("account_changes", "/v1/account/blocks", {}, "too_many_changes"),
    ],
)
async def test_an_accounts_limit_holds_on_each_of_its_devices_and_spares_its_neighbours(
    hall, sign_up, meter, limit, path, body, code
):
    ann, bo, cy = [await sign_up() for _ in range(3)]
    meter(**{limit: 1})
    body = body | {"player": cy.id}
    await ann.post(path, body)
    assert limited(await (await ann.other_device()).send(path, body))[:3] == (429, code, "3600")
    await bo.post(path, body)


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_a_club_behind_one_address_does_all_that_the_manual_leaves_room_for(hall, meter):
    async def evening(number):
        async with at_once:
            member = await Person.sign_up(hall.http, f"Member {number}")
            for _ in range(10):
                await member.other_device()
            for _ in range(19):
                await (await member.seek(clock={"turn": 10 + number, "bank": 0})).cancel()
            await member.post("/v1/challenges", GIN | {"player": host.id})
            await report(hall, name=f"Stranger {number}")

    host, at_once = await Person.sign_up(hall.http, "Host"), asyncio.Semaphore(10)
    meter()
    await asyncio.gather(*map(evening, range(CLUB)))
    assert refusal(await host.send("/v1/seeks", GIN)) == (429, "too_many_seeks")
