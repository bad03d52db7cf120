"""Seeking an opponent, and following a seek to its table."""

from functools import partial
from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Meta, Struct

from meldhall.names.spelling import HouseBot, checked_name
from meldhall.seeks.seek import USUAL_CLOCK, Seek, Seeker, Status, Terms, Why, open_pool
from meldhall.stream.command import command_id
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.racing import disconnected, until_first
from meldhall_services.gateway.route_context import (
    OPTIONAL_TOKEN,
    Asking,
    IdempotencyKey,
    RouteContext,
    bearer,
    context_of,
    key_or_random,
)
from meldhall_services.gateway.routes.players.seeking import (
    SeekId,
    SeekMade,
    SeekPace,
    Waiting,
    account_needed,
    admit_seek,
    seek_made,
    seeker_of,
    waiting,
)
from meldhall_services.gateway.routes.tables.play import ClockRequest, Word
from meldhall_services.gateway.tokens import INVITATION, SEEK, Claim

LONGEST_WAIT = 20  # seconds
MOST_LISTED = 100

Wait = Annotated[int, QueryParameter(ge=0, le=LONGEST_WAIT, description="Seconds to hold the answer while it waits")]


class SeekRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """It meets seeks of the same `rules`, `rated`, `seats` and `clock`, and the game has its standard options.

    A guest gives a `name`. With `bots`, a person also meets bots' accounts.
    """

    rules: Word
    rated: bool = False
    name: str | None = None
    seats: Annotated[int, Meta(ge=2, le=8)] = 2
    clock: ClockRequest | None = None
    bots: bool = False
    pace: SeekPace = SeekPace()


class SeekStanding(Struct, frozen=True, omit_defaults=True):
    """Once it is `matched`, send `invitation` to the table's `sit`. `why` says how it has `ended`."""

    status: Status
    table: str | None = None
    invitation: str | None = None
    why: Why | None = None


class WaitingList(Struct, frozen=True):
    """Those who have waited longest."""

    now: int
    items: list[Waiting]


class BotRequest(Struct, frozen=True, forbid_unknown_fields=True):
    bot: HouseBot = "strong"


_own = partial(post, status_code=200, tags=["seeks"], responses=documented(403, 409))


@post("/v1/seeks", summary="Seek an opponent", tags=["seeks"], responses=documented(403, 409), security=OPTIONAL_TOKEN)
async def create_seek(request: Asking, data: JSONBody[SeekRequest], key: IdempotencyKey = None) -> SeekMade:
    """With an account's token, or as a guest with none."""
    return await make_seek(context_of(request), data, bearer(request), admit_seek(request), key_or_random(key))


async def make_seek(context: RouteContext, asked: SeekRequest, token: str | None, opener: str, key: str) -> SeekMade:
    clock = Clock(asked.clock.turn, asked.clock.bank) if asked.clock else USUAL_CLOCK
    terms = Terms(asked.rules, asked.rated, (None,) * asked.seats, clock, context.limits.idle)
    terms.require_playable()
    if token:
        seeker = await seeker_of(context, await context.signed_in(token), asked.rules, opener)
    else:
        seeker = Seeker(await _guests_name(context, asked), None, False, None, opener)
    seek = context.tokens.stream_id("s", command_id(asked, seeker.session, key))
    now, pace = context.backend.now(), asked.pace.pace()
    await context.backend.seeks.make(Seek(seek, "open", open_pool(terms), terms, seeker, now, pace, asked.bots))
    return seek_made(context, seek, seeker.session)


async def _guests_name(context: RouteContext, asked: SeekRequest) -> str:
    if asked.rated:
        raise account_needed()
    if asked.name is None:
        raise Refusal("no_token", "Send an account's token, or as a guest a `name`")
    name = checked_name(asked.name, context.limits.name)
    context.backend.moderation.require_unmasked(name)
    if await context.backend.accounts.find_if_any(name):
        raise Refusal("name_taken", "An account has that name. Sign in if it is yours, or choose another")
    return name


@get("/v1/seeks", summary="Who is waiting", tags=["seeks"], responses=documented())
async def list_seeks(request: Asking) -> WaitingList:
    context = context_of(request)
    backend = context.backend
    seeks = await backend.store.seeks.waiting("kind", "open", backend.now(), MOST_LISTED)
    return WaitingList(backend.now(), [waiting(context, seek) for seek in seeks])


@get("/v1/seeks/{seek:str}", summary="How a seek stands", tags=["seeks"], responses=documented(403))
async def view_seek(request: Asking, seek: SeekId, wait: Wait = 0) -> SeekStanding:
    """It ends 30 seconds after it was last asked about. If its table is called off, ask again: it may go on."""
    context = context_of(request)
    claim = context.require(bearer(request), seek, SEEK)
    found = await standing(context, claim)
    if not wait or found.status != "waiting":
        return found
    with context.client_limits.connections.held(context.client(request)):
        await until_first(context.backend.seeks.follow(seek, wait), disconnected(request.receive))
    return await standing(context, claim)


@_own("/v1/seeks/{seek:str}/cancel", summary="Stop seeking")
async def cancel_seek(request: Asking, seek: SeekId, key: IdempotencyKey = None) -> SeekStanding:
    """If it has just been matched, the answer says so."""
    context = context_of(request)
    claim = context.require(bearer(request), seek, SEEK)
    await standing(context, claim)  # one whose table was called off is waiting again after this
    await context.backend.seeks.cancel(seek)
    return await standing(context, claim)


@_own("/v1/seeks/{seek:str}/bot", summary="Play house bots instead")
async def take_bots(
    request: Asking, seek: SeekId, data: JSONBody[BotRequest], key: IdempotencyKey = None
) -> SeekStanding:
    """They fill the other seats, unless it has just been matched. A rated seek stays rated."""
    context = context_of(request)
    return await with_bots(context, context.require(bearer(request), seek, SEEK), data.bot)


async def with_bots(context: RouteContext, claim: Claim, bot: HouseBot) -> SeekStanding:
    if stored := await context.backend.seeks.follow(claim.stream):
        if stored.seek.kind != "open":
            raise Refusal("not_open", "A challenge or a rematch is for its own players")
        await context.backend.seeks.fill_with_bots(stored.seek, bot)
    return await standing(context, claim)


async def standing(context: RouteContext, claim: Claim) -> SeekStanding:
    stored = await context.backend.seeks.follow(claim.stream)
    if stored is None:
        return SeekStanding("ended", why="gone")
    if placement := stored.placement:
        invitation = Claim(INVITATION, placement.table, placement.seat, session=claim.session)
        return SeekStanding("matched", placement.table, context.tokens.issue(invitation))
    return SeekStanding(stored.status, why=stored.why)


ROUTES = (create_seek, list_seeks, view_seek, cancel_seek, take_bots)
