"""Meldhall's services, each its own process, on a given database and broker."""

import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Self

from infra.process import LaunchFailed, Process, free_port
from meldhall_services.runtime.workers import ROLES

NAMES = ("gateway", *ROLES)
MELDHALL = (sys.executable, "-m", "meldhall_services.cli")


class Service(Process):
    """At `url` a gateway serves everything, and a worker /metrics and /healthz."""

    def __init__(
        self, program: Sequence[str], kind: str, name: str, env: Mapping[str, str], port: int, logs: Path | None
    ) -> None:
        setting = "MELDHALL_PORT" if kind == "gateway" else "MELDHALL_METRICS_PORT"
        log = logs / f"{name}.log" if logs else None
        super().__init__(name, [*program, "service", kind], log=log, env={**env, setting: str(port)})
        self.kind = kind
        self._host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(env["MELDHALL_HOST"], env["MELDHALL_HOST"])
        self._port = port
        self.url = f"http://[{self._host}]:{port}" if ":" in self._host else f"http://{self._host}:{port}"

    def ready(self) -> bool:
        connection = HTTPConnection(self._host, self._port, timeout=2)
        try:
            connection.request("GET", "/readyz" if self.kind == "gateway" else "/healthz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()


class Services:
    """`with Services(…) as services` starts them all, and returns when all are ready.

    Name a kind twice for two of it. `services["referee"]` lists the referees, each with `kill`, `freeze`, `thaw`,
    `stop` and `start`. `settings` are MELDHALL_* variables; none is inherited. With no `logs` folder they share our
    output.
    """

    def __init__(
        self,
        home: Path,
        database_url: str,
        broker_url: str,
        kinds: Iterable[str] = NAMES,
        *,
        settings: Mapping[str, str] | None = None,
        logs: Path | None = None,
        program: Sequence[str] = MELDHALL,
    ) -> None:
        self.env = {
            **{name: value for name, value in os.environ.items() if not name.startswith("MELDHALL_")},
            "MELDHALL_HOST": "127.0.0.1",
            **(settings or {}),
            "MELDHALL_HOME": str(home),
            "MELDHALL_DATABASE_URL": database_url,
            "MELDHALL_BROKER_URL": broker_url,
        }
        self._first_port = int(self.env.pop("MELDHALL_PORT", 0))
        self._logs = logs
        self._program = program
        self.all: list[Service] = []
        for kind in kinds:
            self.add(kind)

    def __getitem__(self, kind: str) -> list[Service]:
        return [service for service in self.all if service.kind == kind]

    @property
    def url(self) -> str:
        """The first gateway's."""
        return self["gateway"][0].url

    def add(self, kind: str) -> Service:
        """One more, not yet started."""
        number = len(self[kind])
        port = self._first_port if kind == "gateway" and not number else 0
        # Only a gateway is for others to reach.
        env = self.env if kind == "gateway" else {**self.env, "MELDHALL_HOST": "127.0.0.1"}
        self.all.append(Service(self._program, kind, f"{kind}{number or ''}", env, port or free_port(), self._logs))
        return self.all[-1]

    def meldhall(self, *arguments: str) -> str:
        """Run a command on this installation, and give its output."""
        done = subprocess.run([*self._program, *arguments], env=self.env, capture_output=True, text=True)
        if done.returncode:
            raise LaunchFailed(f"meldhall {' '.join(arguments)} ended with status {done.returncode}\n{done.stderr}")
        return done.stdout

    def start(self) -> None:
        """Start each that is not running, and wait until all are ready."""
        try:
            self.meldhall("keys", "create")
            for service in self.all:
                service.start()
            self.wait_until_ready()
        except BaseException:
            self.stop()
            raise

    def wait_until_ready(self) -> None:
        """Workers first: a gateway is ready only when they answer, so their failure is the one to report."""
        for service in sorted(self.all, key=lambda service: service.kind == "gateway"):
            service.wait_until(service.ready)

    def stop(self) -> None:
        """Gateways first, so that the workers are there to answer what is under way."""
        for group in (self["gateway"], self.all):
            for service in group:
                service.ask_to_stop()
            for service in group:
                service.wait_for_end()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
