"""Who is asking at a club, and how their changes are sent."""

from typing import Annotated, NamedTuple
from uuid import UUID

from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from meldhall.account.state import Session
from meldhall.club import events
from meldhall.club.decide import ChangeClub
from meldhall.club.events import Office
from meldhall.club.state import Club, Person
from meldhall.log.entry import STREAM_ID
from meldhall.names.spelling import NAME_LENGTH, checked_name
from meldhall.stream.command import command_id, order
from meldhall.tournament.plan import MOST_MEMBERS
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.grants import person_of
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Connection, RouteContext, bearer, context_of, key_or_random
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.tokens import DIRECTOR, OPERATOR, SECRETARY, Claim

ClubId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="The club's id")]
SeasonId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="The season's id")]
EventId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="Its tournament's id")]
PersonNumber = Annotated[int, PathParameter(ge=1, le=MOST_MEMBERS)]
Offset = Annotated[int, QueryParameter(ge=0, le=1_000_000, description="How many to pass over")]
Limit = Annotated[int, QueryParameter(ge=1, le=MOST_MEMBERS)]
ShortLimit = Annotated[int, QueryParameter(ge=1, le=50)]

PROBLEMS = documented(403, 404, 409, 413)
ABSENT = documented(404)


class Secretary(NamedTuple):
    """Whoever may change the club: one of its secretaries, or the operator."""

    club: Club
    claim: Claim
    name: str

    def director(self, event: str) -> Claim:
        """A director's token that lasts only as long as the secretary's own."""
        return replace(self.claim, kind=DIRECTOR, stream=event)


async def require_secretary(connection: Connection, club: str) -> Secretary:
    context = context_of(connection)
    claim = context.require(bearer(connection), club, SECRETARY, OPERATOR.kind)
    state = await context.backend.clubs.club(club)
    return Secretary(state, claim, "The operator" if claim == OPERATOR else person_of(state, "secretary", claim).name)


async def require_still_secretary(context: RouteContext, token: str) -> None:
    """For a director's token. One that a secretary was given holds their number."""
    claim = context.tokens.read(token)
    if claim.number:
        plan = (await context.backend.histories.current(claim.stream)).of(TOURNAMENT).plan
        person_of(await context.backend.clubs.club(plan.club.id if plan.club else ""), "secretary", claim)


async def change(connection: Connection, club: str, event: events.AnyChange, key: UUID | None, *why: object) -> Stored:
    """`why` identifies the request in place of the event, if that depends on the club's state."""
    context = context_of(connection)
    context.client_limits.club_changes.spend(context.client(connection) and club)
    identity = command_id(club, event.name(), why or event, key_or_random(key))
    if isinstance(event, events.PeopleAdded | events.LinkRenewed):
        event = replace(event, nonce=context.nonce())
    return Stored(await context.backend.caller.ask(order(club, ChangeClub(event), identity)))


def allowed_name(context: RouteContext, text: str, longest: int | None = None) -> str:
    name = checked_name(text, longest or min(context.limits.name, NAME_LENGTH))
    context.backend.moderation.require_unmasked(name)
    return name


def claim_of(club: str, office: Office, person: Person, session: Session | None = None) -> Claim:
    return Claim(office, club, person.number, person.generation, person.nonce, session)


def link_to(context: RouteContext, claim: Claim) -> str:
    page = "/manage" if claim.kind == SECRETARY else ""
    return f"{context.url}/clubs/{claim.stream}{page}#{context.tokens.issue(claim)}"
