"""A witness over HTTP."""

import asyncio
import socket
from typing import Any

import structlog
import uvicorn
from litestar import Litestar, Request, Response, get, post
from litestar.exceptions import HTTPException
from litestar.params import RawBody

from meldhall.ledger.proofs import LONGEST_PROOF
from meldhall.ledger.witnessing import SIZE_TYPE, read_submission
from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.request_limits import RequestLimits
from meldhall_services.gateway.http.server import SignallessServer
from meldhall_services.oversight.witness import OwnWitness

LIMITS = Limits(sending=10)
MOST_CONNECTIONS = 1_000

_STATUS = {"malformed": 400, "unsigned": 403, "unknown_origin": 404, "too_slow": 408, "inconsistent": 422}

log = structlog.get_logger()


def create_app(witness: OwnWitness) -> Litestar:
    @get("/", media_type="text/plain")
    async def about() -> str:
        return "\n".join([f"{witness.key}\n", *map(str, witness.all_latest())])

    @post("/add-checkpoint", request_max_body_size=LONGEST_PROOF)
    async def add_checkpoint(body: RawBody) -> Response[str]:
        submission = read_submission(body)
        try:
            return _text(200, str(witness.cosign(submission)))
        except Refusal as refusal:
            if refusal.code in _STATUS:
                raise
        latest = witness.latest(submission.checkpoint.origin)
        return Response(
            f"{latest.size if latest else 0}\n",
            status_code=409,
            headers={"Content-Type": SIZE_TYPE},
            media_type=SIZE_TYPE,
        )

    return Litestar(
        [about, add_checkpoint], exception_handlers={Exception: _respond}, logging_config=None, openapi_config=None
    )


def _respond(_: Request[Any, Any, Any], error: Exception) -> Response[str]:
    if isinstance(error, Refusal):
        return _text(_STATUS.get(error.code, 400), f"{error}\n")
    if isinstance(error, HTTPException):
        return _text(error.status_code, f"{error.detail}\n")
    log.error("A request failed", exc_info=error)
    return _text(500, "The witness met a fault of its own, and has logged it\n")


def _text(status: int, text: str) -> Response[str]:
    return Response(text, status_code=status, media_type="text/plain", headers={"X-Content-Type-Options": "nosniff"})


async def serve(witness: OwnWitness, listener: socket.socket, stop: asyncio.Event) -> None:
    config = uvicorn.Config(
        RequestLimits(create_app(witness), LIMITS),
        http="h11",
        ws="none",
        limit_concurrency=MOST_CONNECTIONS,
        timeout_graceful_shutdown=2,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
    )
    server = SignallessServer(config)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(server.serve([listener]))
        await stop.wait()
        server.should_exit = True
