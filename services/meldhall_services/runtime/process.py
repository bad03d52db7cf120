"""One process of the server, from its start to the signal that stops it."""

import asyncio
import signal
import socket
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_address

import structlog

from meldhall.store.interface import Store
from meldhall.stream.event import Role
from meldhall.stream.refusal import Refusal
from meldhall.system.garbage import keep_what_exists
from meldhall_services.runtime.keys import Keys
from meldhall_services.runtime.settings import Installation, ServerSettings
from meldhall_services.runtime.store_keys import require_own_keys
from meldhall_services.runtime.wiring import Node, connected, when_available

log = structlog.get_logger()


OnServing = Callable[[str, Keys], None]  # is told the gateway's address once it listens


async def run_process(
    installation: Installation,
    find_keys: Callable[[Store], Awaitable[Keys]],
    roles: Collection[Role],
    settings: ServerSettings,
    on_serving: OnServing | None,
) -> None:
    """Runs these workers, and with `on_serving` a gateway too."""
    loop, stop, starting = asyncio.get_running_loop(), asyncio.Event(), asyncio.timeout(None)
    started = False

    def on_signal() -> None:
        stop.set()
        if not started and not starting.expired():
            starting.reschedule(0)

    allow_many_connections()
    try:
        async with starting:
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(on_signal))
            async with connected(installation, patient=True) as (store, bus):
                keys = await when_available("database", partial(find_keys, store))
                await when_available("database", partial(require_own_keys, store, installation.home, record=True))
                limits = settings.limits if settings.rate_limits else None
                async with Node(
                    store,
                    bus,
                    keys,
                    roles,
                    bool(on_serving),
                    limits=limits,
                    witnesses=settings.witnesses,
                    pack_after=settings.pack_after,
                ) as node:
                    started = True
                    keep_what_exists()
                    await node.during(_gateway(node, settings, stop, on_serving) if on_serving else _work(roles, stop))
    except TimeoutError:
        if not starting.expired():
            raise


async def _work(roles: Collection[Role], stop: asyncio.Event) -> None:
    log.info("Started", role=", ".join(roles))
    await stop.wait()
    log.info("Draining")


async def _gateway(node: Node, settings: ServerSettings, stop: asyncio.Event, on_serving: OnServing) -> None:
    from meldhall_services.gateway.demo import Demo
    from meldhall_services.gateway.http import server  # a lone worker does without the web framework
    from meldhall_services.gateway.route_context import RouteContext
    from meldhall_services.gateway.tokens import Tokens

    with listening(settings.host, settings.port, "--port"):
        listener = server.listen(settings.host, settings.port)
    context = RouteContext(
        node.backend,
        Tokens(node.keys.token_secret, node.keys.operator_token),
        node.keys.signer.key,
        public_url(settings.url, listener),
        settings.limits,
        settings.rate_limits,
        settings.open_tables,
        settings.club_founders,
    )
    if settings.demo:
        context.on_look = Demo(context).look
    on_serving(context.url, node.keys)
    await server.serve(context, listener, stop, settings.trusted_proxies)


@contextmanager
def listening(host: str, port: int, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = f"Cannot listen on {host} port {port}: {error.strerror}"
        raise Refusal("bad_setting", f"{why}. Set --host or {flag}") from None


def public_url(given: str | None, listener: socket.socket) -> str:
    if given:
        if not given.startswith(("http://", "https://")):
            raise Refusal("bad_setting", "The URL must start with http:// or https://")
        return given.rstrip("/")
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = _lan_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_address() -> str:
    """The address by which this machine would reach its router. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as route, suppress(OSError):
        route.connect(("192.0.2.1", 9))
        return str(route.getsockname()[0])
    return "127.0.0.1"


def allow_many_connections() -> None:
    """Many systems start a process with room for 1,024 open files, which one hall of players would fill."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 65_536 if hard < 0 else min(hard, 65_536)), hard))
