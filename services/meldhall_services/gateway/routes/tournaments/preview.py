"""Telling the director what a command would change and upset, before it is sent."""

from litestar import post
from litestar.params import JSONBody
from msgspec import Struct, field
from msgspec.structs import astuple

from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Limits
from meldhall.tournament import events
from meldhall.tournament.command_events import attendance_change
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.preview import Preview, preview, preview_start
from meldhall_services.gateway.route_context import Asking, IdempotencyKey
from meldhall_services.gateway.routes.tournaments import direct
from meldhall_services.gateway.routes.tournaments.access import TournamentId, current, open_tables, require_director
from meldhall_services.gateway.routes.tournaments.players import AttendanceRequest


class PreviewRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """One field, named as the command's route, with the body that would be sent there."""

    rulings: direct.RulingRequest | None = None
    start: direct.StartRequest | None = None
    pairing: direct.PairRequest | None = None
    entrants: direct.EntrantsRequest | None = None
    byes: direct.ByeRequest | None = None
    check_in: AttendanceRequest | None = field(default=None, name="check-in")
    withdraw: AttendanceRequest | None = None


@post(
    "/{tournament:str}/preview",
    status_code=200,
    summary="What a command would change and upset",
    responses=direct.PROBLEMS,
    request_max_body_size=Limits.upload,
)
async def foresee(
    request: Asking, tournament: TournamentId, data: JSONBody[PreviewRequest], key: IdempotencyKey = None
) -> Preview:
    """Nothing is stored. The command itself may still be refused."""
    require_director(request, tournament)
    if sum(body is not None for body in astuple(data)) != 1:
        raise Refusal("bad_request", "Give the body of exactly one command")
    state = await current(request, tournament)
    if data.start:
        return preview_start(state, data.start.round)
    if not (event := _event(state, data)):
        return Preview(state.seq)
    tables = (await open_tables(request, state))[0] if isinstance(event, events.TimeCalled) else {}
    return preview(state, event, tables)


def _event(state: Tournament, data: PreviewRequest) -> Event | None:
    """None if the command would write nothing."""
    if data.rulings:
        return direct.ruling_of(data.rulings)
    if data.pairing:
        return events.PairingAsked(data.pairing.round)
    if data.byes:
        return data.byes.event()
    if data.entrants:
        numbered = enumerate(data.entrants.entrants, len(state.contestants) + 1)
        return events.Entered(tuple(events.Entrant(n, each.name, each.rating, each.bot) for n, each in numbered))
    named = data.check_in or data.withdraw
    return attendance_change(state, named.players if named else (), present=bool(data.check_in))
