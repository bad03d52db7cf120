"""A player's way in: joining, personal links, claiming one, checking in, and finding their table."""

from typing import Annotated
from urllib.parse import urlsplit
from uuid import UUID

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import UNSET, Struct
from msgspec.structs import replace

from meldhall.account.state import Session
from meldhall.names.spelling import NAME_LENGTH, checked_name
from meldhall.reading.ratings import ratings_of
from meldhall.stream.refusal import Refusal
from meldhall.tournament import commands, events
from meldhall.tournament.state import Contestant, Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.tournament.views.links import Links, PersonalLink
from meldhall.tournament.views.overview import Overview, PlayerView, overview, player_view
from meldhall.tournament.views.rounds import Whereabouts, whereabouts
from meldhall_services.gateway.grants import holder_of, link_of
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    Asking,
    IdempotencyKey,
    RouteContext,
    SignedIn,
    Token,
    bearer,
    context_of,
)
from meldhall_services.gateway.routes.qr import qr_code
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.routes.tournaments import access
from meldhall_services.gateway.routes.tournaments.access import TournamentId, page_link
from meldhall_services.gateway.tokens import DIRECTOR, LINK, OPERATOR, PLAYER, SEAT, Claim

CODES_A_PAGE = 100  # a QR code takes some milliseconds to make
COMPARING_COST = 0.000_007  # seconds that the director spends on comparing a new name with one entrant's
PROBLEMS = documented(403, 404, 409, 413)
WithCodes = Annotated[bool, QueryParameter(description=f"With QR codes, and so at most {CODES_A_PAGE} players a page")]


class JoinRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The name is public and permanent. With `account`, an account's token, the place is that account's."""

    name: str
    account: Token | None = None


class ClaimRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """With `account`, an account's token, the place is that account's and opens on any of its devices."""

    account: Token | None = None


class AttendanceRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Players by their numbers."""

    players: events.Players


class Claimed(Struct, frozen=True):
    """`token` is the player's for the whole tournament. Keep it: it is not given out again."""

    player: int
    token: str


class YourSeat(Struct, frozen=True):
    """`token` is the seat's at that table. It serves to sit, and takes over a seat that has sat already.

    `open` is false for a moment after a round starts, until the table exists.
    """

    table: str
    seat: int
    token: str
    link: str
    open: bool


class Me(Struct, frozen=True):
    """`seat` is set while the player has a match in play online, and only for the token that claimed the link."""

    tournament: Overview
    player: PlayerView
    whereabouts: Whereabouts | None
    seat: YourSeat | None


@post("/{tournament:str}/join", summary="Enter through the public link", responses=documented(404, 409))
async def join(
    request: Asking, tournament: TournamentId, data: JSONBody[JoinRequest], key: IdempotencyKey = None
) -> Claimed:
    """Only while the setting `joining` is on. A repeat with the same Idempotency-Key gets the same token."""
    context = context_of(request)
    name = checked_name(data.name, min(context.limits.name, NAME_LENGTH))
    context.backend.moderation.require_unmasked(name)
    context.client_limits.tables.spend(client := context.client(request))
    state = await access.current(request, tournament)
    club = await access.club_of(context, state)
    # The director's work is counted too: a thousand at once would keep it, and in one process everyone, waiting.
    async with context.backend.share.turn(client, len(state.contestants) * COMPARING_COST):
        if club and club.names("member").like(name):
            raise Refusal("name_taken", "That is a member's name. Members enter by their own link to the club")
    return await enter_by_name(context, tournament, name, key, data.account)


async def enter_by_name(
    context: RouteContext, tournament: str, name: str, key: UUID | None, account: str | None = None
) -> Claimed:
    me = await context.signed_in(account) if account else None
    command = commands.JoinAs(name, account=me.account.id) if me else commands.Join(name)
    rating = await _seeding(context, tournament, me)
    return await _claimed(
        context, tournament, await access.send(context, tournament, "anyone", command, key, rating), me
    )


@post("/{tournament:str}/claim", status_code=200, summary="Claim a personal link", responses=PROBLEMS)
async def claim(
    request: Asking, tournament: TournamentId, data: JSONBody[ClaimRequest | None] = None, key: IdempotencyKey = None
) -> Claimed:
    """Send the link's token as bearer. It works once; only a repeat with the same Idempotency-Key is answered again."""
    context = context_of(request)
    return await claim_link(
        context, context.require(bearer(request), tournament, LINK), key, data.account if data else None
    )


async def claim_link(context: RouteContext, link: Claim, key: UUID | None, account: str | None = None) -> Claimed:
    holder_of((await context.backend.histories.current(link.stream)).of(TOURNAMENT), link)
    return await claim_for(context, link, key, await context.signed_in(account) if account else None)


async def claim_for(context: RouteContext, link: Claim, key: UUID | None, me: SignedIn | None) -> Claimed:
    command = commands.RecordEvent(
        events.LinkClaimed(link.number, link.generation, account=me.account.id if me else UNSET)
    )
    rating = await _seeding(context, link.stream, me)
    return await _claimed(context, link.stream, await access.send(context, link.stream, LINK, command, key, rating), me)


async def _seeding(context: RouteContext, tournament: str, me: SignedIn | None) -> int | None:
    if me is None:
        return None
    plan = (await context.backend.histories.current(tournament)).of(TOURNAMENT).plan
    if not plan.server_ratings:
        return None
    rating = (await ratings_of(context.backend.store, plan.rules, [me.account.id])).get(me.account.id)
    return None if rating is None else max(0, rating)


async def _claimed(context: RouteContext, tournament: str, stored: Stored, me: SignedIn | None) -> Claimed:
    """From the entry itself, so that a repeat gets the token of the first time."""
    event = await context.backend.event_at(TOURNAMENT, tournament, stored.seq)
    assert isinstance(event, events.LinkClaimed)
    claim = Claim(PLAYER, tournament, event.player, event.generation, event.nonce or "", me.session if me else None)
    return Claimed(event.player, context.tokens.issue(claim))


@get("/{tournament:str}/me", summary="Where a player stands and sits", responses=documented(403, 404))
async def me(request: Asking, tournament: TournamentId) -> Me:
    """For the player's token, or the link's, which shows whose it is and leads to no seat."""
    context = context_of(request)
    asker = context.require(bearer(request), tournament, PLAYER, LINK)
    state = await access.current(request, tournament)
    contestant = holder_of(state, asker)
    seat = await seat_of(context, state, contestant, asker.session) if asker.kind == PLAYER else None
    player = player_view(state, contestant, context.rankings.outs(state).get(contestant.player))
    return Me(overview(state, context.backend.now()), player, whereabouts(state, asker.number), seat)


@post("/{tournament:str}/check-in", status_code=200, summary="Check in, or return", responses=PROBLEMS)
async def check_in(
    request: Asking, tournament: TournamentId, data: JSONBody[AttendanceRequest], key: IdempotencyKey = None
) -> Stored:
    """The director may name anyone, and a player themselves."""
    return await _attend(request, tournament, data.players, True, key)


@post("/{tournament:str}/withdraw", status_code=200, summary="Withdraw", responses=PROBLEMS)
async def withdraw(
    request: Asking, tournament: TournamentId, data: JSONBody[AttendanceRequest], key: IdempotencyKey = None
) -> Stored:
    """From the rounds to come; a match in play goes on. The director may name anyone, and a player themselves."""
    return await _attend(request, tournament, data.players, False, key)


@get("/{tournament:str}/links", summary="The personal links", responses=documented(403, 404))
async def links(
    request: Asking,
    tournament: TournamentId,
    player: access.PlayerNumber = None,
    offset: access.Offset = 0,
    qr: WithCodes = False,
) -> Links:
    """For the director. House bots have no links."""
    access.require_director(request, tournament)
    state = await access.current(request, tournament)
    people = [each for each in ([state.contestant(player)] if player else state.contestants) if not each.bot]
    return await _links(request, tournament, people, offset, qr)


async def _attend(
    request: Asking, tournament: str, players: tuple[int, ...], present: bool, key: UUID | None
) -> Stored:
    context = context_of(request)
    asker = context.require(bearer(request), tournament, DIRECTOR, OPERATOR.kind, PLAYER)
    if asker.kind == PLAYER:
        if players != (asker.number,):
            raise Refusal("wrong_token", "A player's token speaks for that player alone")
        holder_of(await access.current(request, tournament), asker)
    command = commands.Attend(players, present, asker.generation if asker.kind == PLAYER else None)
    return await access.send(context, tournament, asker.kind, command, key)


async def seat_of(
    context: RouteContext, tournament: Tournament, contestant: Contestant, session: Session | None
) -> YourSeat | None:
    fixture = tournament.unfinished_of(contestant.player)
    if not fixture or not fixture.online:
        return None
    seat = fixture.players.index(contestant.player)
    token = context.tokens.issue(
        Claim(SEAT, fixture.table, seat, contestant.generation, contestant.claim_nonce, session)
    )
    is_open = bool(await context.backend.store.heads([fixture.table]))
    return YourSeat(fixture.table, seat, token, f"{context.url}/tables/{fixture.table}#{token}", is_open)


async def _links(request: Asking, tournament: str, people: list[Contestant], offset: int, qr: bool) -> Links:
    context = context_of(request)

    async def code(link: str) -> str | None:
        return await qr_code(request, link) if qr else None

    shown = []
    for each in people[offset : offset + CODES_A_PAGE if qr else None]:
        link = page_link(context, "play", link_of(tournament, each))
        shown.append(PersonalLink(each.player, each.name, each.claimed, link, await code(link)))
    asker = context.require(bearer(request), tournament, DIRECTOR, OPERATOR.kind)  # a secretary's stays a secretary's
    console = page_link(context, "direct", replace(asker, kind=DIRECTOR, stream=tournament))
    page = f"{context.url}/tournaments/{tournament}"
    return Links(console, page, f"{page}/join", await code(f"{page}/join"), is_loopback(context), len(people), shown)


def is_loopback(context: RouteContext) -> bool:
    host = urlsplit(context.url).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")
