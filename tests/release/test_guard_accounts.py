"""Accounts beside the release: what its verifier makes of their logs, and its six services without a registrar."""

import asyncio
import json

import pytest

from meldhall.audit import verify
from meldhall.bots import strategy
from meldhall.client import AccountSecret, Clock, create_table, play, sign_up
from meldhall.seeks import seating
from tests.clubs.secretary import Secretary
from tests.gateway.tournaments import Organiser
from tests.hall import open_hall
from tests.players.people import Person
from tests.release.deployment import Deployment
from tests.release.released import TODAY, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path / "home") as hall:
        yield hall


@pytest.fixture
def verdicts(hall, tmp_path):
    """Today's and the release's, on the log at a path. The release must end with this status."""

    async def both(path, status=0):
        log = (await hall.http.get(f"{path}/log")).raise_for_status().content
        (file := tmp_path / "log.jsonl").write_bytes(log)
        said = await asyncio.to_thread(released().run, "verify", "--json", file, status=status)
        return verify(log).verdict, json.loads(said)["verdict"]

    return both


async def play_as_accounts(hall, links, folder):
    """The second resigns after a hand."""
    greedy = strategy("greedy")

    async def one(handle, link, choose):
        await play(link, choose, account=await sign_up(hall.url, handle, AccountSecret.draw()), folder=folder)

    await asyncio.gather(
        one("Ann", links[0], greedy), one("Bo", links[1], lambda turn: "resign" if any(turn.totals) else greedy(turn))
    )


@pytest.mark.parametrize("terms", ["rated", "unlisted"])
async def test_the_releases_verifier_passes_a_table_of_accounts_on_sqlite(hall, verdicts, tmp_path, terms):
    table = await create_table(hall.url, "gin", ["Ann", "Bo"], clock=Clock(60, 60), **{terms: True})
    await play_as_accounts(hall, table.invitations, tmp_path)
    assert (await hall.view(table.id))[terms]
    assert await verdicts(f"/v1/tables/{table.id}") == ("verified", "verified")


async def test_and_gives_todays_verdict_on_one_that_was_called_off_on_sqlite(hall, verdicts, monkeypatch):
    monkeypatch.setattr(seating, "TIME_TO_SIT", 1)
    seeks = [await (await Person.sign_up(hall.http, handle)).seek(rated=True) for handle in ("Ann", "Bo")]
    table, _ = await seeks[0].sit()
    assert (await hall.until(table, lambda view: view["ending"]))["ending"]["how"] == "called_off"
    assert await verdicts(f"/v1/tables/{table}") == ("flagged", "flagged")  # as any table that is annulled


@pytest.mark.parametrize(
    ("terms", "verdict", "status"),
    [("rated", "verified", 0), ("unlisted", "verified", 0), ("server_ratings", "unsupported", 2)],
)
async def test_it_fails_no_tournament_of_accounts_on_sqlite(hall, verdicts, tmp_path, terms, verdict, status):
    plan = {"rules": "gin", "options": None, "rounds": 1, terms: True}
    director = await Organiser.create(hall.http, hall.operator, ["Ann", "Bo"], **plan)
    page = f"{hall.url}/tournaments/{director.created['id']}/play"
    links = [f"{page}#{await director.link_token(number)}" for number in (1, 2)]
    await director.post("start", {"round": 1})
    await play_as_accounts(hall, links, tmp_path)
    await director.until(lambda view: view["status"] == "finished")
    await director.post("close")
    assert await verdicts(director.path, status) == ("verified", verdict)


async def test_it_cannot_judge_a_season_or_a_clubs_event_on_sqlite(hall, verdicts):
    club = await Secretary.found(hall)
    event = await club.evening(season := await club.season(), ["Ann", "Bo"])
    await club.post(f"seasons/{season}/end")
    for path in f"/v1/seasons/{season}", f"/v1/tournaments/{event}":
        assert await verdicts(path, 2) == ("verified", "unsupported")


def test_the_six_services_seat_guests_who_seek_and_say_what_a_sign_up_waits_for(database_url, broker_url, tmp_path):
    with Deployment(tmp_path / "home", database_url, broker_url).served_by(TODAY) as server:
        answer = server.send("POST", "players", body={"handle": "Cy", "login": "ab" * 32})
        assert (answer.status_code, "The registrar did not answer" in answer.json()["detail"]) == (503, True)
        seeks = [server.post("seeks", body={"rules": "gin", "rated": False, "name": name}) for name in ("Ann", "Bo")]
        found = [server.until(f"seeks/{each['id']}", lambda seen: seen.get("table"), each["token"]) for each in seeks]
        [table] = {each["table"] for each in found}
        for each in found:
            server.post(f"tables/{table}/sit", each["invitation"])
        server.until(f"tables/{table}", lambda view: view["stage"] == "move")
        assert server.http.get("/readyz").status_code == 200
