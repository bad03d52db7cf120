"""Small stand-ins on loopback for what lies between a client and a hall. Each leads only to that hall."""

import asyncio
import base64
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit


@asynccontextmanager
async def in_front_of(url, greet=None, tls=None):
    """Gives its `port`, and all that clients have `sent` through it. `greet` speaks a proxy's part first."""
    target, front, writers = urlsplit(url), SimpleNamespace(sent=b""), []

    async def copy(reader, writer, noted):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                front.sent += data * noted
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        writers.append(writer)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            first = await greet(reader, writer) if greet else b""
            if first is not None:
                far_reader, far_writer = await asyncio.open_connection(target.hostname, target.port)
                writers.append(far_writer)
                far_writer.write(first)
                front.sent += first
                await asyncio.gather(copy(reader, far_writer, True), copy(far_reader, writer, False))
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=tls)
    front.port = server.sockets[0].getsockname()[1]
    try:
        yield front
    finally:
        server.close()
        for writer in writers:
            with suppress(AttributeError):  # from a TLS transport that is closed already, in Python 3.11.2
                writer.transport.abort()


def socks5(login=None):
    async def greet(reader, writer):
        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        await reader.readexactly(1)
        if (2 if login else 0) not in await counted():
            return writer.write(b"\5\xff")
        writer.write(b"\5\2" if login else b"\5\0")
        if login:
            await reader.readexactly(1)
            if await counted() + b":" + await counted() != login:
                return writer.write(b"\1\1")
            writer.write(b"\1\0")
        kind = (await reader.readexactly(4))[3]
        await (counted() if kind == 3 else reader.readexactly(4 if kind == 1 else 16))
        await reader.readexactly(2)
        writer.write(b"\5\0\0\1" + bytes(6))
        return b""

    return greet


def http_proxy(login=None, tunnels=True):
    async def greet(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if login and base64.b64encode(login) not in head:
            return writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        if not head.startswith(b"CONNECT"):
            return head
        if not tunnels:
            return writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return b""

    return greet


async def says_nothing(reader, writer):
    await reader.read()


async def hangs_up(reader, writer):
    await reader.read(1 << 16)
