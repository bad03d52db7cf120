"""The director's commands: settings, entries, byes, pairings, rounds and rulings."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, get_args

import msgspec
from litestar import post
from litestar.params import JSONBody
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from meldhall.club.entries import entry
from meldhall.log.entry import StreamId
from meldhall.names.spelling import NAME_LENGTH, checked_name
from meldhall.table.events import DAY
from meldhall.throttle.limits import Limits
from meldhall.tournament import commands, events
from meldhall.tournament.plan import MOST_ENTRANTS, Applicant
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.routes.tables.seats import Seq
from meldhall_services.gateway.routes.tournaments.access import TournamentId, club_of, current, direct, require_director

PROBLEMS = documented(403, 404, 409, 413)


class SettingsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    joining: bool | UnsetType = UNSET
    auto_start: bool | UnsetType = UNSET
    auto_close: bool | UnsetType = UNSET
    intermission: Annotated[int, Meta(ge=0, le=DAY)] | UnsetType = UNSET


class EntrantsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The players to enter, who are numbered in this order."""

    entrants: Annotated[list[Applicant], Meta(min_length=1, max_length=MOST_ENTRANTS)]


class ByeRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`half_points` is what the bye is worth; null takes a bye back."""

    player: events.Number
    round: events.Number
    half_points: events.ByeWorth | None = 1

    def event(self) -> events.ByeGranted | events.ByeCancelled:
        if self.half_points is None:
            return events.ByeCancelled(self.player, self.round)
        return events.ByeGranted(self.player, self.round, self.half_points)


class PairRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`round` must be the next one."""

    round: events.Number


class SwapRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The two players who change places in the pairing of that round."""

    round: events.Number
    players: Annotated[list[events.Number], Meta(min_length=2, max_length=2)]


class StartRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """With `offer`, the round starts only if that is still the pairing on offer."""

    round: events.Number
    offer: Seq | None = None


class ReopenRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`table` is the id of one whose log cannot be replayed."""

    table: StreamId
    author: events.RulingAuthor
    reason: events.Reason


def _strict(ruling: type[events.Ruling]) -> type[Struct]:
    """A log's reader passes over unknown fields, but in a request a misspelt `table` would mean every table."""
    name, described = f"{ruling.__name__}Request", {"__doc__": ruling.__doc__}
    return msgspec.defstruct(name, (), bases=(ruling,), namespace=described, forbid_unknown_fields=True)


class LinkReissuedRequest(events.Ruling, frozen=True, kw_only=True, forbid_unknown_fields=True, tag="link_reissued"):
    """The player gets a new personal link, and the tokens of the old one stop working."""

    player: events.Number  # the event's nonce is the server's to choose


_RULINGS = {
    LinkReissuedRequest if ruling is events.LinkReissued else _strict(ruling): ruling
    for ruling in get_args(events.AnyRuling)
}
RulingRequest: Any = reduce(or_, _RULINGS)


def ruling_of(request: Struct) -> events.AnyRuling:
    ruling: events.AnyRuling = _RULINGS[type(request)](**asdict(request))
    return ruling


@post("/{tournament:str}/settings", status_code=200, summary="Change settings", responses=PROBLEMS)
async def settings(
    request: Asking, tournament: TournamentId, data: JSONBody[SettingsRequest], key: IdempotencyKey = None
) -> Stored:
    return await direct(request, tournament, commands.Configure(msgspec.to_builtins(data)), key)


@post(
    "/{tournament:str}/entrants",
    status_code=200,
    summary="Enter players",
    responses=PROBLEMS,
    request_max_body_size=Limits.upload,
)
async def enter(
    request: Asking, tournament: TournamentId, data: JSONBody[EntrantsRequest], key: IdempotencyKey = None
) -> Stored:
    """All are entered or none. Once a Swiss has begun, they are late entries and miss the rounds so far.

    In a club's event, whoever has a member's name is entered as that member, and anybody else as a guest.
    """
    require_director(request, tournament)
    longest = min(context_of(request).limits.name, NAME_LENGTH)
    applicants = tuple(replace(each, name=checked_name(each.name, longest)) for each in data.entrants)
    club = await club_of(context_of(request), await current(request, tournament))
    command = entry(club, club.event(tournament).planned, applicants) if club else commands.Enter(applicants)
    return await direct(request, tournament, command, key)


@post("/{tournament:str}/byes", status_code=200, summary="Grant a requested bye, or take it back", responses=PROBLEMS)
async def bye(
    request: Asking, tournament: TournamentId, data: JSONBody[ByeRequest], key: IdempotencyKey = None
) -> Stored:
    return await direct(request, tournament, commands.RecordEvent(data.event()), key)


@post("/{tournament:str}/pairing", status_code=200, summary="Pair the next round", responses=PROBLEMS)
async def pair(
    request: Asking, tournament: TournamentId, data: JSONBody[PairRequest], key: IdempotencyKey = None
) -> Stored:
    """The pairing is on offer once the view's `next.status` is `paired`. Asking again undoes any swaps."""
    return await direct(request, tournament, commands.RecordEvent(events.PairingAsked(data.round)), key)


@post("/{tournament:str}/swap", status_code=200, summary="Swap two players in the pairing", responses=PROBLEMS)
async def swap(
    request: Asking, tournament: TournamentId, data: JSONBody[SwapRequest], key: IdempotencyKey = None
) -> Stored:
    one, other = data.players
    return await direct(request, tournament, commands.RecordEvent(events.Swapped(data.round, (one, other))), key)


@post("/{tournament:str}/start", status_code=200, summary="Start a round", responses=PROBLEMS)
async def start(
    request: Asking, tournament: TournamentId, data: JSONBody[StartRequest], key: IdempotencyKey = None
) -> Stored:
    """A round that has not been paired is paired first. Starting a round twice starts it once."""
    return await direct(request, tournament, commands.Start(data.round, data.offer), key)


@post("/{tournament:str}/rulings", status_code=200, summary="Make a ruling", responses=PROBLEMS)
async def rule(
    request: Asking, tournament: TournamentId, data: JSONBody[RulingRequest], key: IdempotencyKey = None
) -> Stored:
    """The body is the event as the log will hold it, with its `type`. Its tables show it a moment later."""
    return await direct(request, tournament, commands.RecordEvent(ruling_of(data)), key)


@post("/{tournament:str}/reopen", status_code=200, summary="Give up a damaged table", responses=PROBLEMS)
async def reopen(
    request: Asking, tournament: TournamentId, data: JSONBody[ReopenRequest], key: IdempotencyKey = None
) -> Stored:
    """Its match starts again at a new table. The tournament's log lacks the old one, and its audit says so."""
    return await direct(request, tournament, commands.Reopen(data.table, data.author, data.reason), key)


@post("/{tournament:str}/close", status_code=200, summary="Close the tournament", responses=PROBLEMS)
async def close(request: Asking, tournament: TournamentId, key: IdempotencyKey = None) -> Stored:
    """Signs the final standings. Nothing can be changed afterwards."""
    return await direct(request, tournament, commands.Close(), key)
