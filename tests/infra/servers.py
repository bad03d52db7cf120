"""The run's one Postgres and one RabbitMQ, each started when a test first asks for it, and a test's share of each."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Client, Listener
from threading import Thread
from urllib.parse import urlsplit

from infra.engine import docker_runs
from infra.postgres import Postgres
from infra.rabbitmq import RabbitMQ
from infra.scratch import scratch_folder
from meldhall_services.runtime.workers import ROLES

SHARDS_REMOVED = 16  # a test's queues for higher shards stay until the broker goes


class Servers:
    """Lives in pytest's first process. Under xdist the workers ask it through `RemoteServers`."""

    def __init__(self):
        self._running = ExitStack()
        self._started = {}
        self._address = None

    def url(self, kind):
        if os.environ.get("MELDHALL_TEST_SERVERS") == "none":
            raise RuntimeError(f"`make quick` starts no {kind}: move this test out of the folders that it runs")
        if kind not in self._started:
            start = {"database": self._start_database, "broker": self._start_broker}[kind]
            try:
                self._started[kind] = os.environ.get(f"MELDHALL_TEST_{kind.upper()}_URL") or start()
            except Exception as error:
                self._started[kind] = RuntimeError(f"the {kind} did not start: {error}")
        return _unless_error(self._started[kind])

    def address(self):
        if self._address is None:
            key = secrets.token_bytes(16)
            listener = self._running.enter_context(Listener(("127.0.0.1", 0), backlog=64, authkey=key))
            Thread(target=self._answer, args=[listener], daemon=True).start()
            self._address = (listener.address, key)
        return self._address

    def stop(self):
        self._running.close()

    def _answer(self, listener):
        while True:
            with listener.accept() as worker:
                try:
                    answer = self.url(worker.recv())
                except RuntimeError as error:
                    answer = error
                with suppress(ConnectionError):  # the worker's test timed out meanwhile
                    worker.send(answer)

    def _start_database(self):
        if docker_runs():
            from testcontainers.community.postgres import PostgresContainer

            container = PostgresContainer("postgres:18", driver=None).with_command("-c max_connections=300")
            return self._running.enter_context(container).get_connection_url()
        folder = self._running.enter_context(scratch_folder())
        # No test stops this one, and each DROP DATABASE would wait for the disk.
        return self._running.enter_context(Postgres(folder / "postgres", {"fsync": "off"})).url

    def _start_broker(self):
        if docker_runs():
            from testcontainers.core.container import DockerContainer
            from testcontainers.core.wait_strategies import LogMessageWaitStrategy

            password = secrets.token_hex(16)
            container = (
                DockerContainer("rabbitmq:4.2")
                .with_envs(RABBITMQ_DEFAULT_USER="meldhall", RABBITMQ_DEFAULT_PASS=password)
                .with_exposed_ports(5672)
                .waiting_for(LogMessageWaitStrategy("Server startup complete"))
            )
            self._running.enter_context(container)
            return f"amqp://meldhall:{password}@{container.get_container_host_ip()}:{container.get_exposed_port(5672)}/"
        broker = RabbitMQ(self._running.enter_context(scratch_folder()) / "rabbitmq")
        self._running.callback(broker.kill)  # nothing in it is wanted, and a clean stop takes seconds
        broker.start()
        return broker.url


class RemoteServers:
    def __init__(self, address, key):
        self._address, self._key = tuple(address), key

    def url(self, kind):
        with Client(self._address, authkey=self._key) as owner:
            owner.send(kind)
            return _unless_error(owner.recv())


@contextmanager
def fresh_database(server_url):
    import asyncpg

    async def execute(statement):
        connection = await asyncpg.connect(server_url)
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    name = f"test_{secrets.token_hex(8)}"
    _run(execute(f"CREATE DATABASE {name}"))
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        _run(execute(f"DROP DATABASE {name} WITH (FORCE)"))


@contextmanager
def fresh_namespace(server_url):
    """A broker URL whose queues and exchanges are its own. Unlike a virtual host, that takes no administrator."""
    import aio_pika

    async def remove():
        async with await aio_pika.connect(server_url.split(",")[0]) as connection:
            channel = await connection.channel()
            for queue in ["dead", *(f"{role}.{shard}" for role in ROLES for shard in range(SHARDS_REMOVED))]:
                await channel.queue_delete(f"{name}.{queue}")
            for exchange in ["dead", "announcements", "addressed"]:
                await channel.exchange_delete(f"{name}.{exchange}")

    name = f"test-{secrets.token_hex(8)}"
    try:
        yield ",".join(f"{url}{'&' if '?' in url else '?'}namespace={name}" for url in server_url.split(","))
    finally:
        _run(remove())


def _run(coroutine):
    """In a thread, since this one may have a loop already: pytest-asyncio's or Playwright's."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(coroutine, 60)).result()


def _unless_error(answer):
    if isinstance(answer, Exception):
        raise answer
    return answer
