"""Creating a table, sitting, revealing and moving."""

from typing import Annotated, Any

from litestar import Request, post
from litestar.params import JSONBody
from msgspec import Meta, Struct
from msgspec.structs import replace

from meldhall.log.entry import Hex32
from meldhall.names.spelling import HouseBot, checked_name
from meldhall.rules.games import GAMES
from meldhall.stream.command import command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import BY_OPERATOR, Open, Reveal, Sit, SitAs, SitWithKey, TakeOver, with_terms
from meldhall.table.events import Clock, LinkReplaced, Opened, Pace, Player, Sat, Seconds, Waits
from meldhall.table.stream_type import TABLE
from meldhall_services.gateway.grants import invitation_of
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    OPTIONAL_TOKEN,
    IdempotencyKey,
    RouteContext,
    Token,
    bearer,
    context_of,
    key_or_random,
    request_id,
)
from meldhall_services.gateway.routes.tables.seats import MoveRequest, TableId, make_move
from meldhall_services.gateway.tokens import HOST, INVITATION, OPERATOR, SEAT, Claim

OPENING_COST = 0.004  # seconds that the dealer may spend on opening a table and on its first deal

Word = Annotated[str, Meta(max_length=40, extra_json_schema={"enum": list(GAMES)}, description="A game of `/v1/rules`")]
Wait = Annotated[float, Meta(ge=0, le=600)]


class SeatRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The name is public and permanent. With `bot`, a house bot plays the seat."""

    name: str
    bot: HouseBot | None = None


class ClockRequest(Clock, frozen=True, forbid_unknown_fields=True):
    """Seconds for each turn, and a bank for the match that longer turns draw on."""


class PaceRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds before a house bot's move, and between hands."""

    bot: Wait = 0
    hand: Wait = 0

    def pace(self) -> Pace:
        return Pace(round(self.bot * 1000), round(self.hand * 1000))


class WaitsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds to sit and to reveal, after which the table goes on without. Null waits until it is abandoned."""

    sit: Seconds | None = None
    reveal: Seconds | None = None


class TableRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Seats are in clockwise order. Options that are left out have the defaults that `/v1/rules` gives.

    A table that is `unlisted` is in no list, search or profile. One that is `rated` needs a clock and the standard
    options, and counts if every seat is taken by another account or a house bot.
    """

    rules: Word
    seats: Annotated[list[SeatRequest], Meta(min_length=1, max_length=8)]
    options: Annotated[dict[str, int | bool | str], Meta(max_length=20)] | None = None
    clock: ClockRequest | None = None
    pace: PaceRequest | None = None
    waits: WaitsRequest | None = None
    rated: bool = False
    unlisted: bool = False


class Invited(Struct, frozen=True, omit_defaults=True):
    """`link` is the invitation as an address for a person. A house bot's seat has neither."""

    name: str
    invitation: str | None = None
    link: str | None = None


class TableCreated(Struct, frozen=True):
    """Keep the invitations and `host`: they are given out again only for the same Idempotency-Key.

    `host` is the token that cancels the table or replaces an invitation.
    """

    id: str
    seats: list[Invited]
    host: str


class SitRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`commitment` is the SHA-256 of `["meldhall/1/seat",table,seat,entropy]` as canonical JSON.

    `key` is an Ed25519 public key, which must then sign every move of the seat. Whoever takes a seat over from another
    player gives it with the first move instead.

    With `account`, an account's token, the seat is that account's and has its handle. A guest may give a `name`.
    """

    commitment: Hex32 | None = None
    key: Hex32 | None = None
    account: Token | None = None
    name: str | None = None


class Seated(Struct, frozen=True):
    """`token` shows the seat's cards and makes its moves. Seats count from 0."""

    seat: int
    token: str


class RevealRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The entropy that the seat committed to."""

    entropy: Hex32


class Stored(Struct, frozen=True):
    """The seq of the entry that holds it."""

    seq: int


@post("/", summary="Create a table", responses=documented(403, 409, 410), security=OPTIONAL_TOKEN)
async def create_table(
    request: Request[Any, Any, Any], data: JSONBody[TableRequest], key: IdempotencyKey = None
) -> TableCreated:
    """A server may reserve this to its operator, whose token is then needed."""
    context = context_of(request)
    if not context.open_tables:
        context.require(bearer(request), "", OPERATOR.kind)
    if (client := context.client(request)) is None:
        return await open_table(context, data, key_or_random(key))
    context.client_limits.tables.spend(client)
    async with context.backend.share.turn(client, OPENING_COST):
        pass  # a thousand at once would keep the dealer from everyone else
    return await open_table(context, data, key_or_random(key), context.tokens.client_tag(client))


async def open_table(context: RouteContext, asked: TableRequest, key: str, opener: str = BY_OPERATOR) -> TableCreated:
    players = tuple(Player(checked_name(seat.name, context.limits.name), bot=seat.bot) for seat in asked.seats)
    pace, waits = (asked.pace or PaceRequest()).pace(), asked.waits or WaitsRequest()
    limits = Waits(waits.sit, waits.reveal, context.limits.idle)
    command = Open(asked.rules, asked.options or {}, players, asked.clock, pace, limits, opener=opener)
    command = with_terms(command, rated=asked.rated, unlisted=asked.unlisted)
    identity = request_id(asked, key, "rated", "unlisted")
    table = context.tokens.stream_id("t", identity)
    await context.backend.caller.ask(order(table, replace(command, nonce=context.nonce()), identity))
    opened = await context.backend.event_at(TABLE, table, 1)  # a repeat has the nonce of the first time
    assert isinstance(opened, Opened)
    seats = [invite(context, Claim(INVITATION, table, seat), player) for seat, player in enumerate(players)]
    return TableCreated(table, seats, context.tokens.issue(Claim(HOST, table, nonce=opened.nonce or "")))


@post("/{table:str}/sit", status_code=200, summary="Take a seat", responses=documented(403, 404, 409))
async def sit(
    request: Request[Any, Any, Any],
    table: TableId,
    data: JSONBody[SitRequest | None] = None,
    key: IdempotencyKey = None,
) -> Seated:
    """Send the invitation as bearer. It works once; only a repeat with the same Idempotency-Key is answered again."""
    context = context_of(request)
    claim = context.require(bearer(request), table, INVITATION, SEAT)
    return await take_seat(context, claim, data or SitRequest(), key_or_random(key))


async def take_seat(context: RouteContext, claim: Claim, request: SitRequest, key: str) -> Seated:
    """With an invitation, or at a tournament's table with the seat's token, which is then given back as it is."""
    if request.account and not claim.session and claim.kind == INVITATION:
        claim = replace(claim, session=(await context.signed_in(request.account)).session)
    table, command = claim.stream, await _sitting(context, claim, request)
    identity = command_id(table, command, key)
    if claim.kind == SEAT:
        await context.backend.seats.require_granted(claim)
        await context.backend.caller.ask(order(table, command, identity))
        return Seated(claim.number, context.tokens.issue(claim))
    invitation = invitation_of((await context.backend.histories.current(table)).of(TABLE), claim)
    asked = TakeOver(claim.number, claim.generation) if invitation.takes_over else command
    seq = await context.backend.caller.ask(order(table, replace(asked, nonce=context.nonce()), identity))
    sat = await context.backend.event_at(TABLE, table, seq)  # a repeat has the nonce of the first time
    assert isinstance(sat, Sat | LinkReplaced)
    generation = sat.generation if isinstance(sat, LinkReplaced) else claim.generation
    session = claim.session if isinstance(sat, Sat) and sat.account else None
    seat = Claim(SEAT, table, claim.number, generation, sat.nonce or "", session)
    return Seated(claim.number, context.tokens.issue(seat))


async def _sitting(context: RouteContext, claim: Claim, request: SitRequest) -> Sit:
    """A tournament's entrant keeps the name that they entered under."""
    given = claim.number, request.commitment, claim.generation
    if claim.session:
        account = await context.backend.accounts.of_session(claim.session)
        if request.key and account.key not in (None, request.key):
            raise Refusal("wrong_key", "An account's seat signs with the account's key, and this is another")
        name = account.handle if claim.kind == INVITATION else None
        return SitAs(*given, key=request.key, name=name, account=account.id, bot_account=account.bot)
    if request.name is not None:
        context.backend.moderation.require_unmasked(name := checked_name(request.name, context.limits.name))
        return SitAs(*given, key=request.key, name=name)
    return SitWithKey(*given, key=request.key) if request.key else Sit(*given)


@post("/{table:str}/reveal", status_code=200, summary="Reveal entropy", responses=documented(403, 404, 409))
async def reveal(
    request: Request[Any, Any, Any], table: TableId, data: JSONBody[RevealRequest], key: IdempotencyKey = None
) -> Stored:
    """Do this only after checking that the signed `seating_closed` follows your commitment."""
    context = context_of(request)
    claim = context.require(bearer(request), table, SEAT)
    await context.backend.seats.require_granted(claim)
    command = Reveal(claim.number, data.entropy, claim.generation)
    return Stored(
        await context.backend.caller.ask(order(table, command, command_id(table, command, key_or_random(key))))
    )


@post("/{table:str}/moves", status_code=200, summary="Move", responses=documented(403, 404, 409))
async def move(
    request: Request[Any, Any, Any], table: TableId, data: JSONBody[MoveRequest], key: IdempotencyKey = None
) -> Stored:
    """Answers once the move is stored. The same move with the same `after` plays once, whatever its key."""
    context = context_of(request)
    return Stored(await make_move(context, context.require(bearer(request), table, SEAT), data))


def invite(context: RouteContext, claim: Claim, player: Player) -> Invited:
    name = context.backend.moderation.shown(player.name)
    if player.bot:
        return Invited(name)
    invitation = context.tokens.issue(claim)
    return Invited(name, invitation, f"{context.url}/tables/{claim.stream}#{invitation}")
