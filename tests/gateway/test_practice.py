"""Trying a scored hand again."""

import pytest
from msgspec import json

from meldhall.rules import GAMES
from meldhall.rules.notation import move_of, write_move
from meldhall.table import practice
from meldhall.table.playback import Playback
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.routes.tables import practice as route
from tests.hall import open_hall
from tests.hall_fixtures import shared_hall_without_rate_limits
from tests.moderation.operating import Operator

__all__ = ["shared_hall_without_rate_limits"]

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(autouse=True)
def without_the_engine(monkeypatch):
    """`tests/engine/test_house.py` has the replies that it makes."""

    async def loaded(patience):
        return False

    monkeypatch.setattr(route, "engine_loaded", loaded)


async def played(hall, rules, names="AB", **options):
    """A table of one hand that bots have played, and the seq of its deal."""
    seats = [{"name": name, "bot": "greedy"} for name in names]
    table = (await hall.create(rules, seats, options={"max_hands": 1, "max_turns": 8} | options))["id"]
    await hall.until(table, lambda view: view["status"] == "ended")
    return table, next(entry["seq"] for entry in await hall.log(table) if entry["type"] == "dealt")


async def ask(hall, table, at, moves=()):
    return await hall.http.post(f"/v1/tables/{table}/practice", params={"at": at}, json={"moves": moves})


async def tried(hall, table, at, moves=()):
    return (await ask(hall, table, at, moves)).raise_for_status().json()


async def played_out(hall, table, at, choose):
    answer = await tried(hall, table, at)
    while (view := answer["views"][-1])["stage"] == "move":
        assert all(each["exposed"] is None for each in answer["views"])
        answer = await tried(hall, table, at, answer["moves"] + ([choose(view)] if view["legal"] else []))
    return answer


@pytest.mark.parametrize("rules", GAMES)
async def test_a_hand_is_played_out_the_same_each_time_and_nothing_is_stored(hall, rules):
    table, at = await played(hall, rules)
    log = await hall.log(table)
    [start] = (await tried(hall, table, at))["views"]
    real = await hall.view(table, at=at)
    assert (start["seat"], start["board"]) == (real["to_move"], real["board"])
    assert start["hand"] == ([] if rules == "vegas" else real["exposed"]["hands"][start["seat"]])

    end = await played_out(hall, table, at, lambda view: view["legal"][-1])
    assert end["views"][-1]["score"]["hand"] == 1
    assert end["happened"]["points"] == (await hall.view(table))["score"]["points"]
    assert await played_out(hall, table, at, lambda view: view["legal"][-1]) == end
    undone = await tried(hall, table, at, end["moves"][: end["undo"]])
    assert undone["views"][-1]["legal"][-1] == end["moves"][end["undo"]]
    assert await hall.log(table) == log


@pytest.mark.soak
async def test_the_same_moves_end_as_they_did_even_through_a_reshuffle(hall):
    table, tokens = await hall.seated("basic", options={"max_hands": 1, "max_turns": 34})
    at = (view := await hall.turn(table, tokens))["seq"]
    while view["status"] != "ended":
        move = "draw" if "draw" in view["legal"] else f"discard {view['hand'][0]}"
        (await hall.move(table, tokens[view["seat"]], view["seq"], move)).raise_for_status()
        view = await hall.turn(table, tokens)
    playback = await hall.context.backend.playbacks.catch_up(Playback(table), None)
    again = await tried(hall, table, at, [write_move(move_of(play)) for play in playback.table.plays])
    assert "reshuffled" in [entry["type"] for entry in again["entries"]]
    assert [again["views"][-1][key] for key in ("score", "exposed")] == [view["score"], view["exposed"]]


async def test_bots_play_on_a_few_moves_at_a_time_after_the_viewer_has_dropped(hall, monkeypatch):
    monkeypatch.setattr(practice, "MOST_REPLIES", 1)
    table, at = await played(hall, "indian", "ABCD", max_turns=4)
    assert len((await tried(hall, table, at, ["drop"]))["moves"]) == 2
    end = await played_out(hall, table, at, lambda view: "drop")
    assert (end["undo"], len(end["moves"]) > 2) == (0, True)
    monkeypatch.setattr(practice, "MOST_MOVES", 2)
    assert (await ask(hall, table, at, end["moves"][:2])).json()["code"] == "hand_too_long"


async def test_what_cannot_be_tried_is_refused_with_its_cause(hall):
    table, at = await played(hall, "basic")
    last = (await hall.view(table))["seq"]
    for point, moves, code in [
        (1, [], "no_decision"),
        (last, [], "no_decision"),
        (last + 1, [], "no_such_entry"),
        (0, [], "bad_request"),
        (at, ["draw"] * (practice.MOST_MOVES + 1), "bad_request"),
        (at, ["draw", "draw"], "wrong_phase"),
        (at, ["resign", "draw"], "wrong_phase"),
        (at, ["<b>"], "bad_record"),
    ]:
        assert (await ask(hall, table, point, moves)).json()["code"] == code, (point, moves[:2])


async def test_a_masked_name_is_masked(hall):
    table, at = await played(hall, "gin", ["Rudeword", "B"])
    assert "Rudeword" in (await ask(hall, table, at, ["pass"])).text
    await Operator(hall).mask("Rudeword")
    answer = await tried(hall, table, at, ["pass"])
    assert b"Rudeword" not in json.encode(answer)
    assert answer["views"][0]["seats"][0]["name"].startswith("Masked ")


async def test_a_client_is_charged_for_each_try(tmp_path):
    async with open_hall(tmp_path, limits=Limits(requests=200)) as hall:
        table, at = await played(hall, "vegas")
        statuses = [(await ask(hall, table, at)).status_code for _ in range(12)]
    assert set(statuses) == {200, 429}


async def test_master_is_offered_only_where_it_differs_from_strong(hall):
    games = (await hall.http.get("/v1/rules")).json()
    assert [game["name"] for game in games if "master" in game["house_bots"]] == ["gin"]
    assert all(game["house_bots"][-3:] == ["strong", "greedy", "random"] for game in games)
