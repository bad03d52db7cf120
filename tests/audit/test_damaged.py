"""A stored entry was altered: the audit says so, and the log is still given, without a card that is hidden."""

import asyncio
import sqlite3
from contextlib import closing
from functools import cache

import pytest

from meldhall.audit import verify
from meldhall.store.interface import Row
from meldhall_services.gateway.audits import SETTLED_MS
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.audit import games
from tests.audit.altering import altered, put, rows_of_log, rows_of_table
from tests.audit.forgery import entries_of
from tests.cli.inline import meldhall
from tests.cli.installations import flags, holding
from tests.hall import open_hall
from tests.table.felt import Felt

CHANGES = {
    "a move that cannot be replayed": ("discarded", '"card":"', '"card":"Z', 0),
    "broken JSON": ("discarded", '"data":', '"data"', 0),
    "an unknown type": ("discarded", "discarded", "thrown", 0),
    "the first entry made a deal": ("opened", '"type":"opened"', '"type":"dealt"', 0),
    "the first entry broken": ("opened", "{", "", 0),
    "the hand in play numbered as a scored one": ("dealt", '"hand":2', '"hand":1', 1),
    "the score numbered as a later one": ("hand_scored", '"hand":1', '"hand":9', 0),
    "a move made a score": ("discarded", "discarded", "hand_scored", -1),
}


@cache
def in_second_hand():
    felt = Felt("gin", options={"target": 1000}).dealt()
    return games.play_on(felt, until=lambda felt: felt.table.match.hands == 2 and len(felt.table.plays) > 5)


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path, roles=()) as hall:
        yield hall


async def failure_and_log(hall, path):
    report = (await hall.http.get(f"/v1{path}/audit")).raise_for_status().json()
    assert report["verdict"] == "failed"
    assert (await hall.http.get(f"{path}/audit")).status_code == 200
    return report["failure"], (await hall.http.get(f"/v1{path}/log")).raise_for_status().content


def require_nothing_hidden(log, table):
    assert table.root.encode() not in log
    assert table.link.encode() not in log
    assert log.count(b'"secret"') <= 1


@pytest.mark.parametrize("stream", ["p-abcdefgh23456777", "club-abcdefgh23456777", "r-abcdefgh23456777", "moderation"])
async def test_a_private_stream_whose_first_entry_is_broken_is_not_taken_for_a_public_one(hall, stream):
    rows, _ = altered(rows_of_table(in_second_hand()), *CHANGES["the first entry broken"])
    await put(hall.node.store, {stream: rows})
    for kind in "tables", "tournaments", "seasons":
        for part in "log", "audit":
            assert (await hall.http.get(f"/v1/{kind}/{stream}/{part}")).status_code == 404


@pytest.mark.parametrize("change", CHANGES)
async def test_an_altered_table_fails_its_audit_and_its_log_hides_the_hand_in_play(hall, change):
    felt = in_second_hand()
    rows, seq = altered(rows_of_table(felt), *CHANGES[change])
    await put(hall.node.store, {"t-felt": rows})
    failure, log = await failure_and_log(hall, "/tables/t-felt")
    assert failure["line"] == verify(log).failure.line == seq
    assert log.count(b"\n") == len(rows)
    require_nothing_hidden(log, felt.table)
    for path in ("", "/replay?hand=2"):
        assert b'"exposed":{' not in (await hall.http.get(f"/v1/tables/t-felt{path}")).content


@pytest.mark.parametrize("back_end", ["sqlite", "postgres"])
async def test_a_table_that_lost_a_row_is_given_with_its_scored_hand(tmp_path, request, back_end):
    database = request.getfixturevalue("database_url") if back_end == "postgres" else None
    felt = in_second_hand()
    rows = rows_of_table(felt)
    async with open_hall(tmp_path, database, roles=()) as hall:
        await put(hall.node.store, {"t-felt": rows[:9] + rows[10:]})
        failure, log = await failure_and_log(hall, "/tables/t-felt")
        assert (await hall.http.get("/v1/tournaments/t-felt/log")).status_code == 404
    assert (failure["seq"], failure["code"]) == (11, "out_of_order")
    honest = games.exported(felt)
    assert entries_of(log) == honest[:9] + honest[10:]


async def test_damage_in_a_secret_that_is_withheld_fails_too(hall):
    first, *rest = rows_of_table(in_second_hand())
    await put(hall.node.store, {"t-felt": [Row(1, first.entry, first.secret[1:], None), *rest]})
    failure, log = await failure_and_log(hall, "/tables/t-felt")
    assert failure["code"] == "unreplayable"
    assert entries_of(log) == games.exported(in_second_hand())


@pytest.mark.parametrize(("which", "kind"), [(0, "created"), (0, "round_started"), (1, "bet")])
async def test_a_tournament_fails_and_is_given_whole_when_it_or_a_table_was_altered(hall, tmp_path, which, kind):
    plan = "--tournament knockout --rules vegas --option max_hands=1 --players 3 --seed 1"
    await asyncio.to_thread(meldhall, "simulate", *plan.split(), "--out", tmp_path / "cup")
    honest = (tmp_path / "cup").read_bytes()
    streams = rows_of_log(entries_of(honest))
    cup, victim = next(iter(streams)), list(streams)[which]
    streams[victim], seq = altered(streams[victim], kind, kind, "other")
    await put(hall.node.store, streams)
    failure, log = await failure_and_log(hall, f"/tournaments/{cup}")
    assert (failure["stream"], failure["seq"], failure["code"]) == (victim, seq, "bad_hash")
    assert sum(line not in honest for line in log.splitlines()) == 1
    assert log.count(b"\n") == honest.count(b"\n")


async def test_an_entry_that_is_altered_under_a_running_server_is_found_by_a_later_audit(tmp_path):
    time = [0]
    async with open_hall(tmp_path, roles=(), now=lambda: time[0]) as hall:
        await put(hall.node.store, rows_of_log(games.short()))
        assert (await hall.http.get("/v1/tables/t-felt/audit")).json()["verdict"] == "verified"
        with closing(sqlite3.connect(tmp_path / SQLITE_FILE, isolation_level=None)) as database:
            database.execute("DROP TRIGGER events_refuse_update")
            database.execute("UPDATE events SET entry = 'lost' WHERE secret IS NOT NULL")
        time[0] += SETTLED_MS
        failure, _ = await failure_and_log(hall, "/tables/t-felt")
    assert failure["code"] == "malformed"


@pytest.mark.parametrize("name", ["Ann", "Eve"])
def test_the_replay_of_a_stored_table_warns_only_if_it_was_altered(tmp_path, name):
    home = flags(holding(tmp_path, Felt().dealt(), change=lambda text: text.replace('"Ann"', f'"{name}"')))
    assert ("fails its audit" in meldhall("replay", "t-felt", *home).stderr) == (name == "Eve")


def test_export_gives_a_damaged_log_and_says_so(tmp_path):
    felt = in_second_hand()
    home = flags(holding(tmp_path, felt, change=lambda text: text.replace('"seq":9,', '"seq":9')))
    exported = meldhall("export", "t-felt", *home)
    assert "exported as it is stored" in exported.stderr
    assert verify(exported.stdout_bytes).failure.seq == 9
    require_nothing_hidden(exported.stdout_bytes, felt.table)
    assert "cannot be replayed" in meldhall("export", "t-felt", "--record", *home, expect=1).stderr
