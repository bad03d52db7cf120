"""A table's WebSocket: frames out, moves in."""

import asyncio
from contextlib import suppress
from typing import Any

from litestar import WebSocket, websocket
from litestar.exceptions import WebSocketDisconnect
from msgspec import Struct

from meldhall.stream.refusal import Refusal
from meldhall.worker.messages import encode
from meldhall_services.gateway.feeds.audience import EncodedFrame
from meldhall_services.gateway.feeds.live import require_within
from meldhall_services.gateway.http.bodies import read_json
from meldhall_services.gateway.http.errors import problem
from meldhall_services.gateway.http.shortcut import shortcut_of
from meldhall_services.gateway.racing import until_first
from meldhall_services.gateway.route_context import context_of
from meldhall_services.gateway.routes.downloads import charge_reading
from meldhall_services.gateway.routes.tables.queries import admit
from meldhall_services.gateway.routes.tables.seats import MoveRequest, Seq, TableId, TableViewer, make_move
from meldhall_services.gateway.tokens import SEAT

TRY_AGAIN = 1013  # the close code for a socket that may resume; one that was refused gets 4000 plus the status


class Hello(Struct, frozen=True, forbid_unknown_fields=True):
    """A socket's first message: a seat's token, or none to watch, and the seq to resume after."""

    token: str | None = None
    after: Seq | None = None


class SocketSession:
    """One client's connection."""

    def __init__(self, socket: WebSocket[Any, Any, Any], table: str) -> None:
        self._socket = socket
        self._shortcut = shortcut_of(socket)
        self._context = context_of(socket)
        self._table = table
        self._told = 0  # the seq of the last frame sent with a view

    async def serve(self) -> None:
        context = self._context
        client = context.client(self._socket)
        context.client_limits.requests.spend(client)
        with context.client_limits.connections.held(client):
            hello = await self._hello()
            history, viewer = await admit(self._socket, self._table, hello.token)
            require_within(history, hello.after or 0)
            charge_reading(self._socket, history.seq - (hello.after or 0))

            async def follow() -> None:
                offer = self._offer_frame if self._shortcut else None
                if await context.backend.feeds.relay(history, viewer, hello.after or 0, self._send_frame, offer):
                    await asyncio.Future()  # the table has ended, but a move on its way is still answered

            jobs = [follow(), self._take_moves(hello.token, viewer)]
            if hello.token and (session := context.tokens.session_in(hello.token)):
                jobs.append(context.backend.accounts.while_good(session))
            await until_first(*jobs)

    async def tell(self, error: Exception) -> int:
        found = problem(error)
        await self._socket.send_text(encode(found).decode())
        return found.status

    async def _hello(self) -> Hello:
        try:
            async with asyncio.timeout(self._context.limits.sending):
                return read_json(await self._receive(), Hello)
        except TimeoutError:
            raise Refusal("too_slow", "Open with a message of the form {token?, after?}") from None

    async def _take_moves(self, token: str | None, viewer: TableViewer) -> None:
        context = self._context
        client = context.client(self._socket, token)
        seat = context.claim(token, self._table) if viewer.seat is not None else None
        while True:
            message = await self._receive()
            told = self._told
            try:
                context.client_limits.requests.spend(client)
                request = read_json(message, MoveRequest)
                if await make_move(context, seat or context.require(token, self._table, SEAT), request) <= told:
                    await self._answer_repeat(viewer)
            except WebSocketDisconnect:
                raise
            except Exception as error:
                await self.tell(error)

    async def _answer_repeat(self, viewer: TableViewer) -> None:
        """The frame that holds the move went out before it was sent again, so one without entries answers it."""
        backend = self._context.backend
        history = backend.feeds.position(self._table) or await backend.histories.current(self._table)
        if history.seq == self._told:  # else a newer frame is on its way
            seen = viewer.view(backend.moderation.masks.table(history.state), backend.now())
            await self._send_frame(EncodedFrame.of(history.seq, (), seen))

    async def _send_frame(self, frame: EncodedFrame | None) -> None:
        if frame:  # the server's pings keep an idle socket alive
            self._told = frame.seq
            await self._socket.send({"type": "websocket.send", "text": frame.json.decode(), "bytes": None})

    def _offer_frame(self, frame: EncodedFrame | None) -> bool:
        if frame is None:
            return True
        if sent := self._shortcut is not None and self._shortcut.offer(frame.json):
            self._told = frame.seq
        return sent

    async def _receive(self) -> str | bytes:
        event: Any = await (self._shortcut or self._socket).receive()
        if event["type"] != "websocket.receive":
            raise WebSocketDisconnect(detail="closed")
        return event.get("text") or event.get("bytes") or ""


@websocket("/{table:str}/socket")
async def table_socket(socket: WebSocket[Any, Any, Any], table: TableId) -> None:
    await socket.accept()
    session, code = SocketSession(socket, table), TRY_AGAIN
    with suppress(WebSocketDisconnect, OSError):  # the client has gone; `TimeoutError` is an `OSError`
        try:
            await session.serve()
        except (WebSocketDisconnect, OSError):
            raise
        except Exception as error:
            status = await session.tell(error)
            code = TRY_AGAIN if status in (408, 429, 503) else 4000 + status
        async with asyncio.timeout(1):  # a watcher that was cut off is not reading
            await socket.close(code)
