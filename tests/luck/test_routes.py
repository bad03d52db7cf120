"""The check on luck at a server, by its routes and by `meldhall luck`."""

import asyncio
import json

import pytest

from tests.cli.inline import meldhall
from tests.gateway.scenes import BOTS, Evening
from tests.hall import as_bearer, eventually
from tests.players.conftest import hall, sign_up
from tests.players.people import resign, seated

__all__ = ["hall", "sign_up"]

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def luck(hall, path, token, **query):
    async def look():
        answer = await hall.http.get(f"{path}/luck", headers=as_bearer(token), params=query)
        return not (report := answer.raise_for_status().json())["pending"] and report

    return await eventually(look)


async def test_nothing_of_a_hand_in_play_is_in_a_report_and_it_counts_once_scored(hall, sign_up):
    ann, bo = await sign_up(), await sign_up("Bo")
    table, tokens = await seated(hall, [ann, bo], "basic", unlisted=True)
    path = f"/v1/players/{ann.id}"
    before = await luck(hall, path, hall.operator)
    for _ in range(4):
        view = await hall.turn(table, tokens)
        token = tokens[view["seat"]]
        (await hall.move(table, token, view["seq"], "draw")).raise_for_status()
        view = await hall.view(table, token)
        discard = next(move for move in view["legal"] if move.startswith("discard"))
        (await hall.move(table, token, view["seq"], discard)).raise_for_status()
    assert await luck(hall, path, hall.operator) == before
    assert (before["tables"], before["hands"], before["unsound"]) == (1, 0, 0)
    await resign(hall, table, tokens[0])
    after = await luck(hall, path, hall.operator)
    assert ([each["draws"] for each in after["players"]], after["hands"], after["among"]) == ([2], 1, 1_000)
    assert (await hall.http.get(f"{path}/luck", headers=as_bearer(ann.token))).status_code == 403


async def test_a_director_gets_what_anyone_can_work_out_from_the_log(hall, tmp_path):
    plan = {"rules": "gin", "rounds": 1, "options": {"max_hands": 1, "max_turns": 8}}
    evening, other = await Evening.open(hall, BOTS, **plan), await Evening.open(hall, BOTS)
    await evening.direct("start", {"round": 1})
    await evening.until("finished")
    report = await luck(hall, evening.path, evening.director, among=7)
    assert (sorted(each["name"] for each in report["players"]), report["among"]) == (["Greedy", "Random"], 7)
    assert sum(each["draws"] + each["choices"] for each in report["players"]) > 0
    assert (await hall.http.get(f"{evening.path}/luck", headers=as_bearer(other.director))).status_code == 403

    (log := tmp_path / "cup.jsonl").write_bytes((await hall.http.get(f"{evening.path}/log")).content)
    link = f"{hall.url}/tournaments/{evening.id}/direct#{evening.director}"
    for source in (log, log), ("--tournament", link):
        done = await asyncio.to_thread(meldhall, "luck", *source, "--among=7", "--json")
        assert json.loads(done.stdout) == report
    shown = (await asyncio.to_thread(meldhall, "luck", log, "--among=7")).stdout
    assert "1 scored hand at 1 table" in shown
    assert "within what chance may give any of 7 honest players" in shown


async def test_the_command_says_what_it_cannot_weigh(tmp_path):
    (record := tmp_path / "game.txt").write_text("rules: gin\nplayers: Ann, Bo\n")
    assert "Give the table's log" in meldhall("luck", record, expect=1).stderr
    assert "Name the logs" in meldhall("luck", record, "--account=Ann", expect=2).stderr
