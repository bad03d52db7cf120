"""A season's log: honest, forged by the holder of the server's key, and through the operator's commands."""

import copy
from types import SimpleNamespace

import pytest
import pytest_asyncio

from meldhall.audit import verify
from tests.audit.forgery import as_file, entries_of, find, resigned, without
from tests.clubs.secretary import Secretary
from tests.gateway.scenes import Evening
from tests.ledger.scenes import club as serving
from tests.ledger.scenes import command

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def played(tmp_path_factory):
    """Two evenings with real cards and one online between two house bots."""
    home = tmp_path_factory.mktemp("played") / "home"
    async with serving(home) as hall:
        club = await Secretary.found(hall)
        season = await club.season()
        await club.evening(season, ["Ann", "Bo"])
        await club.evening(season, ["Cy", "Ann"])
        plan = {"play": "online", "rules": "vegas", "options": {"max_hands": 1}, "settings": {"auto_close": True}}
        online = Evening(hall, await club.event(season, [], **plan))
        await online.direct("entrants", {"entrants": [{"name": name, "bot": "greedy"} for name in "XY"]})
        await online.direct("start", {"round": 1})
        await online.until("closed")
        unfinished = await club.log(season)
        await club.post(f"seasons/{season}/end")
        await club.proof(season)
        log, audit = await club.log(season), await club.get(f"/v1/seasons/{season}/audit")
        pages = [await club.get(route) for route in ("", "events", "members/1", f"/v1/seasons/{season}")]
        await command("monitor", hall.url, "--logs", "--once", "--state", home.parent / "monitor")
    return SimpleNamespace(**locals())


def streams(log):
    found = {}
    for entry in entries_of(log):
        found.setdefault(entry["stream"], []).append(entry)
    return list(found.values())


def judged(*parts):
    report = verify(as_file([entry for part in parts for entry in part]))
    return report.failure.code if report.failure else report.verdict


async def test_one_download_verifies_and_gives_the_table_and_whose_word_each_result_is(played, tmp_path):
    (tmp_path / "season.jsonl").write_bytes(played.log)
    said = await command("verify", tmp_path / "season.jsonl")
    assert [line.split() for line in said.split("events:\n")[1].splitlines()[:3]] == [
        *(["1", "3.00", "Ann"], ["2", "2.00", "Cy"], ["3", "1.00", "Bo"])
    ]
    assert "verified" in said
    assert "1 only reported" in said
    assert [each["kind"] for each in played.audit["streams"]] == ["season", *["tournament"] * 3, "table"]
    assert played.audit["verdict"] == "verified"
    unfinished = verify(played.unfinished)
    assert ([gap.code for gap in unfinished.gaps], len(unfinished.streams[0].standings)) == (["unfinished"], 3)


async def test_an_event_or_a_table_that_is_left_out_is_missed(played):
    season, first, second, third, table = streams(played.log)
    assert judged(season, second, first, third, table) == "verified"
    for parts, code in (
        ((season, first, third, table), "absent_event"),
        ((season, first, second, third), "absent_table"),
    ):
        report = verify(as_file([entry for part in parts for entry in part]))
        assert (report.verdict, [gap.code for gap in report.gaps]) == ("incomplete", [code])
    assert judged(first) == "verified"


async def test_an_event_that_is_written_out_of_the_season_fails(played):
    season, first, second, third, table = streams(played.log)
    forged = copy.deepcopy(without(season, find(season, "event_added", 1), find(season, "event_counted", 1)))
    assert judged(resigned(forged), first, third, table) == "bad_season"
    forged[-1]["data"]["standings"] = [
        {"member": 1, "place": 1, "hundredths": 200},
        {"member": 2, "place": 2, "hundredths": 100},
    ]
    assert judged(resigned(forged), first, third, table) == "wrong_event"  # the third's plan has its number
    assert judged(resigned(forged), first, second) == "wrong_event"
    assert judged(resigned(without(season, find(season, "event_counted", 2))), first, second) == "bad_season"


async def test_an_altered_standing_or_result_fails_though_signed_anew(played):
    season, first, *rest = streams(played.log)
    assert judged(resigned(season), first, *rest) == "verified"
    forged = copy.deepcopy(season)
    forged[-1]["data"]["standings"][0]["hundredths"] += 100
    assert judged(resigned(forged), first, *rest) == "bad_season"

    forged = copy.deepcopy(season)
    find(forged, "event_counted")["data"]["meetings"][0]["source"] = "online"
    assert judged(resigned(forged), first, *rest) == "wrong_result"

    event = copy.deepcopy(first)
    entered = find(event, "result_entered")["data"]
    entered["totals"] = [total + 1 for total in entered["totals"]]
    event = resigned(event)
    assert judged(season, event, *rest) == "wrong_event"
    forged = copy.deepcopy(season)
    find(forged, "event_counted")["data"]["hash"] = event[-1]["hash"]
    assert judged(resigned(forged), event, *rest) == "wrong_result"


async def test_it_survives_a_rebuild_a_backup_and_an_import(played, tmp_path):
    assert ": 2 verified\n" in await command("verify", "--store", "--home", played.home)  # the club and its season
    assert (await command("export", played.season, "--home", played.home)).encode() == played.log
    await command("backup", tmp_path / "backup", "--home", played.home)
    await command("restore", tmp_path / "backup", "--home", tmp_path / "restored")
    await command("rebuild", "--home", tmp_path / "restored")
    async with serving(tmp_path / "restored") as hall:
        club = Secretary(hall, {"id": played.club.id, "token": played.club.token})
        routes = "", "events", "members/1", f"/v1/seasons/{played.season}"
        assert [await club.get(route) for route in routes] == played.pages
        await club.post("name", {"name": "Still ours"})
    (tmp_path / "season.jsonl").write_bytes(played.log)
    await command("import", tmp_path / "season.jsonl", "--home", tmp_path / "other")
    async with serving(tmp_path / "other") as hall:
        assert (await hall.http.get(f"/v1/seasons/{played.season}")).json() == played.pages[-1]
