"""A whole server inside the test's own event loop, on a loopback port, and plain HTTP players for it."""

import asyncio
import json
import os
import secrets
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
from prometheus_client.parser import text_string_to_metric_families

from meldhall.log.shuffle import seat_commitment
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http import server
from meldhall_services.gateway.route_context import RouteContext
from meldhall_services.gateway.tokens import Tokens
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES

FAST_PATH = os.environ.get("MELDHALL_TEST_PLAIN_ASGI") != "1"


def as_bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


async def eventually(look, seconds=60):
    """The first true thing that the async function `look` returns."""
    pause = 0.01
    async with asyncio.timeout(seconds):
        while not (found := await look()):
            await asyncio.sleep(pause)
            pause = min(pause * 1.1, 0.1)  # or a long wait keeps a core busy
    return found


class Visitor:
    """Uses a gateway by its documented routes alone."""

    def __init__(self, http):
        self.http = http

    async def create(self, rules="basic", seats=("Ann", "Bo"), **more):
        """A seat is a name, or a dict such as {"name": "Bot", "bot": "greedy"}."""
        seats = [{"name": seat} if isinstance(seat, str) else seat for seat in seats]
        answer = await self.http.post("/v1/tables", json={"rules": rules, "seats": seats, **more})
        assert answer.status_code == 201, answer.text
        return answer.json()

    async def seated(self, rules="basic", seats=("Ann", "Bo"), **more):
        """A table's id and each seat's token (None for a house bot), after the whole ceremony."""
        created = await self.create(rules, seats, **more)
        table, tokens, entropies = created["id"], [], []
        for number, seat in enumerate(created["seats"]):
            entropies.append(secrets.token_hex(32))
            body = {"commitment": seat_commitment(table, number, entropies[-1])}
            sat = await self.post(table, "sit", seat["invitation"], body) if seat.get("invitation") else None
            tokens.append(sat and sat.json()["token"])
        for token, entropy in zip(tokens, entropies, strict=True):
            if token:
                (await self.post(table, "reveal", token, {"entropy": entropy})).raise_for_status()
        return table, tokens

    async def post(self, table, route, token, body, **headers):
        return await self.http.post(f"/v1/tables/{table}/{route}", json=body, headers=as_bearer(token) | headers)

    async def view(self, table, token=None, **query):
        answer = await self.http.get(f"/v1/tables/{table}", headers=as_bearer(token), params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def until(self, table, holds, token=None):
        """The first view of which `holds` is true."""

        async def look():
            view = await self.view(table, token)
            return holds(view) and view

        return await eventually(look)

    async def turn(self, table, tokens):
        """The view of the next person to move, or the last view of the match."""
        view = await self.until(table, lambda v: v["status"] == "ended" or any(tokens[s] for s in v["awaited"]))
        return view if view["status"] == "ended" else await self.view(table, tokens[view["to_move"]])

    async def move(self, table, token, after, move):
        return await self.post(table, "moves", token, {"after": after, "move": move})

    async def play(self, table, tokens, until=lambda view: False):
        """Everyone plays their first legal move, until the match ends or `until` holds. Returns the last view."""
        while (view := await self.turn(table, tokens))["status"] != "ended" and not until(view):
            (await self.move(table, tokens[view["seat"]], view["seq"], view["legal"][0])).raise_for_status()
        return view

    async def log(self, table):
        answer = await self.http.get(f"/v1/tables/{table}/log")
        return [json.loads(line) for line in answer.raise_for_status().content.splitlines()]

    async def metric(self, name):
        """The sum of its samples at `/metrics`."""
        families = text_string_to_metric_families((await self.http.get("/metrics")).text)
        return sum(sample.value for family in families for sample in family.samples if sample.name == name)

    async def frames(self, path, token=None, after=None):
        """The frames of a server-sent feed, until it closes."""
        headers = as_bearer(token) | ({} if after is None else {"Last-Event-ID": str(after)})
        async with self.http.stream("GET", path, headers=headers) as answer:
            answer.raise_for_status()
            async for line in answer.aiter_lines():
                if line.startswith("data: "):
                    yield json.loads(line[6:])


@dataclass
class Hall(Visitor):
    http: httpx.AsyncClient
    node: Node
    context: RouteContext

    @property
    def url(self):
        return self.context.url

    @property
    def operator(self):
        return self.node.keys.operator_token


@asynccontextmanager
async def open_hall(
    home,
    database_url=None,
    broker_url=None,
    *,
    keys=None,
    roles=ROLES,
    port=0,
    now=None,
    fast_path=FAST_PATH,
    witnesses=(),
    send_buffer=None,
    pack_after=None,
    **context,
):
    """`context` goes to `RouteContext`: `limits`, `rate_limits`, `open_tables`.

    A small `send_buffer` lets a connection that is not read fill soon. The kernel's own takes megabytes.
    """
    keys, stop = keys or temporary_keys(), asyncio.Event()
    limits = context.get("limits", Limits()) if context.get("rate_limits", True) else None
    async with (
        connected(Installation(home, database_url, broker_url)) as (store, bus),
        Node(store, bus, keys, roles, now=now, limits=limits, witnesses=witnesses, pack_after=pack_after) as node,
    ):
        listener = server.listen("127.0.0.1", port)
        if send_buffer:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, send_buffer)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        context = RouteContext(
            node.backend, Tokens(keys.token_secret, keys.operator_token), keys.signer.key, url, **context
        )
        serving = asyncio.create_task(node.during(server.serve(context, listener, stop, fast_path=fast_path)))
        try:
            async with httpx.AsyncClient(base_url=url, timeout=30, trust_env=False, verify=False) as http:
                yield Hall(http, node, context)
        finally:
            stop.set()
            await serving
