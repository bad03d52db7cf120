"""The fast path's HTTP protocol: uvicorn's quickest, with the limits on a request's time and head that it lacks."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Limits
from meldhall.worker.messages import encode
from meldhall_services.gateway.http.errors import MEDIA_TYPE, problem
from meldhall_services.gateway.http.request_limits import head_size, head_too_large, too_slow


def bounded_protocol(limits: Limits) -> type[asyncio.Protocol]:
    return type("BoundedProtocol", (_BoundedProtocol,), {"limits": limits})


class _BoundedProtocol(HttpToolsProtocol):
    limits: Limits

    def __init__(self, *args: Any, **named: Any) -> None:
        super().__init__(*args, **named)
        self._timer: asyncio.TimerHandle | None = None
        self._unparsed = 0  # bytes since the parser last handed on a head or some body
        self._refusal = Refusal("bad_request", "This is not an HTTP request")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        super().data_received(data)
        cycle, transport = self.cycle, self.transport
        if transport.is_closing() or transport.get_protocol() is not self:  # it has become a WebSocket
            self._stop_timer()
        elif self._unparsed > self.limits.head:
            self._refuse(head_too_large(self.limits))
        elif cycle and not cycle.more_body and not cycle.response_complete:
            self._stop_timer()
        else:
            self._start_timer()

    def on_headers_complete(self) -> None:
        self._unparsed = 0
        if head_size(self.url, self.headers) > self.limits.head:
            self._refusal = head_too_large(self.limits)
            raise self._refusal  # which stops the parser, and so comes to `send_400_response`
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def send_400_response(self, msg: str) -> None:
        self._refuse(self._refusal)

    def _start_timer(self) -> None:
        self._timer = self._timer or self.loop.call_later(self.limits.sending, self._give_up)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _give_up(self) -> None:
        """A connection on which no request is open is closed without a word, as any idle one may be."""
        if self.cycle and not self.cycle.response_started:
            self._refuse(too_slow(self.limits))
        self.transport.close()

    def _refuse(self, refusal: Refusal) -> None:
        if not (self.cycle and self.cycle.response_started and not self.cycle.response_complete):
            found = problem(refusal)
            body = encode(found)
            head = f"HTTP/1.1 {found.status} {found.title}\r\ncontent-type: {MEDIA_TYPE}\r\nconnection: close\r\n"
            self.transport.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
        self.transport.close()
