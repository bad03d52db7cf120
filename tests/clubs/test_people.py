"""Who may do what at a club."""

import asyncio
import re
import secrets
import threading
from dataclasses import replace

import pytest

from meldhall.entrants import examine
from meldhall_services.gateway.http.limits import ClientLimits
from meldhall_services.gateway.routes.clubs import members as members_routes
from tests.clubs.secretary import Secretary, token_in
from tests.hall import as_bearer
from tests.players.people import Person, refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")

CLUB = {"name": "Corner Club", "secretary": "Sam"}


def sign_up(hall):
    return Person.sign_up(hall.http, f"Ann {secrets.token_hex(4)}")


@pytest.mark.parametrize(
    ("founders", "statuses"), [("operator", [403, 403, 201]), ("accounts", [401, 201, 201]), ("anyone", [201] * 3)]
)
async def test_the_operator_decides_who_may_found_a_club(hall, monkeypatch, founders, statuses):
    monkeypatch.setattr(hall.context, "club_founders", founders)
    person = await sign_up(hall)
    answers = [
        await hall.http.post("/v1/clubs", json=CLUB, headers=as_bearer(t)) for t in (None, person.token, hall.operator)
    ]
    assert [each.status_code for each in answers] == statuses
    own = await (await person.other_device()).get("/v1/account/clubs")
    assert [each["office"] for each in own] == ["secretary"] * (founders != "operator")


async def test_only_a_secretary_of_that_club_changes_it_or_sees_its_links(hall):
    club, other = await Secretary.found(hall), await Secretary.found(hall)
    season = await club.season()
    event = await club.event(season)
    bodies = {
        "name|secretaries|seasons": {"name": "New"},
        "members": {"members": [{"name": "New"}]},
        "merge": {"keep": 1, "merge": 2},
        "events": {"name": "New", "format": "swiss", "rules": "gin"},
        "drop": {"reason": "None"},
        "guests": {"player": 1, "member": 1},
        ".*": None,
    }
    paths = (await hall.http.get("/openapi.json")).json()["paths"]
    changes = [
        path for path in paths if "post" in paths[path] and "{club}" in path and not path.endswith(("claim", "play"))
    ]
    before = await hall.context.backend.store.heads([club.id])
    for token, status in (None, 401), (await club.link(1), 403), (other.token, 403), (event["token"], 403):
        for path in changes:
            body = next(body for end, body in bodies.items() if re.search(f"/({end})$", path))
            url = path.format(club=club.id, season=season, event=event["id"], number=1)
            content = {"content": b"Ann"} if path.endswith("reading") else {"json": body}
            assert (await hall.http.post(url, headers=as_bearer(token), **content)).status_code == status, path
        assert (await club.ask("links", token)).status_code == status
    assert len(changes) == 15
    assert await hall.context.backend.store.heads([club.id]) == before


async def test_a_removed_secretary_loses_the_club_and_every_directors_token(hall):
    club = await Secretary.found(hall)
    assert refusal(await club.send("secretaries/1/leave")) == (409, "last_secretary")
    assert refusal(await club.send("secretaries/1/link")) == (409, "own_link")
    event = await club.event(None)
    links = f"/v1/tournaments/{event['id']}/links"
    held = event["token"], token_in((await club.get(links, event["token"]))["console"])
    await club.post("secretaries", {"name": "Tess"})
    tess = await club.link(2, "secretary")
    await club.post("secretaries/1/leave", token=tess)
    assert refusal(await club.send("name", {"name": "Mine"})) == (401, "link_replaced")
    assert [refusal(await club.ask(links, token)) for token in held] == [(401, "link_replaced")] * 2
    await club.get(links, token_in((await club.get("events", tess))["items"][0]["console"]))


async def test_one_link_enters_every_event_from_any_device(hall):
    club = await Secretary.found(hall)
    link, listed, opened = await club.link(2), await club.event(None, [1, 2]), await club.event(None, [])
    for event, player in (listed, 2), (opened, 1):
        places = await asyncio.gather(*(club.post(f"events/{event['id']}/play", token=link) for _ in range(3)))
        assert places == [places[0]] * 3
        me = await club.get(f"/v1/tournaments/{event['id']}/me", places[0]["token"])
        assert [me["player"][name] for name in ("player", "name", "member")] == [player, "Bo", 2]
    closed = await club.event(None, [1], open=False, settings={"joining": True})
    assert refusal(await club.send(f"events/{closed['id']}/play", token=link)) == (409, "joining_closed")
    assert refusal(await club.send(f"/v1/tournaments/{closed['id']}/join", {"name": "BO"})) == (409, "name_taken")
    await club.post("members/2/leave")
    assert refusal(await club.send(f"events/{opened['id']}/play", token=link)) == (401, "link_replaced")
    await club.post("members/2/link")
    assert refusal(await club.ask("me", link)) == (401, "link_replaced")
    assert (await club.get("me", await club.link(2)))["name"] == "Bo"


async def test_a_link_that_an_account_has_claimed_is_good_only_with_that_account(hall):
    club, ann, thief = await Secretary.found(hall), await sign_up(hall), await sign_up(hall)
    link, event = await club.link(1), await club.event(None)
    claimed = await club.post("claim", {"account": ann.token}, link)
    assert refusal(await club.ask("me", link)) == (409, "link_claimed")
    assert refusal(await club.send("claim", {"account": thief.token}, link)) == (409, "link_claimed")
    assert refusal(await club.send("claim", {"account": ann.token}, await club.link(2))) == (409, "account_entered")
    laptop = await ann.other_device()
    [own] = await laptop.get("/v1/account/clubs")
    place = await club.post(f"events/{event['id']}/play", token=own["token"])
    assert (await club.get(f"/v1/tournaments/{event['id']}/me", place["token"]))["player"]["account"] == ann.id
    await ann.post("/v1/account/sign-out", {})
    assert refusal(await club.ask("me", claimed["token"])) == (401, "signed_out")
    await club.post("members/1/link")
    assert await laptop.get("/v1/account/clubs") == []


async def test_members_are_read_from_a_list_and_namesakes_are_refused(hall):
    club = await Secretary.found(hall)
    listed = "Name;Rating\nZoë Müller;1600\nŁukasz;\n".encode()
    answer = await hall.http.post(f"{club.path}/members/reading", content=listed, headers=as_bearer(club.token))
    people = [{name: each[name] for name in ("name", "rating")} for each in answer.json()["entrants"]]
    assert refusal(await club.send("members", {"members": [*people, {"name": "ANN"}]})) == (409, "name_taken")
    assert refusal(await club.send("members/2/name", {"name": "Cy"})) == (409, "name_taken")
    await club.post("members", {"members": people})
    members = await club.get("members", offset=6)
    assert [(each["name"], each["rating"]) for each in members["items"]] == [("Zoë Müller", 1600), ("Łukasz", None)]


@pytest.mark.parametrize(("plan", "ratings"), [({}, [1500, 1600, 1700, 9]), ({"seeded": False}, [None, None, None, 9])])
async def test_an_event_that_is_not_seeded_leaves_out_the_lists_ratings_however_members_enter(hall, plan, ratings):
    club = await Secretary.found(hall, ["Ann"])
    rated = {"Bo": 1500, "Cy": 1600, "Di": 1700, "Ed": 1800}
    await club.post("members", {"members": [{"name": name, "rating": rating} for name, rating in rated.items()]})
    event = await club.event(None, [2], format="swiss", **plan)
    path = f"/v1/tournaments/{event['id']}"
    await club.post(f"events/{event['id']}/play", token=await club.link(3))
    await club.post(f"{path}/entrants", {"entrants": [{"name": "Di"}, {"name": "Ed", "rating": 9}]}, event["token"])
    assert [each["rating"] for each in await club.get(f"{path}/players")] == ratings


async def test_clubs_their_changes_and_their_events_are_limited(hall, monkeypatch):
    club = await Secretary.found(hall)
    limits = ClientLimits(replace(hall.context.limits, clubs=1, club_changes=2, club_events=1))
    for name, value in {"club_founders": "anyone", "rate_limits": True, "client_limits": limits}.items():
        monkeypatch.setattr(hall.context, name, value)
    plan = {"name": "Evening", "format": "swiss", "rules": "gin"}
    for ask, code in (
        (lambda: hall.http.post("/v1/clubs", json=CLUB), "too_many_clubs"),
        (lambda: club.send("events", plan), "too_many_events"),
        (lambda: club.send("name", {"name": "New"}), "too_many_changes"),
    ):
        assert (await ask()).is_success
        assert refusal(await ask()) == (429, code)


async def test_the_reading_of_lists_is_limited_in_rate_and_in_how_many_are_in_hand(hall, monkeypatch):
    club = await Secretary.found(hall)
    event = await club.event(None)
    monkeypatch.setattr(hall.context, "rate_limits", True)
    monkeypatch.setattr(hall.context, "client_limits", ClientLimits(replace(hall.context.limits, lists=1, uploads=1)))
    begun, may_end = threading.Event(), threading.Event()

    def slowly(*given):
        begun.set()
        may_end.wait(30)
        return examine(*given)

    def read(path=f"{club.path}/members/reading", token=club.token):
        return hall.http.post(path, content=b"Gus\nHal\n", headers=as_bearer(token))

    monkeypatch.setattr(members_routes, "examine", slowly)
    first = asyncio.create_task(read())
    await asyncio.to_thread(begun.wait, 30)
    second = await read(f"/v1/tournaments/{event['id']}/entrants/reading", event["token"])
    may_end.set()
    assert ((await first).status_code, refusal(second)) == (200, (429, "too_many_uploads"))
    assert refusal(await read()) == (429, "too_many_lists")


async def test_the_operator_hides_a_club(hall):
    club = await Secretary.found(hall)
    act = {"act": "hide", "subject": club.id, "author": "Dee", "reason": "Spam"}
    assert (await hall.http.get("/v1/clubs")).json()["items"][0]["id"] == club.id
    assert (await club.post("/v1/moderation/acts", act, hall.operator))["about"] == "club"
    assert club.id not in (await hall.http.get("/v1/clubs")).text
