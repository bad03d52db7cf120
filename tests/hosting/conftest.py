from functools import partial

import pytest

from infra.process import Process, listening
from infra.programs import programs


@pytest.fixture
def launch(tmp_path):
    """Runs a program from conda-forge until the test ends."""
    started = []

    def start(name, port, *arguments):
        command = [programs([f"{name}=2"]) / "bin" / name, *arguments]
        env = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
        started.append(process := Process(name, command, log=tmp_path / f"{name}.log", env=env))
        process.start()
        process.wait_until(partial(listening, port))
        return process

    yield start
    for process in started:
        process.kill()
