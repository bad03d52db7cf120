"""A TCP relay on loopback, for cutting or stalling the connections to a server that other tests share."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from infra.process import free_port


class Relay:
    """`async with Relay(url) as relay`: `relay.url` reaches the same server through it."""

    def __init__(self, url):
        self._target = urlsplit(url)
        self._port = free_port()
        self._transports = set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        login = self._target.netloc.rpartition("@")[0]
        self.url = self._target._replace(netloc=f"{login}@127.0.0.1:{self._port}").geturl()

    async def __aenter__(self):
        await self.mend()
        return self

    async def __aexit__(self, *_):
        self.cut()

    def cut(self):
        """Break every connection, and refuse new ones until `mend`."""
        self._server.close()
        for transport in self._transports:
            transport.abort()
        self._transports.clear()
        self._flowing.set()

    async def mend(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self._port)

    def stall(self):
        """Keep every connection open, and pass nothing until `resume`."""
        self._flowing.clear()

    def resume(self):
        self._flowing.set()

    async def _serve(self, reader, writer):
        self._transports.add(writer.transport)
        with suppress(OSError, asyncio.CancelledError):  # Python 3.11 logs a handler that ends cancelled
            far_reader, far_writer = await asyncio.open_connection(self._target.hostname, self._target.port)
            self._transports.add(far_writer.transport)
            await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))
        writer.close()  # a server that refuses must not look like one that has stalled

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                await self._flowing.wait()
                writer.write(data)
                await writer.drain()
        writer.close()
