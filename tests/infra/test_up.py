"""The local full stack, as its operator and a fault run use it."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from infra.process import Process, free_port, listening
from infra.services import NAMES, Services
from tests.cli.installations import flags, holding
from tests.cli.running import environment, meldhall
from tests.table.felt import Felt

UP = (sys.executable, "-m", "infra.up")
BOTS = {"rules": "gin", "seats": [{"name": "Ann", "bot": "greedy"}, {"name": "Bo", "bot": "greedy"}]}


def open_table(url):
    return httpx.post(f"{url}/v1/tables", json=BOTS, timeout=30, trust_env=False).raise_for_status().json()["id"]


def has_ended(url, table):
    return httpx.get(f"{url}/v1/tables/{table}", timeout=30, trust_env=False).json()["status"] == "ended"


def on_port(port):
    return environment(port=port) | {"PYTHONPATH": str(Path(__file__).parents[2])}


def refusal(*arguments):
    done = subprocess.run([*UP, *arguments], env=on_port(free_port()), capture_output=True, text=True, timeout=200)
    assert done.returncode == 1
    return done.stderr


def test_a_restore_needs_a_file_and_leaves_a_stack_that_exists_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    assert "no backup file" in refusal("--data", tmp_path, "--restore", tmp_path / "none")
    assert "Restore into a new folder" in refusal("--data", tmp_path, "--restore", __file__)
    assert not (tmp_path / "restoring").exists()


@pytest.mark.soak
@pytest.mark.timeout(300)
def test_a_stack_starts_only_once_its_restore_is_whole_and_annulled(server_folder, tmp_path):
    port, folder, backup = free_port(), server_folder / "stack", tmp_path / "meldhall.backup"
    url, old = f"http://127.0.0.1:{port}", holding(tmp_path / "old", Felt())
    assert meldhall("backup", backup, *flags(old)).returncode == 0
    assert "meldhall restore" in refusal("--data", folder, "--restore", __file__)
    assert "did not finish" in refusal("--data", folder)

    command = [*UP, "--data", folder, "--restore", backup]
    up = Process("up", command, log=tmp_path / "up.log", env=on_port(port), stop_signal=signal.SIGINT)
    up.start()
    try:
        up.wait_until(lambda: "To point the meldhall command" in up.output())
        view = httpx.get(f"{url}/v1/tables/t-felt", timeout=30, trust_env=False).json()
    finally:
        up.stop()
    said = (tmp_path / "up.log").read_text()
    assert (view["status"], view["ruling"]["type"]) == ("ended", "annulled")
    assert said.index("Annulled 1 table") < said.index("Started")
    assert f"{url}/tournaments/new#{(old.home / 'operator.token').read_text()}" in said
    assert not (folder / "restoring").exists()


@pytest.mark.soak
@pytest.mark.timeout(300)
def test_the_stack_plays_stops_cleanly_on_ctrl_c_and_keeps_its_games(server_folder):
    port, folder = free_port(), server_folder / "stack"
    url = f"http://127.0.0.1:{port}"
    command = [*UP, "--data", folder]
    table = None
    for run in range(2):
        log = server_folder / f"up{run}.log"
        up = Process("up", command, log=log, env=on_port(port), stop_signal=signal.SIGINT)
        up.start()
        try:
            up.wait_until(lambda: "To point the meldhall command" in up.output())  # noqa: B023
            server_ports = re.findall(r"@127\.0\.0\.1:(\d+)", (folder / "settings.sh").read_text())
            table = table or open_table(url)
            up.wait_until(lambda: has_ended(url, table))  # noqa: B023
        finally:
            up.stop()
        assert up.exit_code == 0, up.output()
        assert [listening(int(each)) for each in [port, *server_ports]] == [False] * 3


@pytest.mark.soak
def test_a_second_referee_plays_on_when_the_first_is_killed(tmp_path, database_url, broker_url):
    kinds = [*NAMES, "referee", "gateway"]
    with Services(tmp_path / "home", database_url, broker_url, kinds, logs=tmp_path) as services:
        gateway = services["gateway"][1]
        for referee in services["referee"]:
            table = open_table(services.url)
            referee.kill()
            gateway.wait_until(lambda: has_ended(gateway.url, table))  # noqa: B023
            services.start()
    assert [service.exit_code for service in services.all] == [0] * len(kinds)
