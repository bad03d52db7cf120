"""Challenging a player by handle. The challenge is a seek, which lasts for as long as it is asked about."""

from litestar import post
from litestar.params import JSONBody
from msgspec import Struct
from msgspec.structs import asdict, replace

from meldhall.seeks.seek import USUAL_CLOCK, Seek, Terms
from meldhall.stream.command import command_id
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    Asking,
    IdempotencyKey,
    RouteContext,
    SignedIn,
    bearer,
    context_of,
    key_or_random,
)
from meldhall_services.gateway.routes.players.accounts import Done, HandleOrId
from meldhall_services.gateway.routes.players.seeking import (
    SeekId,
    SeekMade,
    SeekPace,
    Waiting,
    admit_seek,
    seek_made,
    seeker_of,
    waiting,
)
from meldhall_services.gateway.routes.tables.play import ClockRequest, Word

MOST_SHOWN = 20
MOST_READ = 200

PROBLEMS = documented(403, 404, 409)


class ChallengeRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """For two seats and the standard options. One that is not rated may be `unlisted`."""

    player: HandleOrId
    rules: Word
    rated: bool = False
    clock: ClockRequest | None = None
    pace: SeekPace = SeekPace()
    unlisted: bool = False


class Challenge(Waiting, frozen=True):
    """The name and the account are the challenger's."""

    id: str
    unlisted: bool


@post("/v1/challenges", summary="Challenge a player", tags=["seeks"], responses=PROBLEMS)
async def challenge(request: Asking, data: JSONBody[ChallengeRequest], key: IdempotencyKey = None) -> SeekMade:
    """It takes the place of any earlier one to the same player, who finds it in their holdings."""
    context = context_of(request)
    backend, me = context.backend, await context.signed_in(bearer(request))
    opener = admit_seek(request)
    context.client_limits.challenges.spend(context.client(request) and me.account.id)
    clock = Clock(data.clock.turn, data.clock.bank) if data.clock else USUAL_CLOCK
    terms = Terms(data.rules, data.rated, (None, None), clock, context.limits.idle, unlisted=data.unlisted)
    terms.require_playable()
    target = await _challengeable(context, me, data.player)
    seek = context.tokens.stream_id("s", command_id(data, me.session, key_or_random(key)))
    own = await backend.store.seeks.waiting("owner", me.account.id, backend.now(), MOST_READ)
    if earlier := [each.id for each in own if each.target == target and each.id != seek]:
        await backend.store.seeks.end(earlier, "replaced")
    seeker = await seeker_of(context, me, data.rules, opener)
    await backend.seeks.make(
        Seek(seek, "challenge", seek, terms, seeker, backend.now(), data.pace.pace(), target=target)
    )
    return seek_made(context, seek, me.session)


async def _challengeable(context: RouteContext, me: SignedIn, player: str) -> str:
    """A challenge to somebody who has blocked its sender is taken, and never shown, so that the block stays private."""
    other = await context.backend.accounts.find(player)
    if other.id == me.account.id:
        raise Refusal("own_account", "You cannot challenge yourself")
    if not context.backend.accounts.is_in_use(other):
        raise Refusal("cannot_be_challenged", "That account is no longer in use")
    if other.id in me.account.blocked:
        raise Refusal("cannot_be_challenged", "You have blocked that player")
    if me.account.bot and not other.bot:
        raise Refusal("cannot_be_challenged", "A bot may not challenge a person")
    return other.id


@post("/v1/challenges/{seek:str}/accept", summary="Accept a challenge", tags=["seeks"], responses=PROBLEMS)
async def accept(request: Asking, seek: SeekId, key: IdempotencyKey = None) -> SeekMade:
    """The answer is a seek of one's own, which is matched in a moment."""
    context = context_of(request)
    backend, me = context.backend, await context.signed_in(bearer(request))
    theirs = await _challenge_to(context, me, seek)
    own = context.tokens.stream_id("s", command_id(seek, "accept"))
    if not await backend.seeks.stored(own):
        if all(each.id != seek for each in await challenges_to(context, me, MOST_READ)):
            raise Refusal("challenge_over", "That challenge has been withdrawn")
        seeker = await seeker_of(context, me, theirs.terms.rules, admit_seek(request))
        await backend.seeks.make(replace(theirs, id=own, seeker=seeker, made_at=backend.now(), target=None))
    return seek_made(context, own, me.session)


@post(
    "/v1/challenges/{seek:str}/decline",
    status_code=200,
    summary="Decline a challenge",
    tags=["seeks"],
    responses=PROBLEMS,
)
async def decline(request: Asking, seek: SeekId, key: IdempotencyKey = None) -> Done:
    context = context_of(request)
    await _challenge_to(context, await context.signed_in(bearer(request)), seek)
    await context.backend.store.seeks.end([seek], "declined")
    return Done()


async def challenges_to(context: RouteContext, me: SignedIn, limit: int = MOST_SHOWN) -> list[Challenge]:
    seeks = await context.backend.store.seeks.waiting("target", me.account.id, context.backend.now(), MOST_READ)
    heard = [seek for seek in seeks if seek.seeker.account not in me.account.blocked][:limit]
    return [Challenge(**asdict(waiting(context, seek)), id=seek.id, unlisted=seek.terms.unlisted) for seek in heard]


async def _challenge_to(context: RouteContext, me: SignedIn, seek: str) -> Seek:
    stored = await context.backend.seeks.stored(seek)
    if not stored or stored.seek.target != me.account.id:
        raise Refusal("unknown_seek", "There is no such challenge to you")
    return stored.seek


ROUTES = (challenge, accept, decline)
