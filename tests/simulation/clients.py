"""What any client does: connect to some gateway, ask until answered, and follow a feed until it ends."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

import msgspec

from meldhall.store.interface import StoreUnavailable
from meldhall.stream.command import Order
from meldhall.stream.refusal import Refusal
from meldhall.worker.caller import Unanswered
from meldhall_services.gateway.feeds.live import require_within
from meldhall_services.gateway.route_context import RouteContext
from meldhall_services.gateway.tokens import Tokens

RETRY = 0.1  # seconds


class Disconnected(Exception):
    pass


@dataclass
class Asked:
    """An order's fate as its sender knows it, with the stream's true head when it was first sent and when answered."""

    order: Order
    head_before: int
    head_after: int
    seq: int | None
    refusal: str | None


class Clients:
    def __init__(self, world):
        self._world = world
        self._first_sent = {}
        self.asked = []
        self.seen = []  # of each watcher: its stream, and the entries that it was sent

    async def ask(self, order):
        """The seq, or None if it was refused."""
        head = self._world.database.head
        before = self._first_sent.setdefault(order.id, head(order.stream))
        while True:
            try:
                seq, refusal = await self.visit(lambda backend: backend.caller.ask(order)), None
            except Refusal as error:
                seq, refusal = None, error.code
            except (Unanswered, Disconnected):
                await asyncio.sleep(RETRY)
                continue
            self.asked.append(Asked(order, before, head(order.stream), seq, refusal))
            return seq

    async def follow(self, stream, viewer, look=lambda frame: None, fickle=False):
        """A `fickle` watcher stalls and hangs up at random."""
        entries, random = [], self._world.random
        self.seen.append((stream, entries))

        async def receive(frame):
            if frame is None:
                return
            if fickle and random.random() < 0.1:
                await asyncio.sleep(random.random())
                raise Disconnected
            frame = msgspec.json.decode(frame.json)
            entries.extend(frame["entries"])
            look(frame)

        async def relay(backend):
            history, after = await backend.histories.current(stream), entries[-1]["seq"] if entries else 0
            require_within(history, after)
            return history.seq and await backend.feeds.relay(history, viewer, after, receive)

        while True:
            try:
                if await self.visit(relay):
                    return
            except (StoreUnavailable, Disconnected):
                pass
            await asyncio.sleep(RETRY)

    async def call(self, route):
        """What `route(context, key)` answers, asked with one key until there is an answer. None if it is refused."""
        world = self._world
        key, tokens = (
            UUID(int=world.random.getrandbits(128)),
            Tokens(world.keys.token_secret, world.keys.operator_token),
        )

        def nonce():
            return world.random.randbytes(8).hex()

        while True:
            try:
                return await self.visit(lambda backend: route(RouteContext(backend, tokens, "", "", nonce=nonce), key))
            except Refusal:
                return None
            except (Unanswered, Disconnected, StoreUnavailable):
                await asyncio.sleep(RETRY)

    async def visit(self, request):
        gateway = await self._world.gateway()
        visit = gateway.spawn(request(gateway.node.backend))
        gateway.visits[visit] = None
        try:
            await asyncio.wait([visit])
        finally:
            del gateway.visits[visit]
            visit.cancel()
        if visit.cancelled():
            raise Disconnected
        return visit.result()
