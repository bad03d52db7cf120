"""The servers that a benchmark runs on, and the product on them, full or embedded. Durability is on throughout."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from time import monotonic

import httpx

from infra.postgres import Postgres
from infra.process import Process, free_port
from infra.rabbitmq import RabbitMQ
from infra.scratch import scratch_folder
from infra.services import MELDHALL, NAMES, Services
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.cli.running import environment, meldhall
from tests.infra.servers import fresh_database, fresh_namespace
from tests.release.deployment import is_ready


@dataclass
class Stack:
    url: str
    processes: dict
    store_location: str | Path
    services: Services | None = None
    server: Process | None = None  # if it is embedded

    def stop(self):
        """Returns the processes."""
        own = self.services.all if self.services else [self.server]
        for process in own:
            process.stop()
        return own

    def restart(self):
        """Milliseconds from the start until it is ready."""
        own = self.stop()
        began = monotonic()
        for process in own:
            process.start()
        if self.services:
            self.services.wait_until_ready()
        else:
            with self.http() as http:
                self.server.wait_until(lambda: is_ready(http, own))
        self.processes |= {process.name: process.pid for process in own}
        return (monotonic() - began) * 1000

    def start_load(self, **plan):
        plan = json.dumps({"url": self.url, "processes": self.processes, **plan})
        command = [sys.executable, "-m", "tests.bench.load", plan]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def load(self, **plan):
        return result_of(self.start_load(**plan))

    def http(self):
        return httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=120)


def result_of(child):
    """The JSON on the last line of a process's output."""
    with child:
        output = child.stdout.read()
    if child.returncode:
        raise RuntimeError(f"{child.args[:3]} ended with status {child.returncode}")
    return json.loads(output.splitlines()[-1])


class Rig(ExitStack):
    def __init__(self, seconds, repeats):
        super().__init__()
        self.seconds, self.repeats = seconds, repeats
        self.folder = self.enter_context(scratch_folder())
        self._homes = count()

    @cached_property
    def postgres(self):
        return self.enter_context(Postgres(self.folder / "postgres"))

    @cached_property
    def broker(self):
        return self.enter_context(RabbitMQ(self.folder / "rabbitmq"))

    def database(self):
        return fresh_database(self.postgres.url)

    def home(self):
        (home := self.folder / f"home{next(self._homes)}").mkdir()
        return home

    @contextmanager
    def full_stack(self, database_url=None, program=MELDHALL, kinds=NAMES, backup=None, pack_after="off"):
        home, settings = self.home(), {"MELDHALL_RATE_LIMITS": "off", "MELDHALL_PACK_AFTER": pack_after}
        with ExitStack() as stack:
            database_url = database_url or stack.enter_context(self.database())
            if backup:
                meldhall("restore", backup, home=home, database_url=database_url).check_returncode()
            broker_url = stack.enter_context(fresh_namespace(self.broker.url))
            services = Services(home, database_url, broker_url, kinds, settings=settings, logs=home, program=program)
            stack.enter_context(services)
            servers = {"postgres": self.postgres.process.pid, "rabbitmq": self.broker.nodes[0].process.pid}
            processes = {service.name: service.pid for service in services.all} | servers
            yield Stack(services.url, processes, database_url, services)

    @contextmanager
    def embedded(self, rate_limits="off", program=MELDHALL, backup=None, pack_after="off"):
        home, port = self.home(), free_port()
        if backup:
            meldhall("restore", backup, home=home).check_returncode()
        settings = environment(home=home, port=port, rate_limits=rate_limits, pack_after=pack_after)
        server = Process("serve", [*program, "serve"], log=home / "serve.log", env=settings)
        server.start()
        try:
            server.wait_until(lambda: "serving at" in server.output())
            yield Stack(f"http://127.0.0.1:{port}", {"serve": server.pid}, home / SQLITE_FILE, server=server)
        finally:
            server.stop()
