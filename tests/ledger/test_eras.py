"""A restore, an annulment and a new key each begin an era, which followers and monitors are told of."""

import asyncio
import json
import shutil
from contextlib import aclosing

import pytest

from meldhall.audit import verify
from meldhall.client import NewEra, follow
from meldhall_services.runtime.keys import SIGNING_KEY
from tests.audit.forgery import as_file, public_key
from tests.ledger.scenes import about, checkpoint, club, command, finish, leaves, proof, witnessing


async def test_a_restore_keeps_the_backups_leaves_and_tells_who_had_seen_more(home, tmp_path, either_store):
    backup, restored = tmp_path / "backup", tmp_path / "restored"
    monitor = "--once", "--logs", "--state", tmp_path / "monitor"
    database = ["--database-url", either_store] if either_store else []
    async with club(home) as hall:
        await finish(hall, 2)
        await command("backup", backup, "--home", home)
        kept, [lost] = await checkpoint(hall), await finish(hall)
        await command("monitor", hall.url, *monitor)
    assert "begins a new era with 2 leaves" in await command("restore", backup, "--home", restored, *database)
    await command("annul", "--home", restored, *database)
    await command("rebuild", "--home", restored, *database)
    async with club(restored, either_store) as hall:
        now, facts = await checkpoint(hall), await about(hall)
        assert (now.size, now.root, facts["matches"]) == (2, kept.root, {"vegas": 2})
        told = [(era["cause"], era["inherited"], era["size"]) for era in (*facts["eras"], facts)]
        assert told == [("first", 0, 2), ("restore", 2, 2), ("annul", 2, 2)]
        assert facts["eras"][0]["origin"] == kept.origin != facts["eras"][1]["origin"] != now.origin
        for path in ("", "/leaves", "/feed", "/checkpoint", "/tile/0/000.p/3"):
            for origin, inherited in ((kept.origin, 2), ("meldhall/never-heard-of", 0)):
                answer = (await hall.http.get(f"/v1/ledger{path}", params={"origin": origin})).json()
                assert [answer[name] for name in ("status", "code", "origin", "inherited")] == [
                    409,
                    "new_era",
                    now.origin,
                    inherited,
                ]
        [new] = await finish(hall)
        with pytest.raises(NewEra) as told:
            await anext(follow(hall.url, 3, origin=kept.origin))
        assert (told.value.origin, told.value.inherited) == (now.origin, 2)
        assert "first 2 leaves" in await command("follow", hall.url, "--from", 3, "--origin", kept.origin, expect=1)
        notices = []
        [found] = [each async for each in follow(hall.url, 2, origin=kept.origin, wait=False, on_notice=notices.append)]
        assert (found.leaf["stream"], found.origin, [each.code for each in notices]) == (new, now.origin, ["new_era"])
        assert "has every leaf that has been followed" in notices[0].message
        assert "or is mistyped" in await command("follow", hall.url, "--from", 1, "--origin", "typo", expect=1)
        said = await command("monitor", hall.url, *monitor, expect=2)
        assert "Of the 3 leaves seen before, it has lost 1" in said
        assert [lost in line for line in said.splitlines() if line.startswith("Lost: leaf 2")] == [True]
        assert "Lost" not in await command("monitor", hall.url, *monitor)
    assert "3 verified" in await command("verify", "--store", "--home", restored, *database)


async def test_a_backup_of_postgres_has_the_ledger(home, tmp_path, database_url):
    async with club(home, database_url) as hall:
        await finish(hall, 2)
        before = await leaves(hall)
        await command("backup", tmp_path / "backup", "--home", home, "--database-url", database_url)
    await command("restore", tmp_path / "backup", "--home", tmp_path / "restored")
    async with club(tmp_path / "restored") as hall:
        await finish(hall)
        assert (await leaves(hall))[:-1] == before


async def test_annul_begins_an_era_under_a_follower_and_its_tables_are_entered(home):
    async with club(home) as hall:
        await finish(hall)
        table, notices = (await hall.create())["id"], []
        async with aclosing(follow(hall.url, on_notice=notices.append)) as following:
            first, waiting = await anext(following), asyncio.ensure_future(anext(following))
            await command("annul", "--home", home)
            second = await waiting
        assert (second.index, second.leaf["stream"], second.origin) == (1, table, (await about(hall))["origin"])
        assert (second.origin != first.origin, [each.code for each in notices]) == (True, ["new_era"])


async def test_a_new_key_begins_an_era_and_an_older_game_is_proved_by_naming_both_keys(home, tmp_path):
    monitor = "--once", "--state", tmp_path / "monitor"
    async with club(home) as old:
        [table] = await finish(old)
        await command("monitor", old.url, *monitor)
        (home / SIGNING_KEY).unlink()
        assert "witnesses need the vkey" in await command("keys", "replace", "--home", home)
        async with club(home) as hall:
            facts, log, proved = await about(hall), as_file(await hall.log(table)), await proof(hall, table)
            assert (facts["cause"], facts["inherited"]) == ("new_key", 1)
            assert "must be restarted" in (await old.http.get("/v1/ledger/checkpoint")).json()["detail"]
            assert "name both as keys to trust" in verify(log, proof=proved).failure.message
            report = verify(log, proof=proved, keys=[public_key(), hall.context.key])
            assert (report.verdict, [flag.code for flag in report.flags]) == ("flagged", ["key_changed"])
            pinned = await command("monitor", hall.url, *monitor, "--key", public_key(), expect=1)
            assert "not among the keys to trust" in pinned
            assert f"has a new key: {hall.context.key}" in await command("monitor", hall.url, *monitor, expect=2)


async def test_a_monitor_catches_a_server_that_keeps_two_eras_going(home, tmp_path):
    monitor = "--once", "--state", tmp_path / "monitor"
    async with club(home) as hall:
        await finish(hall)
        await command("monitor", hall.url, *monitor)
    shutil.copytree(home, other := tmp_path / "other")
    await command("annul", "--home", other)
    async with club(other) as hall:
        assert "it has lost 0" in await command("monitor", hall.url, *monitor)
    async with club(home) as hall:
        assert "an era that had ended" in await command("monitor", hall.url, *monitor, expect=1)


async def test_follow_prints_a_line_for_each_leaf(home):
    async with club(home) as hall:
        assert await command("follow", hall.url, "--once") == ""
        await finish(hall, 2)
        [line] = (await command("follow", hall.url, "--from", 1, "--once")).splitlines()
        assert json.loads(line) == {
            "index": 1,
            "leaf": (await leaves(hall))[1],
            "origin": (await about(hall))["origin"],
        }


async def test_a_monitor_refuses_a_first_log_without_logs(tmp_path):
    assert "needs --logs" in await command("monitor", "http://127.0.0.1:1", "--from", 2, "--home", tmp_path, expect=1)


async def test_following_another_kind_of_server_questions_the_address(tmp_path):
    async with witnessing(tmp_path) as witness:
        said = await command("follow", witness.url, "--once", expect=1)
    assert f"status 404. Is {witness.url} a Meldhall server's front page?" in said
