"""Reaching a server over a bad connection: requests that are sent until answered, and feeds that resume."""

import asyncio
import random
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from time import monotonic
from typing import TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx
import msgspec
from msgspec import Struct

from meldhall.client.notices import Notice, Warn
from meldhall.ledger.eras import NewEra
from meldhall.stream.refusal import Refusal
from meldhall.system.network import AsyncTransport, Route, lasting_cause

PATIENCE = 300.0  # seconds without an answer, after which the client gives up
SILENCE = 45.0  # seconds; a feed shows that it is alive every 15
LONGEST_FRAME = 32 * 1024 * 1024  # bytes
_LONGEST_WAIT = 1.0  # seconds between attempts; clocks run again as soon as a server is back
_WARN_AFTER = 2.0
_CONNECTING = 10.0  # seconds

Answer = TypeVar("Answer")


class Unreachable(ConnectionError):
    """The server gave no answer for as long as the client's patience, or could not be trusted.

    The last request may have taken effect.
    """


class ServerProblem(Struct, frozen=True):
    status: int
    code: str
    detail: str
    retry_after: int = 0
    origin: str | None = None
    inherited: int = 0

    def refusal(self) -> Refusal:
        return NewEra(self.origin, self.inherited) if self.origin else Refusal(self.code, self.detail)

    @property
    def passes(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (408, 429, 502, 503, 504)


class Attempts:
    """The waits between the attempts at one thing."""

    def __init__(self, server: "Server") -> None:
        self._server = server
        self.succeeded()

    def succeeded(self) -> None:
        self._failing_since: float | None = None
        self._wait = 0.05
        self._warned = False

    async def failed(self, why: ServerProblem | Exception) -> None:
        """Waits until it is time for the next attempt, or raises if there is to be none."""
        server, now = self._server, monotonic()
        since = self._failing_since = self._failing_since or now
        wait = max(random.uniform(self._wait / 2, self._wait), why.retry_after if isinstance(why, ServerProblem) else 0)
        is_last = now + wait - since > server.patience
        if isinstance(why, ServerProblem) and (not why.passes or (is_last and why.status == 429)):
            raise why.refusal()
        # Once the server has answered, a wrong certificate is more likely a network's sign-in page, which passes.
        if isinstance(why, Exception) and not server.has_answered and (lasting := lasting_cause(why)):
            raise Unreachable(f"Cannot reach {server.url}: {lasting}") from None
        cause = why.detail if isinstance(why, ServerProblem) else str(why) or type(why).__name__
        if is_last:
            raise Unreachable(f"Gave up on {server.url}: {cause}")
        if now + wait - since > _WARN_AFTER and not self._warned:
            self._warned = True
            server.warn(Notice("unreachable", f"Still trying {server.url}: {cause}"))
        self._wait = min(2 * self._wait, _LONGEST_WAIT)
        await asyncio.sleep(wait)


class Server:
    def __init__(self, url: str, patience: float, warn: Warn) -> None:
        self.url = checked_url(url)
        self.patience = patience
        self.warn = warn
        self.has_answered = False
        self.route = Route.to(httpx.URL(self.url))
        self._http = httpx.AsyncClient(
            base_url=f"{self.url}/v1",
            timeout=httpx.Timeout(_CONNECTING, read=SILENCE),
            transport=AsyncTransport(self.route, _CONNECTING + SILENCE),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def get(self, path: str, shape: type[Answer], token: str | None = None) -> Answer:
        return decoded(await self._ask(self._http.build_request("GET", path, headers=_bearer(token))), shape)

    async def find(self, path: str, shape: type[Answer], token: str | None = None) -> Answer | None:
        """For a route that may answer null."""
        answer = await self._ask(self._http.build_request("GET", path, headers=_bearer(token)))
        return None if answer.strip() == b"null" else decoded(answer, shape)

    async def download(self, path: str, most: int) -> bytes:
        """Refuses an answer of more than `most` bytes."""
        return await self._ask(self._http.build_request("GET", path), most)

    async def post(
        self, path: str, body: object, shape: type[Answer], token: str | None = None, key: str | None = None
    ) -> Answer:
        """Every attempt has the same Idempotency-Key, so the request takes effect once."""
        headers = _bearer(token) | {"Idempotency-Key": key or str(uuid4()), "Content-Type": "application/json"}
        try:
            request = self._http.build_request("POST", path, content=msgspec.json.encode(body), headers=headers)
        except UnicodeEncodeError:
            raise Refusal("bad_request", "The request holds text that is not valid Unicode") from None
        return decoded(await self._ask(request), shape)

    async def feed(self, path: str, position: Callable[[], int | None]) -> AsyncGenerator[bytes, None]:
        """The frames of a server-sent feed, without end. Each connection resumes after `position()`, if any."""
        attempts = Attempts(self)
        while True:
            why: ServerProblem | Exception = EOFError("the feed was closed")
            resume = {} if (last := position()) is None else {"Last-Event-ID": str(last)}
            try:
                async with self._http.stream("GET", path, headers=resume) as answer:
                    self.has_answered = True
                    if answer.is_success:
                        async for data in _events(answer):
                            if data and (problem := problem_in(data)):
                                why = problem
                                break
                            attempts.succeeded()
                            if data:
                                yield data
                    else:
                        why = await _problem_of(answer)
            except httpx.TransportError as error:
                why = error
            await attempts.failed(why)

    async def _ask(self, request: httpx.Request, most: int = LONGEST_FRAME) -> bytes:
        attempts = Attempts(self)
        while True:
            try:
                async with aclosing(await self._http.send(request, stream=True)) as answer:
                    self.has_answered = True
                    if answer.is_success:
                        return await _body(answer, most)
                    why: ServerProblem | Exception = await _problem_of(answer)
            except httpx.TransportError as error:
                why = error
            await attempts.failed(why)


def checked_url(url: str) -> str:
    """Without a slash at its end."""
    try:
        address = httpx.URL(url := url.rstrip("/"))
    except (httpx.InvalidURL, UnicodeError) as error:
        raise Refusal("bad_link", f"The server's address cannot be read: {error}") from None
    if address.scheme not in ("http", "https") or not address.host or not 0 < (address.port or 80) < 2**16:
        raise Refusal("bad_link", "A server's address looks like http://HOST:PORT")
    return url


def decoded(text: bytes, shape: type[Answer]) -> Answer:
    try:
        return msgspec.json.decode(text, type=shape)
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_answer", f"The server's answer cannot be read: {error}") from None


def in_path(text: str) -> str:
    """A user's text as one part of an address. Dots alone would be read as a way up."""
    return quote(text, safe="", errors="replace").replace(".", "%2E")


def problem_in(message: bytes) -> ServerProblem | None:
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(message, type=ServerProblem)
    return None


def status_problem(status: int) -> ServerProblem:
    """For an error without a problem in it, which comes from a proxy or from some other server."""
    return ServerProblem(status, "bad_answer", f"The server answered with status {status}")


async def _problem_of(answer: httpx.Response) -> ServerProblem:
    return problem_in(await _body(answer, LONGEST_FRAME)) or status_problem(answer.status_code)


async def _body(answer: httpx.Response, most: int) -> bytes:
    body = bytearray()
    try:
        async for piece in answer.aiter_bytes():
            body += piece
            if len(body) > most:
                raise Refusal("bad_answer", f"The server's answer has more than {most:,} bytes")
    except httpx.DecodingError as error:
        raise Refusal("bad_answer", f"The server's answer cannot be unpacked: {error}") from None
    return bytes(body)


async def _events(answer: httpx.Response) -> AsyncGenerator[bytes, None]:
    """Each event's data, and nothing for a sign of life. httpx's own lines would also end at a U+2028 in the text."""
    rest = b""
    async for chunk in answer.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        if len(rest) > LONGEST_FRAME:
            raise Refusal("bad_answer", f"The server sent a frame of over {LONGEST_FRAME:,} bytes")
        for line in lines:
            if line.startswith(b"data:"):
                yield line[5:]
            elif line.startswith(b":"):
                yield b""


def _bearer(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}
