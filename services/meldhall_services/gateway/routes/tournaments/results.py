"""Matches that wait for their players or use real cards: arrivals, running scores, reports, results and deadlines."""

from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import JSONBody, PathParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from meldhall.record.referee import check, read_record
from meldhall.record.write import write_record
from meldhall.tournament import commands, events
from meldhall.tournament.plan import MOST_ENTRANTS
from meldhall.tournament.reporting.records import players_named
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.tournament.views.rounds import FixtureView, fixture_view
from meldhall_services.gateway.grants import holder_of
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, bearer, context_of
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.routes.tables.seats import Seq
from meldhall_services.gateway.routes.tournaments import access
from meldhall_services.gateway.routes.tournaments.access import TournamentId
from meldhall_services.gateway.routes.tournaments.long_views import in_one_turn
from meldhall_services.gateway.tokens import DIRECTOR, PLAYER, Claim

PROBLEMS = documented(403, 404, 409, 413)
Number = Annotated[int, PathParameter(ge=1, le=MOST_ENTRANTS)]


class TableRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`table` is its number in that round."""

    round: events.Number
    table: events.Number


class HandRequest(TableRequest, frozen=True):
    """`points` are by seat; null strikes out the last hand. Other points for a hand that has some need `replace`."""

    hand: events.HandNumber
    points: events.Totals | None
    replace: bool = False


class ScoreRequest(TableRequest, frozen=True):
    """`totals` and `places` are by seat, and `absent` has players' numbers. A `record` is the game as text.

    Left out, the totals are those of the record or the running score, and the places follow from them.
    """

    totals: events.Totals | None = None
    places: events.Places | None = None
    absent: events.Players = ()
    record: events.RecordText | None = None


class ResultRequest(ScoreRequest, frozen=True):
    """As a player's report. With `replace` it takes the place of the table's result, until the next round starts."""

    author: Annotated[events.RulingAuthor, Meta(description="Who enters it; public and permanent")] = "director"
    replace: bool = False


class AnswerRequest(TableRequest, frozen=True):
    """`report` is the `seq` of the report that the player has seen."""

    report: Seq


class DeadlineRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`until` is in milliseconds since 1970, or null for now."""

    round: events.Number
    until: events.Time | None
    author: events.RulingAuthor = "director"


class TableStored(Struct, frozen=True):
    """`table` is the match as it stands, at `seq` or later."""

    seq: int
    table: FixtureView


class TableRecord(Struct, frozen=True):
    """`text` is null if the match has no game record."""

    text: str | None


def _route(name: str, summary: str) -> post:
    return post(f"/{{tournament:str}}/{name}", status_code=200, summary=summary, responses=PROBLEMS)


@_route("arrive", "Say that one is ready to play")
async def arrive(
    request: Asking, tournament: TournamentId, data: JSONBody[TableRequest], key: IdempotencyKey = None
) -> TableStored:
    """It holds for ten minutes, so send it again every five. When all are there, a table that can open online does."""
    return await _send(
        request, tournament, commands.Arrive(here=True, **asdict(data)), key, _player(request, tournament)
    )


@_route("step-away", "Say that one is no longer there")
async def step_away(
    request: Asking, tournament: TournamentId, data: JSONBody[TableRequest], key: IdempotencyKey = None
) -> TableStored:
    return await _send(
        request, tournament, commands.Arrive(here=False, **asdict(data)), key, _player(request, tournament)
    )


@_route("hands", "Note a hand of a running score")
async def note_hand(
    request: Asking, tournament: TournamentId, data: JSONBody[HandRequest], key: IdempotencyKey = None
) -> TableStored:
    """For the table's players and the director."""
    claim = context_of(request).claim(bearer(request), tournament)
    asker = claim if claim and claim.kind == PLAYER else None
    return await _send(request, tournament, commands.NoteHand(**asdict(data)), key, asker)


@_route("report", "Report one's match")
async def report(
    request: Asking, tournament: TournamentId, data: JSONBody[ScoreRequest], key: IdempotencyKey = None
) -> TableStored:
    """If another player has reported the same, this confirms it. If they reported otherwise, both are kept."""
    return await _send(request, tournament, commands.GiveResult(**asdict(data)), key, _player(request, tournament))


@_route("confirm", "Confirm another player's report")
async def confirm(
    request: Asking, tournament: TournamentId, data: JSONBody[AnswerRequest], key: IdempotencyKey = None
) -> TableStored:
    return await _send(
        request, tournament, commands.AnswerReport(agrees=True, **asdict(data)), key, _player(request, tournament)
    )


@_route("dispute", "Dispute another player's report")
async def dispute(
    request: Asking, tournament: TournamentId, data: JSONBody[AnswerRequest], key: IdempotencyKey = None
) -> TableStored:
    return await _send(
        request, tournament, commands.AnswerReport(agrees=False, **asdict(data)), key, _player(request, tournament)
    )


@_route("results", "Enter a result")
async def enter_result(
    request: Asking, tournament: TournamentId, data: JSONBody[ResultRequest], key: IdempotencyKey = None
) -> TableStored:
    """For the director, at any table of the round in play that is not open online. It is no ruling."""
    return await _send(request, tournament, commands.GiveResult(**asdict(data)), key, None)


@_route("deadline", "Move the round's deadline")
async def move_deadline(
    request: Asking, tournament: TournamentId, data: JSONBody[DeadlineRequest], key: IdempotencyKey = None
) -> Stored:
    return await access.direct(request, tournament, commands.MoveDeadline(**asdict(data)), key)


@get(
    "/{tournament:str}/rounds/{number:int}/tables/{table_number:int}",
    summary="One match",
    responses=documented(404, 409),
)
async def one_table(request: Asking, tournament: TournamentId, number: Number, table_number: Number) -> FixtureView:
    state = await access.current(request, tournament)
    return fixture_view(state, state.numbered(number, table_number))


@get(
    "/{tournament:str}/rounds/{number:int}/tables/{table_number:int}/record",
    summary="The game record of a match with real cards",
    responses=documented(404, 409),
)
async def table_record(request: Asking, tournament: TournamentId, number: Number, table_number: Number) -> TableRecord:
    """That of its result, or until then of its latest report with one. It is written afresh, without comments."""
    backend, state = context_of(request).backend, await access.current(request, tournament)
    card = state.numbered(number, table_number).scorecard
    seq = card.settled[-1].record if card.settled else max((r.seq for r in card.standing if r.has_record), default=None)
    if not seq:
        return TableRecord(None)
    event = await backend.event_at(TOURNAMENT, tournament, seq)
    assert isinstance(event, events.StatedResult)
    real = (await backend.histories.current(tournament)).of(TOURNAMENT)

    def written() -> str:
        record = read_record(event.record or "")
        players = players_named(real, real.numbered(number, table_number), event.absent, record.players)
        return write_record(replace(record, players=tuple(map(state.name, players))))

    return TableRecord(await in_one_turn(request, written))


def _player(request: Asking, tournament: str) -> Claim:
    return context_of(request).require(bearer(request), tournament, PLAYER)


async def _send(
    request: Asking, tournament: str, command: commands.ForTable, key: UUID | None, asker: Claim | None
) -> TableStored:
    """For that player, or else for the director."""
    context = context_of(request)
    if asker:
        holder_of(await access.current(request, tournament), asker)
        command = replace(command, player=asker.number, generation=asker.generation)
    else:
        access.require_director(request, tournament)
    if isinstance(command, commands.GiveResult) and (record := command.record):
        # The director referees it too. This keeps one client's records within the share for work that can wait.
        await in_one_turn(request, lambda: check(record))
    stored = await access.send(context, tournament, PLAYER if asker else DIRECTOR, command, key)
    state = await access.current(request, tournament)
    return TableStored(stored.seq, fixture_view(state, state.numbered(command.round, command.table)))


ROUTES = (arrive, step_away, note_hand, report, confirm, dispute, enter_result, move_deadline, one_table, table_record)
