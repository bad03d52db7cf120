"""Seasons and their events, by the routes."""

import asyncio
import csv
import io
from uuid import uuid4

import pytest

from meldhall.audit import verify
from meldhall.club import events
from meldhall.club.decide import ChangeClub
from meldhall.ratings.model import Skill, rate, rounded_mean
from meldhall.season.events import Scoring
from meldhall.stream.command import command_id, order
from meldhall.tournament.plan import Plan, Settings
from meldhall_services.gateway.routes.clubs.demo import make_demo_club
from tests.clubs.secretary import Secretary
from tests.players.people import refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")


def sheet(answer):
    return list(csv.reader(io.StringIO(answer.raise_for_status().content.decode("utf-8-sig"))))


@pytest.mark.parametrize("hall", ["sqlite", "postgres"], indirect=True)
async def test_events_add_up_to_a_table_histories_ratings_and_sheets(hall):
    club = await Secretary.found(hall, ["Ann", "Bo", "=Cy"])
    season = await club.season(places=[5, 3, 1], coming=1, best=2)
    await club.evening(season, ["Ann", "Guest", "Bo"])
    await club.evening(season, ["Bo", "Ann"])
    await club.evening(season, ["=Cy", "Ann"])
    await club.evening(None, ["=Cy", "Bo"])  # a friendly
    unclosed = await club.evening(season, ["Bo", "=Cy"], close=False)
    assert await club.table(season) == [(1, "Ann", 10), (2, "Bo", 8), (3, "=Cy", 6)]

    ann = await club.get("members/1")
    assert [(each["place"], each["points"], each["counts"]) for each in ann["history"]] == [
        *((2, 4, False), (2, 4, True), (1, 6, True))
    ]
    assert {other["name"] for match in ann["history"][2]["matches"] for other in match["opponents"]} == {"Guest", "Bo"}
    assert [list(each.values())[1:] for each in ann["head_to_head"]] == [["Bo", 1, 0, 1], ["=Cy", 0, 0, 1]]

    skills = dict.fromkeys(["Ann", "Bo", "=Cy"], Skill())
    for pair in ("Ann", "Bo"), ("Bo", "Ann"), ("=Cy", "Ann"):  # the guest's matches are not rated
        after = rate([skills[name] for name in pair], [1, 2])
        skills |= {name: rounded_mean([skill]) for name, skill in zip(pair, after, strict=True)}
    board = (await club.get("ratings", rules="gin"))["items"]
    assert [(each["name"], each["rating"]) for each in board] == [(n, skills[n].rating) for n in ("=Cy", "Bo", "Ann")]

    assert sheet(await club.ask(f"/v1/seasons/{season}/standings.csv"))[1:] == [
        ["1", "1", "Ann", "10", "3", "6", "4", "4", "3"],
        ["2", "2", "Bo", "8", "2", "2", "6", "", ""],
        ["3", "3", "'=Cy", "6", "1", "", "", "6", ""],
    ]
    results = sheet(await club.ask(f"/v1/seasons/{season}/results.csv"))
    assert len(results) == 1 + 2 * 5
    assert ["3", "Evening", "1", "1", "3", "'=Cy", "100", "1", "reported"] in results
    assert sheet(await club.ask("ratings.csv"))[1][:4] == ["gin", "1", "3", "'=Cy"]

    listed = (await club.get("events"))["items"]
    assert [(each["number"], each["status"], each["winners"]) for each in listed[:3]] == [
        *((4, "playing", []), (None, "closed", ["=Cy"]), (3, "closed", ["=Cy"]))
    ]
    assert {each["console"] for each in listed} == {None}
    assert refusal(await club.send(f"seasons/{season}/end")) == (409, "events_in_play")
    await club.post(f"events/{unclosed}/drop", {"reason": "Snow"})
    await club.post(f"seasons/{season}/end")
    assert (await club.get(f"/v1/seasons/{season}"))["ended"]
    late = {"name": "Late", "format": "swiss", "rules": "gin", "season": season}
    assert refusal(await club.send("events", late)) == (409, "season_ended")
    report = verify(await club.log(season), proof=await club.proof(season))
    assert (report.verdict, [flag.reason for flag in report.flags], report.inclusion.stream) == (
        "flagged",
        ["Snow"],
        season,
    )


async def test_whoever_did_not_come_has_no_points_and_takes_no_place(hall):
    club = await Secretary.found(hall, ["Ann", "Bo"])
    season = await club.season(coming=1)
    event = await club.event(season)
    path = f"/v1/tournaments/{event['id']}"
    await club.post(f"{path}/start", {"round": 1}, event["token"])
    await club.post(f"{path}/results", {"round": 1, "table": 1, "absent": [1]}, event["token"])
    await club.post(f"{path}/close", None, event["token"])
    assert await club.table(season) == [(1, "Bo", 2)]
    assert (await club.get("members/2"))["head_to_head"] == []


async def test_a_renamed_or_merged_member_and_a_guest_who_joins_keep_their_points(hall):
    club = await Secretary.found(hall, ["Ann", "Jon", "John"])
    season = await club.season()
    await club.evening(season, ["Jon", "Ann"])
    await club.evening(season, ["John", "Ann"])
    with_guest = await club.evening(season, ["Zed", "Ann"])
    assert refusal(await club.send("merge", {"keep": 1, "merge": 2})) == (409, "two_people")
    await club.post("merge", {"keep": 3, "merge": 2})
    await club.post("members/1/name", {"name": "Annie"})
    await club.post("members", {"members": [{"name": "annie"}, {"name": "Zed"}], "skip_known": True})
    guests = f"events/{with_guest}/guests"
    assert refusal(await club.send(guests, {"player": 2, "member": 4})) == (409, "no_guest")
    assert refusal(await club.send(guests, {"player": 1, "member": 1})) == (409, "two_people")
    await club.post(guests, {"player": 1, "member": 4})
    assert await club.table(season) == [(1, "John", 4), (2, "Annie", 3), (3, "Zed", 2)]
    john = await club.get("members/2")
    assert (john["number"], john["events"], john["ratings"][0]["matches"]) == (3, 2, 2)
    await club.post(f"seasons/{season}/end")
    report = verify(await club.log(season))
    assert [note.message for note in report.notes if note.code != "result"] == [
        "The points of Jon go to John",
        "Ann is now called Annie",
        "The points of Zed, a guest at event 3, go to member 4",
    ]
    assert [(each.name, each.points) for each in report.streams[0].standings] == [("John", 4), ("Annie", 3), ("Zed", 2)]


async def test_what_a_crash_left_undone_is_done_by_the_next_readers(hall):
    club, season = await Secretary.found(hall), "season-left"
    plan = Plan(name="Evening", format="swiss", rules="gin", play="cards")
    for change in (
        events.SeasonAnnounced(season, "Winter", Scoring()),
        events.EventPlanned(f"{season}-e1", season, plan, Settings(), (2, 3), False),
    ):
        await hall.context.backend.caller.ask(order(club.id, ChangeClub(change), command_id(change.name())))
    assert await hall.context.backend.store.heads([season, f"{season}-e1"]) == {}
    await asyncio.gather(*(club.get() for _ in range(5)))
    assert await hall.context.backend.store.heads([season, f"{season}-e1"]) == {season: 2, f"{season}-e1": 2}
    players = await club.get(f"/v1/tournaments/{season}-e1/players")
    assert [(each["name"], each["member"]) for each in players] == [("Bo", 2), ("Cy", 3)]


async def test_a_repeated_request_makes_one_season_and_one_event(hall):
    club, key = await Secretary.found(hall), str(uuid4())
    seasons = await asyncio.gather(*(club.post("seasons", {"name": "Winter"}, key=key) for _ in range(2)))
    plan = {"name": "Evening", "format": "swiss", "rules": "gin", "season": seasons[0]["id"]}
    made = [*await asyncio.gather(*(club.post("events", plan, key=key) for _ in range(2)))]
    made.append(await club.post("events", plan, key=key))
    assert seasons[0] == seasons[1]
    assert made == [made[0]] * 3
    assert [each["events"] for each in (await club.get())["seasons"]] == [1]


async def test_an_event_or_scoring_that_cannot_be_is_refused_and_leaves_nothing(hall):
    club = await Secretary.found(hall, [f"Member {number}" for number in range(65)])
    plan = {"name": "Evening", "format": "swiss", "rules": "gin", "season": await club.season()}
    for wrong, expected in (
        ({"format": "round-robin"}, (409, "tournament_full")),
        ({"unlisted": True}, (400, "bad_plan")),
        ({"rules": "whist"}, (400, "unknown_rules")),
        ({"members": [66]}, (404, "unknown_member")),
        ({"season": "season-other"}, (404, "unknown_season")),
    ):
        assert refusal(await club.send("events", plan | wrong)) == expected
    for scoring in {"places": [1, 2]}, {"by": "match", "places": [2]}, {"win": 2}:
        assert refusal(await club.send("seasons", {"name": "Odd", "scoring": scoring})) == (400, "bad_scoring")
    view = await club.get()
    assert (view["events"], len(view["seasons"])) == (0, 1)
    event = await club.event(plan["season"], [], play="online")
    bots = {"entrants": [{"name": f"Bot {number}", "bot": "random"} for number in range(9)]}
    answer = await club.send(f"/v1/tournaments/{event['id']}/entrants", bots, event["token"])
    assert refusal(answer) == (409, "tournament_full")


async def test_the_demo_has_one_club_with_a_season_under_way_however_often_it_starts(hall):
    for _ in range(2):
        await make_demo_club(hall.context)
    [club] = [each for each in (await hall.http.get("/v1/clubs")).json()["items"] if each["name"].startswith("Demo")]
    [season] = (await hall.http.get(f"/v1/clubs/{club['id']}")).json()["seasons"]
    view = (await hall.http.get(f"/v1/seasons/{season['id']}")).json()
    assert (view["counted"], view["awaited"], len(view["rows"])) == (3, 1, 6)
