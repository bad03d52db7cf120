"""The fast path's WebSocket protocol: uvicorn's, which also serves as the `Shortcut` of its connection."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State

from meldhall_services.gateway.http.shortcut import EXTENSION


class FastSocket(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"socket": self}

    def start_keepalive(self) -> None:
        """Called once the handshake is over. Its headers are dropped, since they are a tenth of a watcher's memory."""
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
