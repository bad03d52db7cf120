"""A feed as server-sent events."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Generic, TypeVar

from litestar import Request
from litestar.params import HeaderParameter, QueryParameter
from litestar.response.base import ASGIResponse
from litestar.types import Receive
from litestar.types import Send as ASGISend

from meldhall.worker.caller import Unanswered
from meldhall.worker.messages import encode
from meldhall_services.gateway.feeds.audience import EncodedFrame, Send
from meldhall_services.gateway.http.errors import problem
from meldhall_services.gateway.racing import disconnected, until_first
from meldhall_services.gateway.route_context import bearer, context_of

MEDIA_TYPE = "text/event-stream"
LARGEST_SEQ = 2**31 - 1
LastEventId = Annotated[
    int | None, HeaderParameter(name="Last-Event-ID", ge=0, le=LARGEST_SEQ, description="The seq to resume after")
]
After = Annotated[
    int, QueryParameter(ge=0, le=LARGEST_SEQ, description="The same, for a client that can set no header")
]
Seen = TypeVar("Seen")  # the view in its frames, for OpenAPI


class EventStream(ASGIResponse, Generic[Seen]):
    """A response of server-sent events, in which all watchers are sent the same bytes.

    Litestar's own would cost a task group and a re-encoding for each watcher.
    """

    __slots__ = ("_client", "_client_limits", "_relay", "_while_signed_in")
    _should_set_content_length = False

    def __class_getitem__(cls, view: object) -> object:
        """Litestar would take an ordinary generic alias for data to serialise."""
        return Annotated[cls, view]

    def __init__(self, request: Request[Any, Any, Any], relay: Callable[[Send], Awaitable[bool]]) -> None:
        super().__init__(media_type=MEDIA_TYPE, headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"})
        context = context_of(request)
        if context.draining:  # a watcher that was dismissed may be back before the listener has closed
            raise Unanswered("The gateway is shutting down")
        self._relay = relay
        token = bearer(request)
        session = context.tokens.session_in(token) if token else None
        self._while_signed_in = [partial(context.backend.accounts.while_good, session)] if session else []
        self._client_limits = context.client_limits
        self._client = context.client(request)
        self._client_limits.connections.require(self._client)

    async def send_body(self, send: ASGISend, receive: Receive) -> None:
        async def write(body: bytes, more: bool = True) -> None:
            await send({"type": "http.response.body", "body": body, "more_body": more})

        async def send_frame(frame: EncodedFrame | None) -> None:
            await write(b"id: %d\ndata: %b\n\n" % (frame.seq, frame.json) if frame else b": alive\n\n")

        ending = b""
        try:
            with self._client_limits.connections.held(self._client):
                await until_first(
                    self._relay(send_frame), disconnected(receive), *(job() for job in self._while_signed_in)
                )
        except Exception as error:
            ending = b"event: problem\ndata: %b\n\n" % encode(problem(error))
        with suppress(TimeoutError):
            async with asyncio.timeout(1):  # a watcher that was cut off is not reading
                await write(ending, more=False)
