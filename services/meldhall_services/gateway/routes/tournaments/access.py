"""Who is asking at a tournament, and how their commands are sent."""

from typing import Annotated
from uuid import UUID

from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from meldhall.club.state import Club
from meldhall.club.stream_type import CLUB
from meldhall.log.entry import STREAM_ID
from meldhall.moderation.masks import names_in
from meldhall.reading.corrections import tournament_if_any
from meldhall.stream.command import Command, command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.table.state import Table
from meldhall.tournament.commands import Enter, Join, RecordEvent
from meldhall.tournament.events import LinkClaimed, LinkReissued
from meldhall.tournament.plan import MOST_ENTRANTS
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.route_context import Connection, RouteContext, bearer, context_of, key_or_random
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.tokens import DIRECTOR, OPERATOR, Claim

TournamentId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="The tournament's id")]
PlayerNumber = Annotated[int | None, QueryParameter(ge=1, le=MOST_ENTRANTS, description="A player's number")]
Offset = Annotated[int, QueryParameter(ge=0, le=MOST_ENTRANTS, description="How many to pass over")]
Limit = Annotated[int, QueryParameter(ge=1, le=MOST_ENTRANTS)]


async def current(connection: Connection, tournament: str) -> Tournament:
    """As it is shown, with the operator's masks."""
    backend = context_of(connection).backend
    state = (await backend.histories.current(tournament)).of(TOURNAMENT)
    return backend.moderation.masks.tournament(state)


async def open_tables(connection: Connection, tournament: Tournament) -> tuple[dict[str, Table], set[str]]:
    """The round's tables that are open and have no result, by id; and the ids of those that cannot be replayed."""
    histories = context_of(connection).backend.histories
    unreadable = {each.table for each in tournament.online if histories.is_set_aside(each.table)}
    held = [histories.get(each.table) for each in tournament.online if each.table not in unreadable]
    unreadable |= await histories.catch_up(held)
    read = (each.history for each in held if each.history.stream not in unreadable)
    return {history.stream: history.state for history in read if history.seq}, unreadable


async def club_of(context: RouteContext, tournament: Tournament) -> Club | None:
    """An event that was imported has none here."""
    if not tournament.plan.club:
        return None
    history = await context.backend.histories.current(tournament.plan.club.id)
    return history.of(CLUB) if history.stream_type is CLUB else None


def require_director(connection: Connection, tournament: str) -> None:
    context_of(connection).require(bearer(connection), tournament, DIRECTOR, OPERATOR.kind)


async def direct(connection: Connection, tournament: str, command: Command, key: UUID | None) -> Stored:
    require_director(connection, tournament)
    return await send(context_of(connection), tournament, DIRECTOR, command, key)


async def send(
    context: RouteContext, tournament: str, caller: str, command: Command, key: UUID | None, rating: int | None = None
) -> Stored:
    """`rating` is for a command that claims a link. Like a nonce it is no part of the id, since it may change."""
    identity = command_id(tournament, caller, command, key_or_random(key))
    if rating is not None:
        claim = command.event if isinstance(command, RecordEvent) else None
        command = RecordEvent(replace(claim, rating=rating)) if claim else replace(command, rating=rating)
    backend = context.backend
    try:
        return Stored(await backend.caller.ask(order(tournament, _with_nonce(context, command), identity)))
    except Refusal as refusal:  # the director knows nothing of masks, and may name a player
        if backend.moderation.masks and (state := await tournament_if_any(backend.histories, tournament)):
            raise Refusal(refusal.code, backend.moderation.masks.rewording(names_in(state))(refusal.message)) from None
        raise


def _with_nonce(context: RouteContext, command: Command) -> Command:
    """For the commands that give out links or tokens. It is no part of their id, so a repeat is still known."""
    match command:
        case Enter() | Join():
            return replace(command, nonce=context.nonce())
        case RecordEvent(LinkClaimed() | LinkReissued() as event):
            return RecordEvent(replace(event, nonce=context.nonce()))
    return command


def page_link(context: RouteContext, page: str, claim: Claim) -> str:
    return f"{context.url}/tournaments/{claim.stream}/{page}#{context.tokens.issue(claim)}"
