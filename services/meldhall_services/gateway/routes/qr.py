"""Links as QR codes."""

import asyncio
from typing import Annotated

import segno
from litestar import post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes import downloads


class QrRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A link, in printable ASCII."""

    text: Annotated[str, Meta(min_length=1, max_length=500, pattern="^[ -~]+$")]


class Qr(Struct, frozen=True):
    """`image` is an SVG as a `data:` address."""

    image: str


@post("/v1/qr", status_code=200, summary="A link as a QR code", responses=documented())
async def qr(request: Asking, data: JSONBody[QrRequest], key: IdempotencyKey = None) -> Qr:
    """A POST, so that a link's token is in no address."""
    context = context_of(request)
    context.client_limits.requests.spend(context.client(request), 5 * downloads.COST)
    return Qr(await qr_code(request, data.text))


async def qr_code(request: Asking, link: str) -> str:
    """An SVG as a `data:` address. It takes some milliseconds to make, so that is done off the event loop."""
    context = context_of(request)
    async with context.backend.share.turn(context.client(request)):
        return await asyncio.to_thread(lambda: segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True))
