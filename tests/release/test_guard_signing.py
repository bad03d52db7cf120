"""Signed moves beside the release: its verifier passes them, its bot plays against them, and its server is played."""

import asyncio
import json

import pytest

from meldhall.audit import verify
from meldhall.bots import strategy
from meldhall.client import HouseBot, create_table, play
from tests.audit.forgery import as_file
from tests.audit.signed_games import HONEST
from tests.release.deployment import Deployment
from tests.release.evening import GAMES
from tests.release.released import TODAY, released

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]

OPTIONS = {"max_hands": 2, "max_turns": 12}


def releases_verdict(log, folder, status=0):
    (path := folder / "log.jsonl").write_bytes(log)
    return json.loads(released().run("verify", "--json", path, status=status))["verdict"]


def test_todays_bot_signs_against_the_releases_on_sqlite_and_both_verifiers_pass_the_log(tmp_path):
    async def both(url, rules):
        table = await create_table(url, rules, ["Ann", "Bo"], options=OPTIONS)
        old = asyncio.to_thread(released().run, "bot", table.invitations[1], home=tmp_path / "old")
        report, said = await asyncio.gather(play(table.invitations[0], strategy("greedy"), folder=tmp_path), old)
        assert (report.notices, b"takes place" in said) == ((), True)
        return table.id

    with Deployment(tmp_path / "home").served_by(TODAY) as server:
        for rules in GAMES:
            log = server.download(f"tables/{asyncio.run(both(server.url, rules))}/log")
            report = verify(log)
            [key], unsigned = report.streams[0].seat_keys, report.streams[0].unsigned_moves
            assert (key.seat, bool(key.entries), unsigned[0], bool(unsigned[1])) == (0, True, 0, True)
            assert report.verdict == releases_verdict(log, tmp_path) == "verified"


def test_todays_bot_plays_unsigned_at_the_releases_server_on_sqlite(tmp_path):
    async def one_table(url):
        table = await create_table(url, "gin", ["Ann", HouseBot("greedy")], options=OPTIONS)
        return table.id, await play(table.invitations[0], strategy("greedy"), folder=tmp_path)

    with Deployment(tmp_path / "home").served_by(released()) as server:
        table, report = asyncio.run(one_table(server.url))
        assert [notice.code for notice in report.notices] == ["key_left_out"]
        assert verify(server.download(f"tables/{table}/log")).verdict == "verified"


@pytest.mark.parametrize("game", HONEST, ids=lambda game: game.__name__)
def test_the_releases_verifier_gives_a_signed_log_todays_verdict(game, tmp_path):
    assert releases_verdict(as_file(game()), tmp_path, 2 if HONEST[game] == "incomplete" else 0) == HONEST[game]
