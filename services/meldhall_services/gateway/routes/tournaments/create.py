"""Creating a tournament."""

from typing import Annotated, Any, Literal

from litestar import Request, post
from litestar.params import JSONBody
from msgspec import UNSET, Meta, Struct
from msgspec.structs import asdict

from meldhall.stream.command import order
from meldhall.table.events import DAY, Clock, Seconds, Waits
from meldhall.tournament import plan
from meldhall.tournament.commands import Create
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import (
    IdempotencyKey,
    RouteContext,
    bearer,
    context_of,
    key_or_random,
    request_id,
)
from meldhall_services.gateway.routes.tables.play import ClockRequest, PaceRequest, Word
from meldhall_services.gateway.routes.tournaments.access import page_link
from meldhall_services.gateway.tokens import DIRECTOR, OPERATOR, Claim


class TimeLimits(Struct, frozen=True, forbid_unknown_fields=True):
    """Seconds to sit, after which a player forfeits, and to reveal."""

    sit: Seconds = plan.TIME_TO_SIT
    reveal: Seconds = plan.TIME_TO_REVEAL


class FirstSettings(plan.Settings, frozen=True, forbid_unknown_fields=True):
    """The director may change these at any time."""


class TournamentRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`rounds` is for a Swiss and `cycles` for a round robin; either may end in a knockout among its top `cut`.

    `absentees_last` places those who came to no match below all who did. Older verifiers cannot judge such a log.

    `play` says whether matches are played online, with real `cards`, or `either` way. With `either` or a `deadline`, a
    table opens online when all its players have arrived. Older verifiers can judge none of these.

    If it is `rated`, each match between accounts counts. If `unlisted`, it and its tables are in no list. With
    `server_ratings`, an account that claims a link or joins is seeded by its rating; older verifiers cannot judge that.
    """

    name: str
    format: plan.Format
    rules: Word
    options: Annotated[dict[str, int | bool | str], Meta(max_length=20)] | None = None
    seats: plan.Seats = 2
    rounds: plan.Rounds | None = None
    cycles: Literal[1, 2] = 1
    cut: plan.Cut | None = None
    tiebreaks: tuple[plan.TieBreak, ...] | None = None
    check_in: bool = False
    clock: ClockRequest | None = ClockRequest(plan.USUAL_CLOCK.turn, plan.USUAL_CLOCK.bank)
    pace: PaceRequest = PaceRequest()
    waits: TimeLimits = TimeLimits()
    settings: FirstSettings = FirstSettings()
    play: plan.Play | None = None
    deadline: plan.Deadline | None = None
    absentees_last: bool = False
    rated: bool = False
    unlisted: bool = False
    server_ratings: bool = False


class TournamentCreated(Struct, frozen=True):
    """`token` is the director's, `console` the address of their page, and `page` the public one."""

    id: str
    token: str
    console: str
    page: str


@post("/", summary="Create a tournament", responses=documented(403, 409, 410, 413))
async def create_tournament(
    request: Request[Any, Any, Any], data: JSONBody[TournamentRequest], key: IdempotencyKey = None
) -> TournamentCreated:
    """Needs the operator's token."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    return await open_tournament(context, data, key_or_random(key))


async def open_tournament(context: RouteContext, asked: TournamentRequest, key: str) -> TournamentCreated:
    identity = request_id(asked, key, "play", "deadline", "rated", "unlisted", "server_ratings")
    tournament = context.tokens.stream_id("e", identity)
    await context.backend.caller.ask(order(tournament, Create(*planned(context, asked)), identity))
    return created(context, Claim(DIRECTOR, tournament))


def planned(context: RouteContext, asked: TournamentRequest) -> tuple[plan.Plan, plan.Settings]:
    to_play = min(asked.deadline.days, 7) * DAY if asked.deadline else 0  # a match may rest as long as its round lasts
    waits = Waits(asked.waits.sit, asked.waits.reveal, max(context.limits.idle, to_play))
    clock = asked.clock and Clock(asked.clock.turn, asked.clock.bank)
    fields = {name: getattr(asked, name) for name in TournamentRequest.__struct_fields__}
    fields |= {"options": asked.options or {}, "clock": clock, "pace": asked.pace.pace(), "waits": waits}
    fields |= {"play": asked.play or UNSET, "deadline": asked.deadline or UNSET}
    settings = plan.Settings(**asdict(fields.pop("settings")))
    return plan.Plan(**fields), settings


def created(context: RouteContext, director: Claim) -> TournamentCreated:
    page, console = f"{context.url}/tournaments/{director.stream}", page_link(context, "direct", director)
    return TournamentCreated(director.stream, context.tokens.issue(director), console, page)
