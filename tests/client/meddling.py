"""What the client's tests share: a relay that alters or loses what passes, a slow strategy, and short tables."""

import threading
from contextlib import suppress

from meldhall.audit import read_receipts, verify
from meldhall.bots import strategy
from meldhall.client import HouseBot, create_table
from tests.hall import eventually
from tests.infra.relay import Relay

GREEDY = strategy("greedy")
ANN_AND_BOT = ("Ann", HouseBot("greedy"))


class Meddler(Relay):
    """Each piece, in either direction, goes through `meddle`, which returns it or raises to break the connection."""

    def __init__(self, url, meddle=lambda data: data):
        super().__init__(url)
        self.url = self.url.replace("@", "")
        self._far_url = url
        self._meddle = meddle

    def link(self, link):
        return link.replace(self._far_url, self.url)

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(self._meddle(data))
                await writer.drain()
        writer.close()


class Ponderer:
    """A strategy that thinks until it is told to go on."""

    def __init__(self):
        self.asked = []
        self.go_on = threading.Event()

    def __call__(self, turn):
        self.asked.append(turn)
        assert self.go_on.wait(20)
        return GREEDY(turn)

    async def thinking(self):
        async def look():
            return self.asked

        await eventually(look)


async def short_table(hall, rules="basic", seats=ANN_AND_BOT, turns=4, **more):
    return await create_table(hall.url, rules, seats, options={"max_hands": 1, "max_turns": turns}, **more)


async def verdict(hall, path, *reports):
    """Of the log at /v1/PATH, held to the receipts that these bots kept."""
    receipts = [receipt for report in reports for receipt in read_receipts(report.receipts.read_bytes())]
    log = await hall.http.get(f"/v1/{path}/log")
    return verify(log.content, keys=[hall.context.key], receipts=receipts).verdict


def codes(notices):
    return [notice.code for notice in notices]
