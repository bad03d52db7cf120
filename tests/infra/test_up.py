"""The local full stack, as its operator and a fault run use it."""

import os
import re
import signal
import sys
from pathlib import Path

import httpx
import pytest

from infra.process import Process, free_port, listening
from infra.services import NAMES, Services

pytestmark = pytest.mark.soak

BOTS = {"rules": "gin", "seats": [{"name": "Ann", "bot": "greedy"}, {"name": "Bo", "bot": "greedy"}]}


def open_table(url):
    return httpx.post(f"{url}/v1/tables", json=BOTS, timeout=30, trust_env=False).raise_for_status().json()["id"]


def has_ended(url, table):
    return httpx.get(f"{url}/v1/tables/{table}", timeout=30, trust_env=False).json()["status"] == "ended"


@pytest.mark.timeout(300)
def test_the_stack_plays_stops_cleanly_on_ctrl_c_and_keeps_its_games(server_folder):
    port, folder = free_port(), server_folder / "stack"
    url = f"http://127.0.0.1:{port}"
    env = {name: value for name, value in os.environ.items() if not name.startswith("MELDHALL_")}
    env["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [sys.executable, "-m", "infra.up", "--data", folder]
    table = None
    for run in range(2):
        log = server_folder / f"up{run}.log"
        up = Process("up", command, log=log, env=env | {"MELDHALL_PORT": str(port)}, stop_signal=signal.SIGINT)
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
