"""A WebSocket as uvicorn keeps it, with a short way in and out for the messages of play."""

from typing import Any

from litestar import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State

_EXTENSION = "meldhall.wire"


class FastSocket(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][_EXTENSION] = {"wire": self}

    def start_keepalive(self) -> None:
        """The handshake is over, and its headers would be a tenth of what a watcher costs."""
        self.request.headers.clear()
        self.response.headers.clear()
        super().start_keepalive()

    def offer(self, text: bytes) -> bool:
        """Send a text message now, unless the peer is behind with its reading or the socket is closing."""
        if not self.writable.is_set() or self.conn.state is not State.OPEN or self.transport.is_closing():
            return False
        self.transport.write(text_message(text))
        return True

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading at every message, which costs system calls. Here it stops only if another is unread."""
        if self.read_paused or not self.queue.empty():
            super().send_receive_event_to_app()
            return
        self.read_paused = True
        super().send_receive_event_to_app()
        self.read_paused = False


def text_message(text: bytes) -> bytes:
    """As a server sends it (RFC 6455, 5.2). The library's way to these bytes was 4% of a gateway's work."""
    size = len(text)
    if size < 126:
        return b"\x81%c%b" % (size, text)
    return (b"\x81\x7e" + size.to_bytes(2) if size < 1 << 16 else b"\x81\x7f" + size.to_bytes(8)) + text


def wire_of(socket: WebSocket[Any, Any, Any]) -> FastSocket:
    extensions: Any = socket.scope["extensions"]
    wire: FastSocket = extensions[_EXTENSION]["wire"]
    return wire
