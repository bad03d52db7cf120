"""The limits `head`, `sending` and `frame` as middleware, for any ASGI server.

An application is called only once a request's head is whole, so it cannot drop a connection that never finishes one.
The fast path can, and keeps all three limits without this middleware.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Limits
from meldhall.worker.messages import encode
from meldhall_services.gateway.http.errors import MEDIA_TYPE, problem

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[..., Awaitable[None]]

MESSAGE_TOO_BIG = 1009  # a WebSocket's close code
_CLOSE = (b"connection", b"close")


def head_size(address: bytes, headers: Iterable[tuple[bytes, bytes]]) -> int:
    return len(address) + sum(len(name) + len(value) for name, value in headers)


def head_too_large(limits: Limits) -> Refusal:
    return Refusal("head_too_large", f"A request's address and headers may have {limits.head:,} bytes")


def too_slow(limits: Limits) -> Refusal:
    return Refusal("too_slow", f"A request must arrive within {limits.sending} seconds")


class RequestLimits:
    def __init__(self, app: App, limits: Limits) -> None:
        self._app = app
        self._limits = limits

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif head_size(_address(scope), scope["headers"]) > self._limits.head:
            await _refuse(scope, send, head_too_large(self._limits))
        elif scope["type"] == "websocket":
            await self._app(scope, _short_messages(receive, send, self._limits.frame), send)
        elif _may_have_body(scope):
            body = _TimedBody(receive, send, self._limits)
            await self._app(scope, body.receive, body.send)
            await body.finish()
        else:
            await self._app(scope, receive, send)


class _TimedBody:
    """One request, whose body must arrive in time whether or not the route reads it."""

    def __init__(self, receive: Receive, send: Send, limits: Limits) -> None:
        self._receive = receive
        self._send = send
        self._limits = limits
        self._deadline = asyncio.get_running_loop().time() + limits.sending
        self._arriving = True
        self._answering = False
        self._end_held_back = False

    async def receive(self) -> Message:
        if not self._arriving:
            return await self._receive()
        try:
            return await self._next_part()
        except TimeoutError:
            if self._answering:
                return {"type": "http.disconnect"}
            raise too_slow(self._limits) from None

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._answering = True
            if self._arriving:  # the server would otherwise wait for the rest of the body for ever
                message = message | {"headers": [*message.get("headers", ()), _CLOSE]}
        elif self._arriving and not message.get("more_body"):
            self._end_held_back = True
            message = message | {"more_body": True}
        await self._send(message)

    async def finish(self) -> None:
        """Discard the rest of the body first: closing on unread bytes resets the connection, and loses the answer."""
        if self._end_held_back:
            with suppress(TimeoutError):
                while self._arriving:
                    await self._next_part()
            await self._send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _next_part(self) -> Message:
        async with asyncio.timeout_at(self._deadline):
            message = await self._receive()
        self._arriving = message.get("more_body", False)
        return message


def _address(scope: Message) -> bytes:
    path: bytes = scope.get("raw_path") or scope["path"].encode()
    return b"%b?%b" % (path, scope["query_string"]) if scope["query_string"] else path


def _may_have_body(scope: Message) -> bool:
    """Only HTTP/1 must announce a body in its headers."""
    return not scope["http_version"].startswith("1") or any(
        name == b"transfer-encoding" or (name == b"content-length" and value != b"0")
        for name, value in scope["headers"]
    )


def _short_messages(receive: Receive, send: Send, most: int) -> Receive:
    async def receive_short() -> Message:
        message = await receive()
        if len(message.get("bytes") or (message.get("text") or "").encode()) <= most:
            return message
        await send({"type": "websocket.close", "code": MESSAGE_TOO_BIG})
        return {"type": "websocket.disconnect", "code": MESSAGE_TOO_BIG}

    return receive_short


async def _refuse(scope: Message, send: Send, refusal: Refusal) -> None:
    kind = "http.response" if scope["type"] == "http" else "websocket.http.response"
    if scope["type"] == "websocket" and kind not in (scope.get("extensions") or ()):
        await send({"type": "websocket.close"})  # which the server turns into a 403
        return
    found = problem(refusal)
    body = encode(found)
    headers = [(b"content-type", MEDIA_TYPE.encode()), (b"content-length", b"%d" % len(body)), _CLOSE]
    await send({"type": f"{kind}.start", "status": found.status, "headers": headers})
    await send({"type": f"{kind}.body", "body": body})
