"""What the routes of seeks, challenges and rematches share."""

from typing import Annotated

from litestar.params import PathParameter
from msgspec import Meta, Struct

from meldhall.account.state import Session
from meldhall.log.entry import STREAM_ID
from meldhall.seeks.seek import Seek, Seeker
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import BY_OPERATOR
from meldhall.table.events import Clock
from meldhall_services.gateway.route_context import Asking, RouteContext, SignedIn, context_of
from meldhall_services.gateway.routes.tables.play import PaceRequest
from meldhall_services.gateway.tokens import SEEK, Claim

SeekId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="The seek's id")]


class SeekPace(PaceRequest, frozen=True):
    """Seconds before a house bot's move, and between hands. The table has the longest that any seeker asks for."""

    bot: Annotated[float, Meta(ge=0, le=5)] = 0
    hand: Annotated[float, Meta(ge=0, le=20)] = 0


class SeekMade(Struct, frozen=True):
    """Ask `GET /v1/seeks/{id}` with the `token` until it is matched."""

    id: str
    token: str


class Waiting(Struct, frozen=True):
    """`account` is null for a guest, and `rating` for anyone who has none in this game."""

    name: str
    account: str | None
    bot: bool
    rating: int | None
    rules: str
    rated: bool
    seats: int
    clock: Clock | None
    since: int


def waiting(context: RouteContext, seek: Seek) -> Waiting:
    who, terms = seek.seeker, seek.terms
    wanted = terms.rules, terms.rated, len(terms.seats), terms.clock
    return Waiting(
        context.backend.moderation.shown(who.name), who.account, who.is_bot, who.rating, *wanted, seek.made_at
    )


def admit_seek(request: Asking) -> str:
    """Counts it against the limits. Returns what stands for the client at the table that it leads to."""
    context = context_of(request)
    if not context.open_tables:
        raise Refusal("tables_reserved", "Only the operator opens tables on this server")
    context.client_limits.seeks.spend(client := context.client(request))
    return context.tokens.client_tag(client) if client else BY_OPERATOR


async def seeker_of(context: RouteContext, me: SignedIn, rules: str, opener: str) -> Seeker:
    account = me.account
    rating = await context.backend.seeks.rating((rules, account.id))
    return Seeker(account.handle, me.session, account.bot, rating, opener)


def seek_made(context: RouteContext, seek: str, session: Session | None) -> SeekMade:
    return SeekMade(seek, context.tokens.issue(Claim(SEEK, seek, session=session)))


def account_needed() -> Refusal:
    return Refusal("no_token", "A rated game needs an account: sign in, or ask for one that is not rated")
