"""Members' and secretaries' links: handing them out, claiming one for an account, and going on to an event."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct
from msgspec.structs import replace

from meldhall.club import events
from meldhall.club.entries import as_applicant
from meldhall.club.events import Office
from meldhall.club.state import Club, Person
from meldhall.club.stream_type import CLUB
from meldhall.store.interface import Search
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import account_key
from meldhall.tournament.commands import EnterMembers
from meldhall.tournament.plan import MOST_MEMBERS
from meldhall.tournament.state import Contestant, Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.grants import link_of, person_of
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
from meldhall_services.gateway.routes.clubs import access
from meldhall_services.gateway.routes.clubs.access import PROBLEMS, ClubId, EventId, Offset
from meldhall_services.gateway.routes.qr import qr_code
from meldhall_services.gateway.routes.tournaments.access import send
from meldhall_services.gateway.routes.tournaments.players import (
    CODES_A_PAGE,
    Claimed,
    WithCodes,
    claim_for,
    is_loopback,
)
from meldhall_services.gateway.tokens import MEMBER, PLAYER, SECRETARY, Claim

MOST_OWN_CLUBS = 100
OFFICES: tuple[Office, ...] = ("secretary", "member")


class ClubLink(Struct, frozen=True):
    """`link` is null for somebody who has left. `claimed` says that it is good only with their account."""

    number: int
    name: str
    claimed: bool
    link: str | None
    qr: str | None


class ClubLinks(Struct, frozen=True):
    """`people` counts all of that office. `loopback` warns that these links work only on the server's machine."""

    people: int
    loopback: bool
    links: list[ClubLink]


class Membership(Struct, frozen=True):
    """`token` is this person's at the club. If they are `claimed`, it is for this device's sign-in alone."""

    club: str
    club_name: str
    office: Office
    number: int
    name: str
    claimed: bool
    token: str


class AccountRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`account` is an account's token."""

    account: Token


@get("/v1/clubs/{club:str}/links", summary="The links to hand out", responses=documented(403, 404))
async def club_links(
    request: Asking,
    club: ClubId,
    office: Annotated[Office, QueryParameter(description="Whose")] = "member",
    number: Annotated[int | None, QueryParameter(ge=1, le=MOST_MEMBERS, description="One person's")] = None,
    offset: Offset = 0,
    qr: WithCodes = False,
) -> ClubLinks:
    """For a secretary."""
    context, state = context_of(request), (await access.require_secretary(request, club)).club
    people = [each for each in ([state.person(office, number)] if number else state.people(office)) if not each.merged]
    links = []
    for each in people[offset : offset + CODES_A_PAGE if qr else None]:
        link = None if each.left else access.link_to(context, access.claim_of(club, office, each))
        code = await qr_code(request, link) if qr and link else None
        links.append(ClubLink(each.number, context.backend.moderation.shown(each.name), bool(each.account), link, code))
    return ClubLinks(len(people), is_loopback(context), links)


@get("/v1/clubs/{club:str}/me", summary="Whose link this is", responses=documented(403, 404, 409))
async def club_me(request: Asking, club: ClubId) -> Membership:
    claim, office, state, person = await _holder(request, club)
    return _membership(context_of(request), state, office, person, claim)


@post("/v1/clubs/{club:str}/claim", status_code=200, summary="Claim a link for an account", responses=PROBLEMS)
async def claim_club_link(
    request: Asking, club: ClubId, data: JSONBody[AccountRequest], key: IdempotencyKey = None
) -> Membership:
    """Send the link's token as bearer. The link then works only with the account, which has it on any device."""
    context = context_of(request)
    me = await context.signed_in(data.account)
    claim, office, _, person = await _holder(request, club, me)
    if not person.account:
        await access.change(
            request, club, events.LinkTaken(office, person.number, claim.generation, me.account.id), key
        )
    claim, office, state, person = await _holder(request, club, me)
    return _membership(context, state, office, person, claim)


@get("/v1/account/clubs", summary="One's clubs", responses=documented(403))
async def own_clubs(request: Asking) -> list[Membership]:
    """Each link that the account has claimed, with a token for this device."""
    context = context_of(request)
    me = await context.signed_in(bearer(request))
    search = Search(kind=CLUB.noun, player=account_key(me.account.id), limit=MOST_OWN_CLUBS)
    listed = await context.backend.store.search(search)
    clubs = [
        each.of(CLUB) for each in (await context.backend.histories.several(each.stream for each in listed)).values()
    ]
    return [
        _membership(context, club, office, person, access.claim_of(club.id, office, person, me.session))
        for club in clubs
        for office in OFFICES
        for person in club.people(office)
        if person.account == me.account.id
    ]


@post("/v1/clubs/{club:str}/events/{event:str}/play", status_code=200, summary="Play in an event", responses=PROBLEMS)
async def play_event(request: Asking, club: ClubId, event: EventId, key: IdempotencyKey = None) -> Claimed:
    """For a member, as often as they like. It enters them if need be, and gives their token for that tournament."""
    context = context_of(request)
    claim = context.require(bearer(request), club, MEMBER)
    state = await context.backend.clubs.club(club)
    member, planned = person_of(state, "member", claim), state.event(event).planned
    await context.backend.clubs.tournaments(state, [event])

    async def place() -> Contestant | None:
        return entered(state, (await context.backend.histories.current(event)).of(TOURNAMENT), member)

    if not await place():
        if not planned.open:
            raise Refusal("joining_closed", "This event takes entries only through a secretary")
        entry = EnterMembers((as_applicant(planned, member),), members=(member.number,))
        try:
            await send(context, event, MEMBER, entry, None)
        except Refusal:
            if not await place():  # unless another of their devices was first
                raise
    if (found := await place()) and not found.claimed:
        me = (
            SignedIn(await context.backend.accounts.of_session(session), session)
            if (session := claim.session)
            else None
        )
        try:
            await claim_for(context, link_of(event, found), None, me)
        except Refusal as refusal:
            if refusal.code != "link_claimed":
                raise
    found = await place()
    assert found
    if found.account and found.account != (claim.session and claim.session.account):
        raise Refusal("link_claimed", "An account has your place in this event: sign in to it, or ask the director")
    token = Claim(PLAYER, event, found.player, found.generation, found.claim_nonce, claim.session)
    return Claimed(found.player, context.tokens.issue(token))


def entered(club: Club, tournament: Tournament, member: Person) -> Contestant | None:
    """Under their own number, or that of somebody who has been merged into them."""
    return next((each for each in tournament.contestants if each.member and club.member(each.member) == member), None)


async def _holder(request: Asking, club: str, me: SignedIn | None = None) -> tuple[Claim, Office, Club, Person]:
    context = context_of(request)
    claim = context.require(bearer(request), club, MEMBER, SECRETARY)
    claim = replace(claim, session=me.session) if me else claim
    office: Office = "member" if claim.kind == MEMBER else "secretary"
    state = await context.backend.clubs.club(club)
    return claim, office, state, person_of(state, office, claim)


def _membership(context: RouteContext, club: Club, office: Office, person: Person, claim: Claim) -> Membership:
    shown, token = context.backend.moderation.shown, context.tokens.issue(claim)
    return Membership(club.id, shown(club.name), office, person.number, shown(person.name), bool(person.account), token)


ROUTES = (club_links, club_me, claim_club_link, own_clubs, play_event)
