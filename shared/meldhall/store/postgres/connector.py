"""Making one connection to Postgres: choosing a host, refusing a pooler that shares sessions, and applying settings."""

import asyncio
import re
import socket
import ssl
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import asyncpg

from meldhall.store.interface import StoreUnavailable, StoreUnusable
from meldhall.store.postgres.url import MALFORMED, DatabaseUrl

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]

CONNECT_SECONDS = 5.0
CONNECT_SECONDS_OF_MANY = 3.0  # for each of several hosts, which leaves a call the time to try the next

# Set once connected, because a pooler refuses them at start-up or, worse, drops them.
SETTINGS = {
    "synchronous_commit": "on",
    "default_transaction_isolation": "read committed",  # under a stricter one a rival's write would fail the batch
    "idle_in_transaction_session_timeout": "10s",  # a frozen process must not keep its locks
    # Planning a batch costs more than running it, so each statement is planned once. A plan made while the tables
    # are small must still suit them when they are large.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "jit": "off",
}
# A statement should not run on after its caller has given up. A server on Windows, or before 14, cannot see to that.
WHERE_POSSIBLE = {"client_connection_check_interval": "1s"}

SHARED_SESSIONS = (
    "is behind a pooler that shares sessions, as PgBouncer does in transaction mode: "
    "connect to Postgres itself, or to a pooler in session mode"
)
# By SQLSTATE class: connection, rolled back, out of disk or memory, shutting down, I/O; a standby; a lock.
PASSING = ("08", "40", "53", "57", "58", "25006", "25P03", "55P03")
# PgBouncer gives all its errors the state of a broken connection, so those that last are known by their words.
_POOLER_REFUSES = re.compile(
    "unsupported (startup|options)|authentication failed|no such (database|user)|SSL required|login rejected",
    re.IGNORECASE,
)
_TRIAL_ROUNDS = 4


class Connector:
    """With `writing`, a server that takes no writes counts as one that is down."""

    def __init__(self, url: DatabaseUrl, writing: bool) -> None:
        self._url = url
        self._hosts = list(url.hosts)  # one that fails goes to the back
        self._kinds = _server_kinds(url, writing)
        self._seconds = url.connect_seconds or (CONNECT_SECONDS_OF_MANY if self._hosts[1:] else CONNECT_SECONDS)
        self._tried: set[str] = set()  # the hosts that have given a session of our own

    @property
    def extra_seconds(self) -> float:
        """What a call may take beyond its own time: until the first connection, a full wait for each host."""
        return 0 if self._tried else self._seconds * len(self._hosts)

    async def connect(self, *_: object, **__: object) -> "Connection":
        """The driver's pool calls this with arguments that are not needed."""
        failures: dict[str, Exception] = {}
        for kind in self._kinds:
            for host in list(self._hosts):
                if host in failures and not isinstance(failures[host], asyncpg.TargetServerAttributeNotMatched):
                    continue
                try:
                    return await self._session(host, kind)
                except BaseException as error:
                    self._hosts.sort(key=host.__eq__)
                    if not isinstance(error, _DRIVER_ERRORS):
                        raise
                    failures[host] = error
        raise self._explained(failures) from None

    async def _session(self, host: str, kind: str) -> "Connection":
        deadline = asyncio.get_running_loop().time() + self._seconds
        connection = await self._open(host, kind)
        try:
            async with asyncio.timeout_at(deadline):
                # A pooler makes up the process id that it greets a client with.
                if host not in self._tried and await _backend(connection) != connection.get_server_pid():
                    await self._require_own_session(connection, host, kind)
                await set_up(connection, WHERE_POSSIBLE)
            link = connection._transport.get_extra_info("socket")  # type: ignore[attr-defined]  # it has no public way
            if link.family in (socket.AF_INET, socket.AF_INET6):
                for option in self._url.socket_options:
                    link.setsockopt(*option)
        except BaseException as error:
            connection.terminate()
            if isinstance(error, TimeoutError):
                raise TimeoutError("no answer in time after the login, as when a pooler's pool is full") from None
            raise
        self._tried.add(host)
        return connection

    async def _open(self, host: str, kind: Any) -> "Connection":
        url = self._url
        return await asyncpg.connect(
            url.hosts[host], ssl=url.tls, server_settings=url.startup, target_session_attrs=kind, timeout=self._seconds
        )

    async def _require_own_session(self, connection: "Connection", host: str, kind: str) -> None:
        """Two clients must each keep a server process of their own, or settings and statements would go astray.

        Each asks twice running, which also finds out a pooler that gives its processes out in rotation. Nothing is
        set before this, since it would be left behind for the pooler's other clients.
        """
        other = await self._open(host, kind)
        try:
            ours, theirs = set(), set()
            for _ in range(_TRIAL_ROUNDS):
                ours |= {await _backend(connection), await _backend(connection)}
                theirs |= {await _backend(other), await _backend(other)}
        finally:
            other.terminate()
        if len(ours) > 1 or len(theirs) > 1 or ours == theirs:
            raise StoreUnusable(f"Postgres at {self._url.address} {SHARED_SESSIONS}")

    def _explained(self, failures: dict[str, Exception]) -> Exception:
        errors, address = failures.values(), self._url.address
        if any(isinstance(error, ValueError | OverflowError) and not _lasts(error) for error in errors):
            return StoreUnusable(MALFORMED)  # the driver's words may quote the URL
        causes = "; ".join(
            f"{host}: {self._cause(error)}" if self._hosts[1:] else self._cause(error)
            for host, error in failures.items()
        )
        # After one successful connection, only a refused login is fatal. Anything else is treated as an outage, which
        # may pass, and which costs the players no time.
        if all(map(_lasts, errors)) and (not self._tried or any(map(_refuses_login, errors))):
            return StoreUnusable(f"cannot connect to Postgres at {address}: {causes}")
        return StoreUnavailable(f"Postgres at {address} is unavailable: {causes}")

    def _cause(self, error: Exception) -> str:
        if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
            takes_writes = self._kinds[-1] in ("read-only", "standby")
            return "it is not a standby" if takes_writes else "it is a standby, or takes no writes"
        if _offers_no_tls(error):
            return "it offers no TLS, which sslmode demands"
        return str(error).partition("\n")[0] or "no answer in time"


_DRIVER_ERRORS = (
    *(OSError, ValueError, OverflowError),
    *(asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError),
)


async def set_up(connection: "Connection", where_possible: dict[str, str]) -> None:
    await connection.execute("".join(f"SET {name} = '{value}';" for name, value in SETTINGS.items()))
    for name, value in where_possible.items():
        with suppress(asyncpg.InvalidParameterValueError, asyncpg.UndefinedObjectError):
            await connection.execute(f"SET {name} = '{value}'")


def _server_kinds(url: DatabaseUrl, writing: bool) -> tuple[str, ...]:
    """The kinds of server to look for, best first."""
    match url.server_kind, writing:
        case "any" | "prefer-standby" | "primary" | "read-write", True:
            return ("read-write",)
        case kind, True:
            raise StoreUnusable(f"target_session_attrs={kind} asks for a server on which no game can be stored")
        case "any", _ if len(url.hosts) > 1:
            return "read-write", "any"
        case "prefer-standby", _:
            return "standby", "any"
    return (url.server_kind,)


async def _backend(connection: "Connection") -> int:
    """The id of the server process behind this connection. The statement is unnamed, so the session keeps nothing."""
    return int(await (await connection.prepare("SELECT pg_backend_pid()", name="")).fetchval())


def _lasts(error: Exception) -> bool:
    """Whether this error is permanent, so that trying again will not help."""
    if isinstance(error, asyncpg.PostgresError):
        return not (error.sqlstate or "").startswith(PASSING) or bool(_POOLER_REFUSES.search(str(error)))
    if isinstance(error, ssl.SSLError):
        return not isinstance(error, ssl.SSLEOFError | ssl.SSLZeroReturnError | ssl.SSLSyscallError)
    return isinstance(error, asyncpg.ClientConfigurationError) or _offers_no_tls(error)


def _refuses_login(error: Exception) -> bool:
    return isinstance(error, asyncpg.InvalidAuthorizationSpecificationError | asyncpg.InvalidCatalogNameError)


def _offers_no_tls(error: Exception) -> bool:
    return isinstance(error, ConnectionError) and "rejected SSL upgrade" in str(error)
