"""A seat's WebSocket, kept open: frames come in without a gap, and a move goes out until it has been answered."""

from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidProxyStatus, InvalidStatus

from meldhall.client.server import (
    LONGEST_FRAME,
    Attempts,
    Server,
    ServerProblem,
    Unreachable,
    problem_in,
    status_problem,
)
from meldhall.rules.cards import quoted
from meldhall.stream.refusal import Refusal

_OVERTAKEN = ("stale", "paused", "match_over")  # a frame shows what came before the move
_TOO_LONG = 1009
_PROXY_FORBIDS = (403, 405, 407)


class IllegalMove(Refusal):
    """The strategy's move was refused. The seat is still to move."""

    def __init__(self, code: str, move: object, why: str) -> None:
        super().__init__(code, f"The strategy's move {quoted(move)} is refused: {why}")
        self.args = code, move, why  # pickle and copy call the constructor with these


class TableSocket:
    def __init__(self, server: Server, table: str, token: str) -> None:
        self._server = server
        self._address = f"ws{server.url.removeprefix('http')}/v1/tables/{table}/socket"
        self._token = token
        self._socket: ClientConnection | None = None
        self._move: dict[str, object] | None = None  # the last; the same request plays once

    async def frames(self, position: Callable[[], int]) -> AsyncGenerator[bytes, None]:
        """Without end. Each connection resumes after `position()`."""
        attempts = Attempts(self._server)
        options = self._server.route.for_sockets()
        options.update(compression=None, max_size=LONGEST_FRAME, close_timeout=1)
        while True:
            why: ServerProblem | Exception
            try:
                async with connect(self._address, **options) as socket:
                    self._server.has_answered = True
                    await socket.send(msgspec.json.encode({"token": self._token, "after": position()}), text=True)
                    self._socket = socket
                    await self._send()
                    while True:
                        message = await socket.recv(decode=False)
                        if not (problem := problem_in(message)):
                            attempts.succeeded()
                            yield message
                        elif problem.code not in _OVERTAKEN:
                            if self._move and problem.status in (400, 409) and problem.code != "ahead_of_log":
                                raise IllegalMove(problem.code, self._move["move"], problem.detail)
                            await attempts.failed(problem)
                            await self._send()
            except InvalidStatus as error:
                why = problem_in(bytes(error.response.body)) or status_problem(error.response.status_code)
            except InvalidProxyStatus as error:
                if (status := error.response.status_code) in _PROXY_FORBIDS:
                    refused = f"the proxy refuses a tunnel for the WebSocket, with status {status}"
                    raise Unreachable(f"Cannot reach {self._server.url}: {refused}") from None
                why = error
            except ConnectionClosed as error:
                if self._move and error.rcvd and error.rcvd.code == _TOO_LONG:
                    raise IllegalMove("too_large", self._move["move"], "it is too long") from None
                why = error
            except Unreachable:
                raise
            except (OSError, InvalidHandshake) as error:
                why = error
            await attempts.failed(why)

    async def move(self, request: dict[str, object]) -> None:
        self._move = request
        await self._send()

    async def _send(self) -> None:
        if self._socket and self._move:
            with suppress(ConnectionClosed):  # the next connection will send it
                await self._socket.send(msgspec.json.encode(self._move), text=True)
