"""Serving the gateway over HTTP, and draining it."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from meldhall.worker.caller import PATIENCE
from meldhall_services.gateway.app import GatewayApp
from meldhall_services.gateway.feeds.live import KEEP_ALIVE_EVERY
from meldhall_services.gateway.http.fast_path import fast_protocols
from meldhall_services.gateway.http.request_limits import App, RequestLimits
from meldhall_services.gateway.route_context import RouteContext

UNREAD_MS = 60_000  # a connection whose peer takes nothing for this long is closed by the kernel


class SignallessServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are for whoever runs the process, which may hold workers too."""
        yield


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=4096)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_MS)
    return listener


def plain_app(context: RouteContext) -> App:
    """The gateway for any ASGI server, with the limits that an application can keep by itself."""
    return RequestLimits(GatewayApp(context), context.limits)


async def serve(
    context: RouteContext,
    listener: socket.socket,
    stop: asyncio.Event,
    trusted_proxies: str = "",
    *,
    fast_path: bool = True,
) -> None:
    """Until `stop` is set; then feeds are closed, to resume elsewhere, and requests in hand are answered.

    With `fast_path` it is used if it fits the installed libraries. Otherwise the gateway is served as plain ASGI.
    """
    fast = fast_protocols(context.limits) if fast_path else None
    config = uvicorn.Config(
        GatewayApp(context) if fast else plain_app(context),
        http=fast.http if fast else "h11",  # uvicorn's quicker parser would buffer a head of any size
        h11_max_incomplete_event_size=context.limits.head,
        ws=fast.socket if fast else "auto",
        ws_max_size=context.limits.frame,
        ws_per_message_deflate=False,  # it triples a connection's memory
        ws_ping_interval=KEEP_ALIVE_EVERY,
        ws_ping_timeout=2 * KEEP_ALIVE_EVERY,
        proxy_headers=bool(trusted_proxies),
        forwarded_allow_ips=trusted_proxies,
        timeout_graceful_shutdown=int(PATIENCE) + 2,
        timeout_keep_alive=75,
        backlog=4096,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
    )
    server = SignallessServer(config)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(server.serve([listener]))
        await stop.wait()
        context.draining = server.should_exit = True
        context.backend.drain()
