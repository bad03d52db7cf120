"""An account's download of its own games."""

import asyncio
import json

import httpx
import pytest

from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import ClientLimits, TooMany
from meldhall_services.gateway.routes.players import own_log
from tests.gateway.scenes import BOTS, Evening
from tests.hall import eventually, open_hall
from tests.ledger.scenes import command
from tests.moderation.operating import Operator
from tests.players.people import Person, refusal, resign, seated

ROUTE = "/v1/account/games/log"


async def played(hall, person, **more):
    table, tokens = await seated(hall, [person, "greedy"], **more)
    await resign(hall, table, tokens[0])
    return table


async def played_in_a_tournament(hall, person):
    evening = await Evening.open(hall, [{"name": "Entrant"}, BOTS[0]], rounds=1)
    link = (await evening.links())[0].partition("#")[2]
    player = (await person.post(f"{evening.path}/claim", {"account": person.token}, link))["token"]
    await evening.direct("start", {"round": 1})
    await evening.until("playing")
    seat = (await person.get(f"{evening.path}/me", player))["seat"]

    async def sat():
        return (await hall.post(seat["table"], "sit", seat["token"], {})).is_success

    await eventually(sat)
    await resign(hall, seat["table"], seat["token"])
    return seat["table"]


@pytest.mark.parametrize("postgres", [False, pytest.param(True, marks=pytest.mark.soak)], ids=["sqlite", "postgres"])
async def test_it_has_all_the_accounts_finished_games_and_verifies_as_it_is(tmp_path, monkeypatch, postgres, request):
    monkeypatch.setattr(own_log, "TABLES_A_READ", 2)
    async with open_hall(tmp_path, request.getfixturevalue("database_url") if postgres else None) as hall:
        ann, bo = await Person.sign_up(hall.http, "Ann"), await Person.sign_up(hall.http, "Bo")
        assert (await ann.ask(ROUTE)).raise_for_status().content == b""
        own = [await played(hall, ann, unlisted=unlisted) for unlisted in (False, False, True)]
        own += [await played_in_a_tournament(hall, ann), (await seated(hall, [ann, bo]))[0]]
        await Operator(hall).act("end", own[-1])
        await Operator(hall).act("hide", own[0])
        await hall.until(own[-1], lambda view: view["status"] == "ended")
        await played(hall, bo, unlisted=True)
        _, tokens = await seated(hall, [ann, bo])  # which stays in play

        answer = await ann.ask(ROUTE)
        entries = [json.loads(line) for line in answer.content.splitlines()]
        tables = [entry["stream"] for entry in entries if entry["seq"] == 1]
        assert sorted(tables) == sorted(own)
        assert entries == [entry for table in tables for entry in await hall.log(table)]
        assert refusal(await hall.http.get(ROUTE)) == (401, "no_token")
        assert refusal(await ann.ask(ROUTE, tokens[0])) == (403, "wrong_token")
    (file := tmp_path / "meldhall-games.jsonl").write_bytes(answer.content)
    assert "5 tables" in await command("verify", file)


async def test_a_download_past_the_limit_waits_and_breaks_off_when_the_session_ends(tmp_path):
    async with open_hall(tmp_path) as hall:
        ann = await Person.sign_up(hall.http, "Ann")
        await played(hall, ann)
        limits = hall.context.client_limits = ClientLimits(Limits(connections=1))
        waiting, go_on = asyncio.Event(), asyncio.Event()

        async def pace(client, cost):
            waiting.set()
            await go_on.wait()

        limits.pace = pace
        download = asyncio.create_task(ann.ask(ROUTE))
        await waiting.wait()
        assert refusal(await ann.ask(ROUTE)) == (429, "too_many_connections")
        await ann.post("/v1/account/sign-out", {})
        go_on.set()
        with pytest.raises(httpx.RemoteProtocolError):
            await download
        limits.connections.require("127.0.0.1")


async def test_downloads_leave_half_of_a_clients_requests_for_its_moves():
    now = [0]
    limits = ClientLimits(Limits(requests=6_000), lambda: now[0])
    for _ in range(3):
        await limits.pace("hall", 1_000)
    more = asyncio.create_task(limits.pace("hall", 1))
    await asyncio.sleep(0)
    assert not more.done()
    limits.requests.spend("hall", 3_000)
    with pytest.raises(TooMany):
        limits.requests.spend("hall")
    now[0] += 20
    await more
