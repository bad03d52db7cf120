"""What the first release stored opens, replays and verifies. These files are never made again.

`make_format.py` made them, and says what happens in each. Their keys are for this test alone.
"""

import json
import shutil
from pathlib import Path

import asyncpg
import pytest

from meldhall.audit import verify
from meldhall.reading.projection import rebuild
from meldhall.record import check
from meldhall.store.interface import Search
from meldhall.system.clocks import wall_clock
from meldhall_services.runtime.keys import load_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored
from tests.cli.inline import meldhall
from tests.cli.running import meldhall as in_a_process
from tests.hall import open_hall

KEPT = Path(__file__).parent / "format-1"
EXPECTED = json.loads((KEPT / "expected.json").read_text())
TABLES = [name for name in EXPECTED["logs"] if name != "tournament"]


def ending(name):
    return json.loads((KEPT / f"{name}.jsonl").read_bytes().splitlines()[-1])


def test_the_kept_log_of_a_week_with_real_cards_verifies():
    report = verify((KEPT.parent / "format-real-cards" / "week.jsonl").read_bytes())
    assert (report.failure, report.gaps, report.streams[0].results.reported) == (None, [], 3)


@pytest.mark.parametrize("name", EXPECTED["logs"])
def test_a_log_verifies(name):
    report, expected = verify((KEPT / f"{name}.jsonl").read_bytes(), keys=[EXPECTED["key"]]), EXPECTED["logs"][name]
    assert (report.verdict, report.entries, report.hands) == (
        expected["verdict"],
        expected["entries"],
        expected["hands"],
    )


@pytest.mark.parametrize("name", TABLES)
def test_a_tables_log_replays_and_its_record_gives_the_same_totals(name):
    totals = ending(name)["data"]["totals"]
    shown = meldhall("replay", KEPT / f"{name}.jsonl", "--at", ending(name)["seq"]).output.split()
    assert set(map(str, totals)) <= set(shown)
    assert list(check((KEPT / f"{name}.rummy").read_bytes()).totals) == totals


@pytest.fixture(params=["sqlite", "postgres", "backup"])
async def installation(request, tmp_path):
    home, database_url = tmp_path / "home", None
    if request.param == "backup":
        assert in_a_process("restore", KEPT / "meldhall.backup", home=home).returncode == 0
    else:
        shutil.copytree(KEPT / "home", home)
    if request.param == "postgres":
        database = await asyncpg.connect(database_url := request.getfixturevalue("database_url"))
        await database.execute((KEPT / "postgres.sql").read_text("utf-8"))
        await database.close()
    return home, database_url


async def test_a_store_gives_the_same_logs_and_its_unfinished_table_plays_on(installation):
    home, database_url = installation
    async with open_hall(home, database_url, keys=load_keys(home), now=lambda: EXPECTED["at"]) as hall:
        for name, log in EXPECTED["logs"].items():
            kind = "tables" if name in TABLES else "tournaments"
            exported = await hall.http.get(f"/v1/{kind}/{log['id']}/log")
            assert exported.content == (KEPT / f"{name}.jsonl").read_bytes()
            assert log["id"] in [item["id"] for item in (await hall.http.get(f"/v1/{kind}?limit=100")).json()["items"]]
        listed = {each["id"]: each["ending"] for each in (await hall.http.get("/v1/tables?limit=100")).json()["items"]}
        assert listed[EXPECTED["logs"]["abandoned"]["id"]]["how"] == "abandoned"
        for name in TABLES:
            assert (await hall.view(EXPECTED["logs"][name]["id"]))["places"] == ending(name)["data"]["places"]

        table, tokens, hands = EXPECTED["unfinished"].values()
        assert [(await hall.view(table, token))["hand"] for token in tokens] == hands
        await hall.play(table, tokens)
        report = verify((await hall.http.get(f"/v1/tables/{table}/log")).content, keys=[EXPECTED["key"]])
        assert (report.verdict, report.hands) == ("verified", 2)


async def test_the_upgrade_tells_who_played_at_each_table_as_a_rebuild_does(installation):
    home, database_url = installation

    async def shelves(store):
        found = [await store.search(Search(kind="table", played_by=each, limit=100)) for each in ("people", "bots")]
        return [[each.stream for each in shelf] for shelf in found]

    async with stored(Installation(home, database_url)) as store:
        upgraded = await shelves(store)
        async for _ in rebuild(store, wall_clock):
            pass
        assert upgraded == await shelves(store)
    assert EXPECTED["unfinished"]["id"] in upgraded[0]


def test_the_terminals_replay_says_how_a_match_ended_and_what_a_correction_replaced(tmp_path):
    assert "The match was abandoned" in meldhall("replay", KEPT / "abandoned.jsonl").output
    entries = map(json.loads, (KEPT / "tournament.jsonl").read_bytes().splitlines())
    [table] = {entry["data"]["table"] for entry in entries if entry["type"] == "result_corrected"}
    shutil.copytree(KEPT / "home", tmp_path / "home")
    assert "The director corrected the result" in meldhall("replay", table, "--home", tmp_path / "home").output
