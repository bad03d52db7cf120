"""The connection to RabbitMQ and its channels: made when wanted, made again when lost, and never waited on for long.

aio-pika's own robust connection knows one address, and cancels running handlers when it is lost, so it is not used.
"""

import asyncio
import logging
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Generic, TypeVar

import aio_pika
import structlog
from aio_pika import exceptions
from aio_pika.abc import AbstractChannel, AbstractConnection
from yarl import URL

from meldhall.bus.interface import BusUnavailable, BusUnusable
from meldhall.system.tls import lasting_tls_error

T = TypeVar("T")
Prepared = TypeVar("Prepared")

CALL_SECONDS = 5.0
CONNECT_SECONDS = 3.0  # for each address
RETRY_SECONDS = 0.2
OPENING_AT_ONCE = 3  # channels, each with its declarations
HEARTBEAT_SECONDS = 3  # the broker gives up on a frozen process after two or three of these
LEAST_VERSION = 4  # before it, a queue cannot be told to deliver a message any number of times

_MALFORMED = (
    "the broker URL is malformed: write amqp://USER:PASSWORD@HOST:PORT/VHOST (or amqps://), "
    "with any @ / ? # or % in the password percent-encoded"
)

log = structlog.get_logger()
# It logs a traceback for each lost connection and a line for each attempt since. The bus reports an outage once.
logging.getLogger("aiormq").setLevel(logging.CRITICAL)


class NoAnswer(BusUnavailable):
    """A call has timed out."""


class BrokerConnection:
    def __init__(self, urls: str) -> None:
        self.urls = urls
        self._addresses = [_parsed(url) for url in re.split(r",\s*(?=amqps?://)", urls)]
        self.namespace = self._addresses[0].query.get("namespace", "")
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", self.namespace):
            raise BusUnusable("the broker URL's namespace may have up to 64 letters, digits, hyphens and underscores")
        self._connection: AbstractConnection | None = None
        self._connecting: asyncio.Task[AbstractConnection] | None = None
        self._retry_at = 0.0
        self._opening = asyncio.Semaphore(OPENING_AT_ONCE)
        self._leaving: set[asyncio.Task[None]] = set()
        self._closed = False

    async def connection(self) -> AbstractConnection:
        """The live connection. If there is none, all callers share one attempt, which tries each address in turn."""
        if self._closed:
            raise BusUnavailable("the bus is closed")
        if self._connection is not None and not self._connection.connected.is_set():
            self._drop(self._connection)
        if self._connection is not None:
            return self._connection
        if self._connecting is None or self._connecting.done():
            self._connecting = asyncio.create_task(self._connect())
        attempt = self._connecting
        await asyncio.wait([attempt])
        if attempt.cancelled():
            raise BusUnavailable("the bus is closed")
        return attempt.result()

    @asynccontextmanager
    async def turn_to_open(self) -> AsyncIterator[None]:
        """Lets only a few channels be opened at once.

        Declaring a queue is slow. Asked for hundreds at once, the broker would answer none in time, and every retry
        would fail in the same way.
        """
        await self._reconnected()
        async with self._opening:
            if self._connection is None:  # it was lost meanwhile, and those who wait must not each try in turn
                raise BusUnavailable("the connection was closed")
            yield

    async def channel(self, *, confirms: bool) -> AbstractChannel:
        connection = await self._reconnected()
        try:
            return await answer(connection.channel(publisher_confirms=confirms, on_return_raises=confirms))
        except BusUnavailable:
            self._drop(connection)
            raise

    def abandon(self, resource: AbstractChannel | AbstractConnection) -> None:
        """Close it without waiting for a broker that may never answer."""

        async def leave() -> None:
            with suppress(BusUnavailable):
                await answer(resource.close())

        task = asyncio.create_task(leave())
        self._leaving.add(task)
        task.add_done_callback(self._leaving.discard)

    async def close(self) -> None:
        self._closed = True
        if self._connecting is not None:
            self._connecting.cancel()
            await asyncio.gather(self._connecting, return_exceptions=True)
        if self._leaving:  # a channel's close comes after all that was published on it
            await asyncio.wait(self._leaving, timeout=1)
        if self._connection is not None:
            self._drop(self._connection)
        await asyncio.gather(*self._leaving)

    async def _reconnected(self) -> AbstractConnection:
        try:
            return await self.connection()
        except BusUnusable as error:  # the login worked at start-up, so treat this as an outage that may pass
            raise BusUnavailable(str(error)) from None

    def _drop(self, connection: AbstractConnection) -> None:
        if connection is self._connection:
            self._connection = None
            self._addresses.append(self._addresses.pop(0))
            self.abandon(connection)

    async def _connect(self) -> AbstractConnection:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(self._retry_at - loop.time())
        failures: list[Exception] = []
        for _ in range(len(self._addresses)):
            try:
                self._connection = await _connect(self._addresses[0])
                return self._connection
            except (BusUnavailable, BusUnusable) as failure:
                failures.append(failure)
                self._addresses.append(self._addresses.pop(0))
        self._retry_at = loop.time() + RETRY_SECONDS
        hopeless = any(isinstance(failure, BusUnusable) for failure in failures)
        raise (BusUnusable if hopeless else BusUnavailable)("; ".join(map(str, failures)))


class RenewedChannel(Generic[Prepared]):
    """A channel for one purpose. After any failure the next call has a new one, and `prepare` declares afresh."""

    def __init__(
        self,
        broker: BrokerConnection,
        prepare: Callable[[AbstractChannel], Awaitable[Prepared]],
        *,
        confirms: bool = False,
    ) -> None:
        self._broker = broker
        self._prepare = prepare
        self._confirms = confirms
        self._open: tuple[AbstractChannel, Prepared] | None = None

    async def open(self) -> Prepared:
        if self._open is None:
            async with self._broker.turn_to_open():
                channel = await self._broker.channel(confirms=self._confirms)
                try:
                    self._open = channel, await answer(self._prepare(channel))
                except BaseException:
                    self._broker.abandon(channel)
                    raise
        return self._open[1]

    async def call(self, action: Callable[[Prepared], Awaitable[T]]) -> T:
        """Run `action` on the channel, with a time-out. Calls must not overlap."""
        if self._open is not None and self._open[0].is_closed:
            self.close()
        prepared = await self.open()
        try:
            return await answer(action(prepared))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._open is not None:
            self._broker.abandon(self._open[0])
            self._open = None


class Outage:
    """For a loop that retries while the broker is down: waits between attempts, and logs the outage and its end."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._under_way = False

    async def wait(self, error: BusUnavailable) -> None:
        if not self._under_way:
            log.warning("waiting for the broker", name=self._name, cause=str(error))
        self._under_way = True
        await asyncio.sleep(RETRY_SECONDS)

    def end(self) -> None:
        if self._under_way:
            log.info("the broker is back", name=self._name)
        self._under_way = False


async def answer(call: Awaitable[T], seconds: float = CALL_SECONDS) -> T:
    """Await a call to the broker with a time-out. Every error of the driver is raised as `BusUnavailable`."""
    try:
        async with asyncio.timeout(seconds):
            return await call
    except asyncio.CancelledError as error:
        # The driver also raises this in the callers of a connection that has closed.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise BusUnavailable("the connection was closed") from error
    except TimeoutError as error:
        raise NoAnswer(f"no answer in {seconds:g} s") from error
    except Exception as error:
        if (task := asyncio.current_task()) and task.cancelling():  # the driver may turn a cancellation into an error
            raise asyncio.CancelledError from error
        if isinstance(error, StopAsyncIteration):  # the broker hung up during the handshake
            raise BusUnavailable("the connection was closed") from error
        raise BusUnavailable(str(error) or type(error).__name__) from error


def outdated_version(connection: AbstractConnection) -> str | None:
    """The broker's version if it is older than `LEAST_VERSION`, and otherwise None."""
    version = str(connection.transport.connection.server_properties.get("version")) if connection.transport else ""
    found = re.match(r"(\d+)\.[\d.]+", version)
    return found[0] if found and int(found[1]) < LEAST_VERSION else None


async def _connect(url: URL) -> AbstractConnection:
    broker = f"RabbitMQ at {url.host}:{url.port or (5671 if url.scheme == 'amqps' else 5672)}"
    try:
        return await answer(aio_pika.connect(url), CONNECT_SECONDS)
    except BusUnavailable as error:
        if isinstance(error.__cause__, exceptions.ProbableAuthenticationError | exceptions.AuthenticationError):
            raise BusUnusable(f"{broker} refuses the user name or password") from None
        if isinstance(error.__cause__, exceptions.InvalidFrameError) and "Connection.OpenOk" in str(error):
            raise BusUnusable(f"{broker} has no virtual host {url.path[1:] or '/'} for this user") from None
        if cause := lasting_tls_error(error):
            raise BusUnusable(f"{broker} cannot be reached by TLS: {cause}") from None
        raise BusUnavailable(f"{broker} is unavailable: {error}") from None


def _parsed(text: str) -> URL:
    try:
        url = URL(text)
    except ValueError:
        raise BusUnusable(_MALFORMED) from None
    # A password with a stray delimiter would spill into the parts that messages show.
    if url.scheme not in ("amqp", "amqps") or not url.host or "@" in url.raw_path_qs or url.fragment:
        raise BusUnusable(_MALFORMED)
    for name in ("cafile", "certfile", "keyfile"):  # the driver's error for a missing one looks like an outage
        if url.scheme == "amqps" and url.query.get(name) and not os.access(url.query[name], os.R_OK):
            raise BusUnusable(f"the broker URL's {name} {url.query[name]} cannot be read")
    return url.with_query({"heartbeat": HEARTBEAT_SECONDS, **url.query})
