"""Asking an application every question that its routes take, straight through ASGI, which is quick enough for that."""

import asyncio
import json
from contextlib import suppress

from litestar.routes import HTTPRoute, WebSocketRoute

from meldhall_services.gateway.pages.routes import TABLE_PAGES


class Call:
    """One request or socket. `texts` grows for as long as it is open."""

    def __init__(self, app, method, path, query="", token=None, body=b""):
        self.status, self.texts = None, []
        self._told, self._inbox = asyncio.Event(), asyncio.Queue()
        scope = {
            "type": "websocket" if method == "SOCKET" else "http",
            "scheme": "http",
            "path": path,
            "raw_path": path.encode(),
            "root_path": "",
            "query_string": query.encode(),
            "headers": [(b"authorization", f"Bearer {token}".encode())] if token else [],
            "client": ("127.0.0.1", 1),
            "server": ("127.0.0.1", 2),
        }
        if method == "SOCKET":
            self._inbox.put_nowait({"type": "websocket.connect"})
            self.say({"token": token})
        else:
            scope["method"] = method
            self._inbox.put_nowait({"type": "http.request", "body": body, "more_body": False})
        self._task = asyncio.create_task(app(scope, self._inbox.get, self._send))
        self._task.add_done_callback(lambda _: self._told.set())

    def say(self, message):
        self._inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})

    async def until(self, holds):
        """Or until the application has nothing more to send."""
        while not (self._task.done() or any(map(holds, self.texts))):
            self._told.clear()
            await self._told.wait()

    async def close(self):
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        assert self.status

    async def answer(self):
        """All of it, or of a feed as far as the first view, leaf or list of phrases."""
        await self.until(
            lambda text: self._is_feed and any(f'"{each}":{{' in text for each in ("view", "leaf", "phrases"))
        )
        await self.close()
        return self.texts

    @property
    def _is_feed(self):
        return self.status == 101 or self.texts[0].count("text/event-stream")

    async def _send(self, message):
        if message["type"] in ("http.response.start", "websocket.accept"):
            self.status = message.get("status", 101)
            self.texts.append(str([value for _, value in message["headers"]]))
        elif content := message.get("text") or message.get("body", b"").decode(errors="replace"):
            self.texts.append(content)
        if message["type"] == "http.response.body" and not message.get("more_body"):
            self._inbox.put_nowait({"type": "http.disconnect"})  # as a server does
        self._told.set()


def questions(app, ids, values):
    """Each route's (pattern, method, path, query): bare, and in the API with each of the `values` that it takes.

    `ids` fills the paths. A route whose id is None is left out, and one with an id that is not there fails.
    """
    fillings = [
        ids | {"part": part, "number": 1, "table_number": 1, "file_path": "none", "tile": "entries/000.p/1"}
        for part in TABLE_PAGES
    ]
    for route in app.api.routes:
        if any(fillings[0][name] is None for name in route.path_parameters):
            continue
        assert isinstance(route, HTTPRoute | WebSocketRoute), route.path
        for path in dict.fromkeys(route.path_format.format(**filling) for filling in fillings):
            if isinstance(route, WebSocketRoute):
                yield route.path_format, "SOCKET", path, ""
                continue
            for method in sorted(route.methods - {"OPTIONS", "HEAD"}):
                handler = route.route_handler_map[method][0]
                taken = handler.parsed_fn_signature.parameters if handler.resolve_include_in_schema() else ()
                queries = [f"{name}={value}" for name in taken for value in values.get(name, ())]
                yield from ((route.path_format, method, path, query) for query in ("", *queries))
