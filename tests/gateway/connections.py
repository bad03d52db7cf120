"""Connections to a gateway on which a test chooses every byte."""

import asyncio
import json
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from websockets.asyncio.client import connect


@asynccontextmanager
async def wire(hall, sent=b""):
    """A bare connection on which this much has been sent."""
    address = urlsplit(hall.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    writer.write(sent)
    try:
        yield reader, writer
    finally:
        writer.close()


async def heard(reader):
    """The status and code of the next answer."""
    head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
    body = await reader.readexactly(int(head.partition("content-length: ")[2].split()[0]))
    return int(head.split()[1]), json.loads(body).get("code")


def posting(path, header):
    return f"POST {path} HTTP/1.1\r\nHost: hall\r\n{header}\r\n\r\n".encode()


def socket_of(hall, table, **more):
    return connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", **more)


async def closed(socket):
    await socket.wait_closed()
    return socket.close_code
