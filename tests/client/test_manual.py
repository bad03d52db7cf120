"""The examples and tables of docs/bots.md and docs/api.md, and the commands `bot` and `watch`."""

import asyncio
import json
import re
import runpy
import shlex
import sys
from dataclasses import asdict
from typing import get_args

import pytest

import meldhall.client
from infra.services import MELDHALL
from meldhall.client import Notice, View, play
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.errors import _STATUS
from tests.cli.running import environment
from tests.client.meddling import GREEDY, short_table
from tests.manual import PAGES, examples, page, section

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOTS, API = page("bots"), page("api")
BOT, _ = examples(section("bots", "A bot"), "python")
CLIENT, SEEKER = examples(section("bots", "The client"), "python")
PLAIN_HTTP, SIGNED_HTTP = examples(API, "python")
SCRIPT, *COMMANDS = examples(BOTS, "sh")[0].splitlines()


@pytest.fixture
def run(hall, tmp_path, monkeypatch, capsys):
    """Runs an example as a script, and gives what it printed."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)

    async def script(example, *arguments):
        (path := tmp_path / "mybot.py").write_text(example.replace("http://127.0.0.1:8400", hall.url))
        monkeypatch.setattr(sys, "argv", [path.name, *arguments])
        await asyncio.to_thread(runpy.run_path, str(path), run_name="__main__")
        return capsys.readouterr().out

    return script


async def start(line, link, home):
    arguments = [link if word == "LINK" else word for word in shlex.split(line)[1:]]
    pipes = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.PIPE)
    return await asyncio.create_subprocess_exec(*MELDHALL, *arguments, cwd=home, env=environment(home=home), **pipes)


async def finish(process):
    said, warned = await process.communicate()
    return process.returncode, said.decode(), warned.decode()


async def test_the_bot_is_under_20_lines_and_plays_a_match(hall, run):
    table = await short_table(hall, "gin")
    assert len(BOT.splitlines()) < 20
    assert SCRIPT == "python mybot.py LINK"
    assert re.fullmatch(f"Place [12] at {table.id}\n", await run(BOT, table.invitations[0]))


async def test_the_other_examples_play_their_matches(run):
    assert re.search(r"\d+ match_ended\n$", await run(CLIENT))
    assert re.fullmatch(r"Keep this: [\w-]{34}\n.+ won the match\n", await run(SEEKER))
    assert re.search(r"Totals \[\d+, \d+\]\n$", await run(PLAIN_HTTP))
    assert re.search(r"Totals \[\d+, \d+\]\n$", await run(SIGNED_HTTP))


async def test_the_commands_play_and_watch_a_table_and_a_killed_bot_resumes(hall, tmp_path):
    (tmp_path / "mybot.py").write_text(BOT)
    table = await short_table(hall, seats=["Ann", "[bold]Bo"], turns=2)
    own, verbose, live, broadcast = COMMANDS
    killed = await start(own, table.invitations[0], tmp_path)
    await hall.until(table.id, lambda view: view["seats"][0]["sat"])
    killed.kill()
    await killed.communicate()
    watcher = await start(live, table.link, tmp_path)
    assert b"The table opens for Ann, [bold]Bo" in await watcher.stdout.readline()
    bots = [await start(line, link, tmp_path) for line, link in zip((own, verbose), table.invitations, strict=True)]
    ended = [await finish(process) for process in (*bots, watcher)]
    ended.append(await finish(await start(broadcast, table.link, tmp_path)))
    assert [(code, warned) for code, _, warned in ended] == [(0, "")] * 4
    ann, bo, watched, cast = (said for _, said, _ in ended)
    assert f"Ann takes place 1 of 2\nReceipts for `meldhall verify --receipt` are in {tmp_path}/seats/" in ann
    assert [said.count("The match ends") for said in (bo, watched, cast)] == [1, 1, 1]
    assert [said.count("10 hidden") for said in (bo, watched, cast)] == [1, 2, 0]


async def test_a_command_that_fails_says_why_in_a_line(hall, tmp_path):
    table = await short_table(hall)
    await play(table.invitations[0], GREEDY, folder=tmp_path / "other")
    ended = await finish(await start("meldhall bot LINK", table.invitations[0], tmp_path))
    assert ended == (1, "", "meldhall: This seat has been taken already\n")


async def test_the_tables_list_what_there_is(hall):
    def first_cells(text, heading):
        rows = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
        return {name for row in rows for name in re.findall("`(.+?)`", row.split("|")[1])}

    paths = (await hall.http.get("/openapi.json")).json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path] if path.startswith("/v1/")}
    assert set() < first_cells(API, "Route") <= routes
    manual = re.sub(r"{\w+}", "{}", "".join(each.read_text("utf-8") for each in PAGES))
    named = set(re.findall(r"(?m)(?:`|^)([A-Z]+) +(/v1/[^`?\s]+)", manual))
    asked = {tuple(re.sub(r"{\w+}", "{}", route).split()) for route in routes if "/tournaments" not in route}
    assert asked - named == set()
    assert first_cells(API, "Field") == set(View.__struct_fields__)
    assert first_cells(BOTS, "Notice") == set(get_args(Notice.__annotations__["code"]))
    limits = re.findall(r"(?m)^\| `(\w+)` \| ([\d,]+) \|", section("operations", "Limits"))
    assert {name: int(number.replace(",", "")) for name, number in limits} == asdict(Limits())
    assert [code for code, status in _STATUS.items() if not re.search(rf"(?m)^\| {status} \|.*`{code}`", API)] == []
    assert [name for name in meldhall.client.__all__ if name not in BOTS] == []


async def test_the_problem_is_one_that_the_server_gives(hall):
    answer = await hall.post("t-any", "moves", None, {"after": "5", "move": "draw"})
    assert answer.json() == json.loads(examples(API, "json")[0])
