"""Adding to a dataset: later runs, kills, erasures, damage, limits and the wrong ledger."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from meldhall.reading.eras import begin_era
from meldhall.stream.refusal import Refusal
from meldhall_services.dataset import folder as folders
from meldhall_services.dataset import updating
from meldhall_services.dataset.folder import open_folder
from meldhall_services.gateway.http.limits import RateLimit
from meldhall_services.gateway.routes import downloads
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.cli.running import environment
from tests.dataset.reading import add_leaf, dataset, files_in, rows_in, tables_in
from tests.hall import eventually, open_hall
from tests.ledger.scenes import finish, rewrite_ledger


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def games(tmp_path):
    return tmp_path / "games"


@pytest.fixture
def _small_parts(monkeypatch):
    monkeypatch.setattr(folders, "ROWS_A_PART", 8)  # two of the games that `finish` plays


def change_store(home, statement, *values):
    with closing(sqlite3.connect(home / SQLITE_FILE)) as db, db:
        db.execute("DROP TRIGGER IF EXISTS events_refuse_update")
        assert db.execute(statement, values).rowcount


@pytest.mark.usefixtures("_small_parts")
@pytest.mark.parametrize("postgres", [False, True], ids=["sqlite", "postgres"])
async def test_later_runs_add_only_what_is_new_and_fill_up_the_last_file(home, games, postgres, request):
    database = request.getfixturevalue("database_url") if postgres else None
    async with open_hall(home, database) as hall:
        store, tables = ("--database-url", database) if postgres else ("--home", home), []
        for more, source in (0, store), (1, ("--url", hall.url)), (2, store), (0, store), (1, ("--url", hall.url)):
            tables += await finish(hall, more)
            assert f"Added {more} match" in await dataset(games, *source)
            assert tables_in(games) == sorted(tables)
    assert sorted(file.name for file in (games / "moves").iterdir()) == ["000000.parquet", "000001.parquet"]


@pytest.mark.usefixtures("_small_parts")
@pytest.mark.soak
async def test_a_kill_between_any_two_steps_on_the_disk_loses_and_doubles_nothing(home, games, tmp_path, monkeypatch):
    async with open_hall(home) as hall:
        erased, *kept = await finish(hall, 3)
        await dataset(games, "--home", home)
        kept += await finish(hall, 2)
        await add_leaf(hall, type="erased", stream=erased, at=0)
    copies = []

    def copying(step):
        def copy_first(*arguments):
            copies.append(shutil.copytree(games, tmp_path / f"killed-{len(copies)}"))
            return step(*arguments)

        return copy_first

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copying(os.replace))
        patch.setattr(shutil, "rmtree", copying(shutil.rmtree))
        await dataset(games, "--home", home)
    assert len(copies) > 20
    assert tables_in(games) == sorted(kept)
    for copy in copies:
        for rows in rows_in(copy).values():  # as a reader finds them before the next run
            assert len(set(map(repr, rows))) == len(rows)
        await dataset(copy, "--home", home)
        assert rows_in(copy) == rows_in(games)


@pytest.mark.usefixtures("_small_parts")
async def test_an_erased_table_leaves_the_files_and_is_not_added(home, games, tmp_path, monkeypatch):
    async with open_hall(home) as hall:
        first, *kept, last = await finish(hall, 5)
        await dataset(games, "--url", hall.url)
        [unread] = await finish(hall)
        for table in (first, last, unread):
            await add_leaf(hall, type="erased", stream=table, at=0)
        await add_leaf(hall, type="erased", tag="00" * 32, at=0)
        await add_leaf(hall, type="erased", player="p-somebody", at=0)

        async def erased(*_):
            raise Refusal("erased", "The operator has erased this table")

        monkeypatch.setattr(downloads, "log_download", erased)
        said = await dataset(games, "--url", hall.url)
    assert "Added 0 matches" in said
    assert "Removed 2 matches" in said
    assert tables_in(games) == sorted(kept)


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        pytest.param("entry", '"ante":', '"ante":1', marks=pytest.mark.soak),
        pytest.param("entry", "{", "?", marks=pytest.mark.soak),
        ("secret", '"cards":["', '"cards":["2c","'),
    ],
    ids=["a move", "every entry", "the pack"],
)
async def test_a_damaged_game_is_skipped_and_added_once_it_is_mended(home, games, tmp_path, column, old, new):
    change = f"UPDATE events SET {column} = replace({column}, ?, ?) WHERE stream = ?"
    async with open_hall(home) as hall:
        [damaged], kept = await finish(hall), await finish(hall)
        change_store(home, change, old, new, damaged)
        for folder, source in (games, ("--url", hall.url)), (tmp_path / "stored", ("--home", home)):
            said = await dataset(folder, *source, expect=2)
            assert f"Leaf 0, the table {damaged}, is skipped" in said
            assert tables_in(folder) == kept
        change_store(home, change, new, old, damaged)
        for added in ("1 match", "0 matches"):
            assert f"Added {added}" in await dataset(games, "--url", hall.url)
    assert tables_in(games) == sorted([damaged, *kept])


async def test_a_leaf_that_names_a_game_in_play_gives_none_of_its_cards(home, games, monkeypatch):
    async with open_hall(home) as hall:
        table, tokens = await hall.seated("gin")
        view = await hall.play(table, tokens, until=lambda view: view["seq"] > 10)
        await add_leaf(hall, type="table", stream=table, seq=view["seq"], hash=view["hash"], at=0)
        for source in ("--url", hall.url), ("--home", home):
            assert "stops before the end" in await dataset(games, *source, expect=2)
        await add_leaf(hall, type="table", stream="../key", seq=1)
    assert "The leaf names no log" in await dataset(games, "--home", home, expect=2)
    assert rows_in(games) == {"matches": [], "hands": [], "moves": []}
    monkeypatch.setattr(updating, "MOST_SKIPPED", 1)
    assert "takes no more" in await dataset(games.with_name("other"), "--home", home, expect=1)


async def test_it_waits_for_a_servers_limit_on_requests(home, games):
    async with open_hall(home) as hall:
        tables, backend = await finish(hall, 3), hall.context.backend
        hall.context.client_limits.requests = RateLimit("too_many_requests", "requests a second", 50, 1, backend.now)
        refused = await hall.metric("meldhall_problems_total")
        await dataset(games, "--url", hall.url)
        hall.context.rate_limits = False
        assert await hall.metric("meldhall_problems_total") > refused
    assert tables_in(games) == sorted(tables)


async def test_another_ledger_or_one_that_lost_leaves_is_refused_and_a_new_era_is_followed(home, games, tmp_path):
    async with open_hall(home) as hall:
        tables = await finish(hall, 2)
        await dataset(games, "--url", hall.url)
        await begin_era(hall.context.backend.store, hall.context.key, "annul", 0)
        tables += await finish(hall)
        await dataset(games, "--url", hall.url)
    assert tables_in(games) == sorted(tables)
    before = files_in(games)
    async with open_hall(tmp_path / "other") as hall:
        await finish(hall, 4)
        for source in ("--url", hall.url), ("--home", tmp_path / "other"):
            assert "was made from another ledger" in await dataset(games, *source, expect=1)
    rewrite_ledger(home, lambda leaves: leaves[::-1])
    assert "no longer has" in await dataset(games, "--home", home, expect=1)
    rewrite_ledger(home, lambda leaves: leaves[:1])
    async with open_hall(home) as hall:
        await begin_era(hall.context.backend.store, hall.context.key, "restore", 0)
        assert "has only the first 1" in await dataset(games, "--url", hall.url, expect=1)
    assert files_in(games) == before


async def test_a_folder_that_cannot_be_added_to_is_refused_in_a_sentence(home, games, monkeypatch):
    assert "There is no store" in await dataset(games, "--home", home, expect=1)
    assert not games.exists()
    async with open_hall(home) as hall:
        await finish(hall)
    await dataset(games, "--home", home)

    async def refusal(folder=games):
        return await dataset(folder, "--home", home, expect=1)

    with open_folder(games):
        assert "Another `meldhall dataset` is writing" in await refusal()
    assert "is a file" in await refusal(games / "position.json")
    (moves := games / "moves/000000.parquet").write_bytes(b"PAR1")
    assert "000000.parquet cannot be read" in await refusal()
    moves.unlink()
    assert "000000.parquet is missing" in await refusal()
    (games / "position.json").write_text('{"format": 2}')
    assert "format 2" in await refusal()
    (games / "position.json").unlink()
    assert "no position.json" in await refusal()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install '.[dataset]'" in await refusal()


SMALL_PARTS = (
    "from meldhall_services.dataset import folder; folder.ROWS_A_PART = 4; "
    "from meldhall_services.cli.main import app; app()"
)


@pytest.mark.soak
async def test_real_kills_lose_and_double_nothing(home, games, tmp_path):
    async with open_hall(home, rate_limits=False) as hall:
        await finish(hall, 200)
    chance, position = Random(1), games / "position.json"
    for _ in range(12):
        before = position.exists() and position.read_bytes()
        start = [sys.executable, "-c", SMALL_PARTS, "dataset", games, "--home", home]
        with subprocess.Popen(start, env=environment()) as process:  # noqa: ASYNC220

            async def has_moved_on(before=before):
                return process.poll() is not None or (position.exists() and position.read_bytes() != before)

            await eventually(has_moved_on)
            await asyncio.sleep(chance.random() / 50)  # only to vary the moment
            process.kill()
        assert process.returncode == -9
    await dataset(games, "--home", home)
    await dataset(tmp_path / "whole", "--home", home)
    assert rows_in(games) == rows_in(tmp_path / "whole")
    assert len(tables_in(games)) == 200
