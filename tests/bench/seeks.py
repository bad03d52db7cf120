"""Many accounts seek a rated game at the same moment. Each is timed until it holds an invitation to an open table."""

import asyncio
import json
import secrets
from collections import Counter
from time import monotonic
from urllib.parse import urlsplit

import uvloop

from tests.bench.sheet import line, medians

SEEKS = 2_000
SIGNING_UP = 100  # at once


class Connection:
    """Plain HTTP/1.1, since a client library would take more of the shared cores than the server does."""

    @classmethod
    async def open(cls, url):
        connection, address = cls(), urlsplit(url)
        connection.reader, connection.writer = await asyncio.open_connection(address.hostname, address.port)
        return connection

    async def ask(self, path, body=None, token=None):
        content = json.dumps(body) if body else ""
        head = [f"{'POST' if body else 'GET'} {path} HTTP/1.1", "Host: bench", f"Content-Length: {len(content)}"]
        head += [f"Authorization: Bearer {token}"] if token else []
        self.writer.write("\r\n".join([*head, "", content]).encode())
        answer = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        text = await self.reader.readexactly(int(answer.partition(b"content-length: ")[2].partition(b"\r")[0]))
        if not answer.startswith(b"http/1.1 2"):
            raise RuntimeError(f"{path}: {text}")
        return json.loads(text)


async def _sign_up(url, count):
    connection = await Connection.open(url)
    bodies = [{"handle": secrets.token_hex(10), "login": secrets.token_hex(32)} for _ in range(count)]
    tokens = [(await connection.ask("/v1/players", body))["token"] for body in bodies]
    connection.writer.close()
    return tokens


async def _seek(connection, token):
    seek = await connection.ask("/v1/seeks", {"rules": "gin", "rated": True}, token)
    while (found := await connection.ask(f"/v1/seeks/{seek['id']}?wait=20", None, seek["token"]))[
        "status"
    ] == "waiting":
        pass
    connection.writer.close()
    return found["table"]


async def _measure(url):
    groups = await asyncio.gather(*(_sign_up(url, SEEKS // SIGNING_UP) for _ in range(SIGNING_UP)))
    tokens = [token for group in groups for token in group]
    connections = [await Connection.open(url) for _ in tokens]
    began = monotonic()
    tables = await asyncio.gather(*map(_seek, connections, tokens))
    seconds = monotonic() - began
    if set(Counter(tables).values()) != {2}:
        raise RuntimeError("some table does not have two seeks")
    return seconds


def run(rig):
    for name, stack in [("full", rig.full_stack), ("embedded", rig.embedded)]:
        runs = []
        for _ in range(rig.repeats):
            with stack() as running:
                runs.append(uvloop.run(_measure(running.url)))
        line(f"{name}: {SEEKS:,} seeks at once, until the last has its table", medians(runs), "s", most=5)
