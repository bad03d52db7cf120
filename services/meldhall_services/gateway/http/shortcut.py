"""An ASGI extension by which a server may offer a quicker way in and out of a WebSocket. Routes work without it."""

from typing import Any, Protocol

from litestar import WebSocket

EXTENSION = "meldhall.shortcut"


class Shortcut(Protocol):
    def offer(self, text: bytes) -> bool:
        """Send a text message at once, or return False if that would take waiting."""

    async def receive(self) -> Any:
        """The next ASGI event, without the framework's wrappers."""


def shortcut_of(socket: WebSocket[Any, Any, Any]) -> Shortcut | None:
    extensions: Any = socket.scope.get("extensions") or {}
    return extensions[EXTENSION]["socket"] if EXTENSION in extensions else None
