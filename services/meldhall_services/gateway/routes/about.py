"""What a server says of itself: its games, its key, its health and its metrics."""

from typing import Any

from litestar import Request, Response, get
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from meldhall.worker.caller import Unanswered
from meldhall_services.gateway.games import Description, described_games
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import context_of


class Key(Struct, frozen=True):
    """The public key in hex, as `meldhall verify --key` takes it."""

    algorithm: str
    key: str


class Health(Struct, frozen=True):
    status: str


@get("/v1/rules", summary="The games and their options", responses=documented())
async def rules() -> list[Description]:
    return list(described_games())


@get("/v1/key", summary="The public key that signs this server's logs", responses=documented())
async def key(request: Request[Any, Any, Any]) -> Key:
    return Key("Ed25519", context_of(request).key)


@get("/healthz", summary="Whether the gateway runs")
async def health() -> Health:
    return Health("ok")


@get("/readyz", summary="Whether every service answers its probes", responses=documented())
async def ready(request: Request[Any, Any, Any]) -> Health:
    context = context_of(request)
    if context.draining:
        raise Unanswered("The gateway is shutting down")
    if silent := context.backend.timekeeper.silent():
        raise Unanswered(f"No answer from {', '.join(silent)}")
    return Health("ready")


@get("/metrics", summary="Prometheus metrics", media_type="text/plain")
async def prometheus() -> Response[bytes]:
    return Response(generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})
