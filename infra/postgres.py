"""A private Postgres on loopback, whose port and data stay the same when it is stopped, killed and started again."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from infra.process import (
    STOP_SECONDS,
    LaunchFailed,
    Process,
    free_port,
    kept_password,
    server_file,
    server_home,
    unprivileged,
)
from infra.programs import programs

_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",  # a socket's path may be too long, which is fatal
    "max_connections": "300",
    "shared_buffers": "256MB",
    "max_wal_size": "4GB",
    # Shared memory as files among the data, so that a killed server leaves none behind elsewhere.
    "dynamic_shared_memory_type": "mmap",
}


class Postgres:
    """Under root, every folder above `folder` must be open to other users: see `infra.scratch`."""

    def __init__(self, folder: Path, settings: Mapping[str, str] | None = None) -> None:
        self.bin = programs() / "bin"
        self.port = free_port()
        self._folder = server_home(folder)
        self._data = folder / "data"
        self._password = folder / "password"
        self._env = {"PATH": os.defpath, "LC_ALL": "C"}
        self.url = f"postgresql://meldhall:{kept_password(self._password)}@127.0.0.1:{self.port}/postgres"
        flags = [f"--{name}={value}" for name, value in {**_SETTINGS, **(settings or {}), "port": self.port}.items()]
        self.process = Process(
            "Postgres",
            [self.bin / "postgres", "-D", self._data, *flags],
            log=folder / "postgres.log",
            env=self._env,
            home=folder,
            stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave
        )

    def start(self) -> None:
        """Return once it takes connections."""
        if not self._data.exists():
            self._initialise()
        deadline = time.monotonic() + STOP_SECONDS
        while True:
            self.process.start()
            try:
                return self.process.wait_until(self._ready)
            except LaunchFailed as failure:
                # After a kill, the old sessions hold the shared memory until they notice.
                if "is still in use" not in str(failure)[-500:] or time.monotonic() > deadline:
                    self.kill()
                    raise

    def standby(self, folder: Path) -> "Postgres":
        """A copy that follows this running server, not yet started. `SELECT pg_promote()` makes it take over."""
        server_file(server_home(folder) / "password", self._password.read_text())
        standby = Postgres(folder)
        copy = ["--pgdata", str(standby._data), "--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        command = [str(self.bin / "pg_basebackup"), "--dbname", self.url, *copy]
        subprocess.run(command, cwd=folder, env=self._env, check=True, **unprivileged())
        return standby

    def stop(self) -> None:
        self.process.stop()

    def kill(self) -> None:
        self.process.kill()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _initialise(self) -> None:
        unfinished = self._folder / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        command: list[str | Path] = [
            self.bin / "initdb",
            "-D",
            unfinished,
            "-U",
            "meldhall",
            "-E",
            "UTF8",
            "--locale=C",
        ]
        # The password is random, so stretching it would only slow each connection.
        command += ["--auth=scram-sha-256", f"--pwfile={self._password}", "--set=scram_iterations=16"]
        done = subprocess.run(
            command, cwd=self._folder, env=self._env, capture_output=True, text=True, **unprivileged()
        )
        if done.returncode:
            raise LaunchFailed(f"initdb ended with status {done.returncode}\n{done.stderr}")
        unfinished.rename(self._data)

    def _ready(self) -> bool:
        """The server's own file, as `pg_ctl` reads it: the process id comes first, and the status eighth."""
        try:
            lines = (self._data / "postmaster.pid").read_text().splitlines()
        except FileNotFoundError:
            return False
        return len(lines) >= 8 and lines[0] == str(self.process.pid) and lines[7].strip() == "ready"
