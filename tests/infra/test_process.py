import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from infra.process import LaunchFailed, Process, free_port, listening

LISTENS = "import signal, socket, sys; s = socket.create_server(('127.0.0.1', int(sys.argv[1]))); signal.pause()"
OWNS_A_LISTENER = f"""
import signal, sys
from infra.process import Process
child = Process("listener", [sys.executable, "-c", {LISTENS!r}, sys.argv[1]], log=None, env={{}})
child.start()
signal.pause()
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_process_comes_back_on_its_port_after_a_kill_and_stops_cleanly_though_frozen(tmp_path):
    port = free_port()
    process = Process("listener", [sys.executable, "-c", LISTENS, str(port)], log=tmp_path / "log", env={})
    process.start()
    process.wait_until(lambda: listening(port))
    process.kill()
    assert (process.exit_code, listening(port)) == (-signal.SIGKILL, False)

    process.start()
    process.wait_until(lambda: listening(port))
    process.freeze()
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    process.stop()
    assert process.exit_code == -signal.SIGTERM


def test_a_process_that_fails_to_start_is_reported_with_its_output(tmp_path):
    process = Process("dud", ["/bin/sh", "-c", "echo no such port >&2; exit 3"], log=tmp_path / "log", env={})
    process.start()
    with pytest.raises(LaunchFailed, match="dud ended with status 3\nno such port"):
        process.wait_until(lambda: False)
    process.stop()


def test_a_process_does_not_outlive_an_owner_that_is_killed():
    port = free_port()
    with subprocess.Popen([sys.executable, "-c", OWNS_A_LISTENER, str(port)], cwd=Path(__file__).parents[2]) as owner:
        try:
            eventually(lambda: listening(port))
        finally:
            owner.kill()
    eventually(lambda: not listening(port))
