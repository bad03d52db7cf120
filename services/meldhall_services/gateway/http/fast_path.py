"""Whether the gateway may use its own subclasses of uvicorn's protocols, in `fast_request` and `fast_socket`.

They rest on uvicorn's internals, which any release may change, so they are used only with versions that were tried.
To add a version, widen its range here and run `tests/gateway` and `tests/client` with it installed.
"""

import asyncio
import re
from importlib.metadata import version
from typing import NamedTuple

import structlog

from meldhall.throttle.limits import Limits

TRIED = {"uvicorn": ((0, 52), (0, 58)), "websockets": ((15, 0), (17, 4))}  # the first and last minor version

log = structlog.get_logger()


class Protocols(NamedTuple):
    http: type[asyncio.Protocol]
    socket: type[asyncio.Protocol]


def fast_protocols(limits: Limits) -> Protocols | None:
    """None, with a line in the log, if they are not known to fit what is installed."""
    try:
        untried = [f"{name} {version(name)}" for name in TRIED if not was_tried(name, version(name))]
        if not untried:
            from meldhall_services.gateway.http.fast_request import bounded_protocol
            from meldhall_services.gateway.http.fast_socket import FastSocket

            return Protocols(bounded_protocol(limits), FastSocket)
        reason = f"The fast path has not been tried with {' or '.join(untried)}"
    except ImportError as error:
        reason = f"The fast path cannot be loaded: {error}"
    log.warning("Serving on plain ASGI", reason=reason)
    return None


def was_tried(package: str, release: str) -> bool:
    """A pre-release or a local build never was."""
    first, last = TRIED[package]
    numbers = re.fullmatch(r"(\d+)\.(\d+)(\.\d+)?", release)
    return numbers is not None and first <= (int(numbers[1]), int(numbers[2])) <= last
