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
    asked, by_engine = [], master.play
    monkeypatch.setattr(master, "play", lambda turn: asked.append(turn.seat) or by_engine(turn))

    async def loaded(patience):
        return is_loaded

    await engine.engine_loaded()  # a first compile may take longer than the table is given
    monkeypatch.setattr(engine, "engine_loaded", loaded)
    async with open_hall(tmp_path, rate_limits=rate_limits) as hall:
        table, _ = await hall.seated("gin", SEATS, options={"max_hands": 1}, pace={"bot": 0})
        await hall.until(table, lambda view: view["status"] == "ended")
        assert (await hall.http.get(f"/v1/tables/{table}/audit")).json()["verdict"] == "verified"
    assert set(asked) == ({0} if is_loaded else set())


def test_no_command_or_service_loads_numba_before_it_is_needed():
    modules = "meldhall_services.cli.main, meldhall_services.gateway.app, meldhall_services.house.spec, meldhall.bots"
    modules += ", meldhall_services.analyst.spec, meldhall_services.cli.audit.analyse"
    program = f"import sys, {modules}; print(sorted(sys.modules.keys() & {{'numba', 'numpy'}}))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("rate_limits", [True, False])
async def test_other_tables_go_on_while_it_waits_for_the_engine(tmp_path, monkeypatch, rate_limits):
    async def loaded(patience):
        assert patience == 0
        return False

    monkeypatch.setattr(engine, "engine_loaded", loaded)
    monkeypatch.setattr(engine, "seconds_loading", lambda: 0)
    async with open_hall(tmp_path, rate_limits=rate_limits) as hall:
        waiting, _ = await hall.seated("gin", [SEATS[0]] * 2, options={"max_hands": 1})
        dealt = await hall.until(waiting, lambda view: view["stage"] == "move")
        other, _ = await hall.seated("gin", [SEATS[1]] * 2, options={"max_hands": 1, "max_turns": 4})
        await hall.until(other, lambda view: view["status"] == "ended")
        assert (await hall.view(waiting))["seq"] == dealt["seq"]
        monkeypatch.setattr(engine, "seconds_loading", lambda: engine.USUAL_LOADING)
        await hall.until(waiting, lambda view: view["seq"] > dealt["seq"])


async def test_it_replies_in_a_hand_that_is_tried_again(tmp_path, monkeypatch):
    asked, by_engine = [], master.play
    monkeypatch.setattr(master, "play", lambda turn: asked.append(turn.seat) or by_engine(turn))
    await engine.engine_loaded()
    async with open_hall(tmp_path) as hall:
        table, tokens = await hall.seated("gin")
        view = await hall.turn(table, tokens)
        await hall.move(table, tokens[view["seat"]], view["seq"], "resign")
        await hall.until(table, lambda view: view["status"] == "ended")
        answer = (await hall.post(table, f"practice?at={view['seq']}", None, {"moves": ["pass"]})).json()
    assert (answer["bot"], set(asked)) == ("master", {1 - view["seat"]})
