"""`master` at a server's tables."""

import subprocess
import sys

import pytest

from meldhall.bots import master
from meldhall_services.house import engine
from tests.hall import open_hall

SEATS = [{"name": "Master", "bot": "master"}, {"name": "Greedy", "bot": "greedy"}]


@pytest.mark.parametrize("rate_limits", [True, False])
@pytest.mark.parametrize("is_loaded", [True, False])
async def test_it_plays_by_the_engine_and_while_that_is_compiled_as_strong(
    tmp_path, monkeypatch, rate_limits, is_loaded
):
    asked, loading, by_engine = [], engine.engine_loaded, master.play
    monkeypatch.setattr(master, "play", lambda turn: asked.append(turn.seat) or by_engine(turn))

    async def loaded(patience):
        return is_loaded and await loading()

    monkeypatch.setattr(engine, "engine_loaded", loaded)
    async with open_hall(tmp_path, rate_limits=rate_limits) as hall:
        table, _ = await hall.seated("gin", SEATS, options={"max_hands": 1}, pace={"bot": 0})
        await hall.until(table, lambda view: view["status"] == "ended")
        assert (await hall.http.get(f"/v1/tables/{table}/audit")).json()["verdict"] == "verified"
    assert set(asked) == ({0} if is_loaded else set())


def test_no_command_or_service_loads_numba_before_it_is_needed():
    modules = "meldhall_services.cli.main, meldhall_services.gateway.app, meldhall_services.house.spec, meldhall.bots"
    program = f"import sys, {modules}; print(sorted(sys.modules.keys() & {{'numba', 'numpy'}}))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
