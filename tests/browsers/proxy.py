"""A SOCKS proxy that leads to the test's own server under a name that is not secure, and to nowhere else."""

import asyncio
from contextlib import asynccontextmanager, suppress

from tests.web.browser import INSECURE_HOST

NO_PASSWORD = b"\5\0"
GRANTED, REFUSED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))
BY_NAME = 3


@asynccontextmanager
async def proxy_to(server_port):
    """The proxy's port."""
    connections = set()

    async def serve(reader, writer):
        connections.add(writer)
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            if await _destination(reader, writer) == (INSECURE_HOST, server_port):
                from_server, to_server = await asyncio.open_connection("127.0.0.1", server_port)
                writer.write(GRANTED)
                await asyncio.gather(_copy(reader, to_server), _copy(from_server, writer))
            else:
                writer.write(REFUSED)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as proxy:
        try:
            yield proxy.sockets[0].getsockname()[1]
        finally:
            for writer in connections:
                writer.close()


async def _destination(reader, writer):
    """The name and port that the browser asks for, or None if it gives an address."""
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(NO_PASSWORD)
    *_, kind, length = await reader.readexactly(5)
    if kind != BY_NAME:
        return None
    return (await reader.readexactly(length)).decode(), int.from_bytes(await reader.readexactly(2))


async def _copy(reader, writer):
    try:
        while data := await reader.read(65_536):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()
