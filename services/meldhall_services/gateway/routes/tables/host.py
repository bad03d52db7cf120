"""What the host of a table may do: cancel it, and replace an invitation."""

from typing import Annotated

from litestar import post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from meldhall.stream.command import command_id, order
from meldhall.table.commands import Cancel, Reinvite
from meldhall.table.events import LinkReplaced
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.grants import require_host
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    Asking,
    IdempotencyKey,
    RouteContext,
    bearer,
    context_of,
    key_or_random,
)
from meldhall_services.gateway.routes.tables.play import Invited, Stored, invite
from meldhall_services.gateway.routes.tables.seats import TableId
from meldhall_services.gateway.tokens import HOST, INVITATION, Claim

PROBLEMS = documented(403, 404, 409)


class InvitationRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Seats count from 0."""

    seat: Annotated[int, Meta(ge=0, le=7)]


@post("/{table:str}/cancel", status_code=200, summary="Cancel a table", responses=PROBLEMS)
async def cancel(request: Asking, table: TableId, key: IdempotencyKey = None) -> Stored:
    """Send the host's token as bearer. The table is annulled, unless every person has moved or a hand is scored."""
    context = context_of(request)
    await _hosted(context, context.require(bearer(request), table, HOST))
    return Stored(
        await context.backend.caller.ask(order(table, Cancel(), command_id(table, Cancel(), key_or_random(key))))
    )


@post("/{table:str}/invitations", summary="Replace an invitation", responses=PROBLEMS)
async def replace_invitation(
    request: Asking, table: TableId, data: JSONBody[InvitationRequest], key: IdempotencyKey = None
) -> Invited:
    """Send the host's token as bearer, before the deal. The old invitation stops working, and so does its seat."""
    context = context_of(request)
    return await reinvite(context, context.require(bearer(request), table, HOST), data.seat, key_or_random(key))


async def reinvite(context: RouteContext, host: Claim, seat: int, key: str) -> Invited:
    table = await _hosted(context, host)
    identity = command_id(table.id, Reinvite(seat), key)
    seq = await context.backend.caller.ask(order(table.id, Reinvite(seat, context.nonce()), identity))
    replaced = await context.backend.event_at(TABLE, table.id, seq)  # a repeat has the nonce of the first time
    assert isinstance(replaced, LinkReplaced)
    claim = Claim(INVITATION, table.id, seat, replaced.generation, replaced.nonce or "")
    return invite(context, claim, table.opened.seats[seat])


async def _hosted(context: RouteContext, host: Claim) -> Table:
    table = (await context.backend.histories.current(host.stream)).of(TABLE)
    require_host(table, host)
    return table
