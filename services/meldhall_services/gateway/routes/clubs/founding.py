"""Founding a club, and its name and secretaries."""

from litestar import post
from litestar.params import JSONBody
from msgspec import Struct

from meldhall.club import events
from meldhall.club.decide import FoundClub
from meldhall.club.stream_type import CLUB
from meldhall.stream.command import command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import TITLE_LENGTH
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, bearer, context_of, key_or_random
from meldhall_services.gateway.routes.clubs import access
from meldhall_services.gateway.routes.clubs.access import PROBLEMS, ClubId, PersonNumber
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.tokens import SECRETARY, Claim


class ClubRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Both names are public. `secretary` is that of the first."""

    name: str
    secretary: str


class ClubCreated(Struct, frozen=True):
    """`token` is the first secretary's, `console` the address of their page, and `page` the public one."""

    id: str
    token: str
    console: str
    page: str


class NameRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The name is public."""

    name: str


@post("/v1/clubs", summary="Found a club", responses=documented(403, 409, 413))
async def found_club(request: Asking, data: JSONBody[ClubRequest], key: IdempotencyKey = None) -> ClubCreated:
    """The operator decides who may: themselves alone, any account, or anyone. A founder's account holds their link."""
    context, token = context_of(request), bearer(request)
    by_operator = bool(token and context.tokens.is_operator(token))
    if context.club_founders == "operator" and not by_operator:
        raise Refusal("clubs_reserved", "On this server only the operator founds clubs")
    signs_in = not by_operator and (token or context.club_founders == "accounts")
    me = await context.signed_in(token) if signs_in else None
    name, secretary = (
        access.allowed_name(context, data.name, TITLE_LENGTH),
        access.allowed_name(context, data.secretary),
    )
    context.client_limits.clubs.spend(context.client(request))
    identity = command_id("club", data, me and me.account.id, key_or_random(key))
    club = context.tokens.stream_id(events.PREFIX, identity)
    command = FoundClub(name, secretary, me.account.id if me else None, context.nonce())
    await context.backend.caller.ask(order(club, command, identity))
    first = await context.backend.event_at(CLUB, club, 2)  # so that a repeat gets the token of the first time
    assert isinstance(first, events.PeopleAdded)
    claim = Claim(SECRETARY, club, 1, 0, first.nonce or "", me.session if me else None)
    return ClubCreated(club, context.tokens.issue(claim), access.link_to(context, claim), f"{context.url}/clubs/{club}")


@post("/v1/clubs/{club:str}/name", status_code=200, summary="Rename the club", responses=PROBLEMS)
async def rename_club(request: Asking, club: ClubId, data: JSONBody[NameRequest], key: IdempotencyKey = None) -> Stored:
    await access.require_secretary(request, club)
    name = access.allowed_name(context_of(request), data.name, TITLE_LENGTH)
    return await access.change(request, club, events.ClubRenamed(name), key)


@post("/v1/clubs/{club:str}/secretaries", status_code=200, summary="Add a secretary", responses=PROBLEMS)
async def add_secretary(
    request: Asking, club: ClubId, data: JSONBody[NameRequest], key: IdempotencyKey = None
) -> Stored:
    """Their link is then among the club's `links`."""
    await access.require_secretary(request, club)
    person = events.Newcomer(access.allowed_name(context_of(request), data.name))
    return await access.change(request, club, events.PeopleAdded("secretary", (person,)), key)


@post("/v1/clubs/{club:str}/secretaries/{number:int}/leave", status_code=200, summary="Remove one", responses=PROBLEMS)
async def remove_secretary(request: Asking, club: ClubId, number: PersonNumber, key: IdempotencyKey = None) -> Stored:
    """Their link stops working, and so do the director's tokens that they were given."""
    await access.require_secretary(request, club)
    return await access.change(request, club, events.PersonLeft("secretary", number), key)


@post(
    "/v1/clubs/{club:str}/secretaries/{number:int}/link",
    status_code=200,
    summary="Replace a secretary's link",
    responses=PROBLEMS,
)
async def renew_secretary(request: Asking, club: ClubId, number: PersonNumber, key: IdempotencyKey = None) -> Stored:
    """It also brings back one who was removed. Nobody replaces their own, since they could not read the new one."""
    asker = (await access.require_secretary(request, club)).claim
    if (asker.kind, asker.number) == (SECRETARY, number):
        raise Refusal("own_link", "Another secretary, or the operator, must replace your own link")
    return await access.change(request, club, events.LinkRenewed("secretary", number), key)


ROUTES = (found_club, rename_club, add_secretary, remove_secretary, renew_secretary)
