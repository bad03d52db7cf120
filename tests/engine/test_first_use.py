"""`meldhall serve` on a machine where the engine has never been compiled."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest

import meldhall
from tests.hall import Visitor, eventually
from tests.release.released import environment

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]

BOTS = [{"name": "Master", "bot": "master"}, {"name": "Greedy", "bot": "greedy"}]


@pytest.fixture
def library(tmp_path):
    """A copy with nothing compiled. Tests may run as root, so a file in a folder's place forbids writing."""
    copy = tmp_path / "installed" / "meldhall"
    shutil.copytree(Path(meldhall.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "engine" / "__pycache__").touch()
    (tmp_path / "cache").touch()
    (tmp_path / "tmp").mkdir()
    return copy


@asynccontextmanager
async def serving(library, folder):
    """A visitor, and the server's process."""
    places = {"PYTHONPATH": library.parent, "XDG_CACHE_HOME": folder / "cache", "TMPDIR": folder / "tmp"}
    env = environment(home=folder / "home", port=0) | {name: str(path) for name, path in places.items()}
    command = sys.executable, "-m", "meldhall_services.cli", "serve"
    process = await asyncio.create_subprocess_exec(
        *command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
    )
    try:
        while not (found := re.search(r"serving at (\S+)", (await process.stdout.readline()).decode())):
            assert not process.stdout.at_eof()
        async with httpx.AsyncClient(base_url=found[1], timeout=60, trust_env=False) as http:
            yield Visitor(http), process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def play_a_hand(visitor):
    """Returns what asks who would reply if the hand were tried again."""
    table, _ = await visitor.seated("gin", BOTS, options={"max_hands": 1, "max_turns": 4})
    await visitor.until(table, lambda view: view["status"] == "ended")
    at = next(entry["seq"] for entry in await visitor.log(table) if entry["type"] == "dealt")

    async def has_engine():
        return (await visitor.post(table, f"practice?at={at}", None, {})).json()["bot"] == "master"

    return has_engine


async def last_words(process):
    """Its children hold the same pipe, so this returns only when they have ended too."""
    return (await process.communicate())[0].decode()


async def test_a_read_only_installation_compiles_it_into_a_temporary_folder(library, tmp_path):
    async with serving(library, tmp_path) as (visitor, process):
        has_engine = await play_a_hand(visitor)

        async def look():
            await asyncio.sleep(0.5)  # within the limit on requests
            return await has_engine()

        await eventually(look, 300)
        assert list((tmp_path / "tmp").rglob("*.nbi"))
        process.terminate()
        assert ("Traceback" in await last_words(process), process.returncode) == (False, 0)
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
async def test_a_server_ends_with_its_child_while_that_is_compiling(library, tmp_path, how):
    (library / "bots" / "warm_up.py").write_text("import time\ntime.sleep(3600)\n")
    async with serving(library, tmp_path) as (visitor, process):
        await play_a_hand(visitor)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)  # Ctrl-C reaches the whole group
        said = await last_words(process)
    assert not re.search("Traceback|could not be loaded", said), said
    assert process.returncode == (-how if how == signal.SIGKILL else 0)


async def test_if_it_cannot_be_loaded_the_log_says_why_and_the_table_goes_on(library, tmp_path):
    (library / "bots" / "warm_up.py").write_text("raise ImportError('no LLVM here')\n")
    async with serving(library, tmp_path) as (visitor, process):
        assert not await (await play_a_hand(visitor))()
        process.terminate()
        assert "ImportError: no LLVM here" in await last_words(process)
