"""A child process that can be stopped, killed, frozen and started again, and that never outlives its owner."""

import os
import pwd
import random
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

START_SECONDS = 100.0
STOP_SECONDS = 20.0

_ports_given: set[int] = set()


class LaunchFailed(Exception):
    """A process ended, or was not ready in time. The message ends with the last of its output."""


class Process:
    """Its output is added to `log`. It has a session of its own, so Ctrl-C reaches the owner, who stops it in order."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        log: Path | None,
        env: Mapping[str, str],
        home: Path | None = None,
        stop_signal: signal.Signals = signal.SIGTERM,
    ) -> None:
        """With a `home` it is a server: it runs there, and not as root. With no `log` it shares our output."""
        self.name = name
        self.log = log
        self._command = command
        self._options: dict[str, Any] = {"env": env, **({"cwd": home, **unprivileged()} if home else {})}
        self._stop_signal = stop_signal
        self._child: subprocess.Popen[bytes] | None = None
        self._reaper: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int:
        assert self._child is not None, f"{self.name} was never started"
        return self._child.pid

    @property
    def exit_code(self) -> int | None:
        return self._child.poll() if self._child else None

    def start(self) -> None:
        if self.running:
            return
        self.kill()  # whatever the last run left behind
        with self.log.open("ab") if self.log else nullcontext() as output:
            self._child = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self._options,
            )
        # However this process dies, the pipe closes, and the shell then kills the child's group.
        self._reaper = subprocess.Popen(
            ["sh", "-c", f"read _; kill -s KILL -- -{self.pid}"],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if not self.running:
                raise LaunchFailed(f"{self.name} ended with status {self.exit_code}\n{self.output()[-3000:]}")
            if time.monotonic() > deadline:
                raise LaunchFailed(f"{self.name} was not ready in {START_SECONDS:.0f} s\n{self.output()[-3000:]}")
            time.sleep(0.03)

    def output(self) -> str:
        return self.log.read_text(errors="replace") if self.log else ""

    def ask_to_stop(self) -> None:
        if self._child is not None:
            self._child.send_signal(self._stop_signal)
            self.thaw()

    def stop(self) -> None:
        """Ask it to stop, and kill it if it has not within `STOP_SECONDS`."""
        self.ask_to_stop()
        self.wait_for_end()

    def wait_for_end(self) -> None:
        if self._child is not None:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        if self._child is None or self._reaper is None:
            return
        self._signal_group(signal.SIGKILL)
        self._child.wait()
        self._reaper.kill()
        self._reaper.communicate()
        self._reaper = None

    def freeze(self) -> None:
        self._signal_group(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal_group(signal.SIGCONT)

    def _signal_group(self, number: signal.Signals) -> None:
        if self._reaper is not None:
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter for a group of zombies
                os.killpg(self.pid, number)


def unprivileged() -> dict[str, Any]:
    """Arguments for `subprocess` that give up root, as which Postgres refuses to run."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def server_home(folder: Path) -> Path:
    """Make a folder that only the servers' user can enter."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if account := unprivileged():
        os.chown(folder, account["user"], account["group"])
    return folder


def server_file(path: Path, text: str) -> Path:
    """Write a file that only the servers' user can read."""
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        if account := unprivileged():
            os.fchown(file.fileno(), account["user"], account["group"])
        file.write(text)
    return path


def kept_password(path: Path) -> str:
    """The password in this file, made on first use: other users of the machine can reach loopback too."""
    return (path if path.exists() else server_file(path, secrets.token_hex(16))).read_text()


def free_port() -> int:
    """A port below those given to outgoing connections, so that none takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            if port not in _ports_given:
                _ports_given.add(port)
                return port


def listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(("127.0.0.1", port)) == 0
