"""Finding tournaments, and looking at one. All of it is public."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from litestar import Response, get
from litestar.params import PathParameter, QueryParameter
from litestar.response import Stream
from msgspec import Struct

from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import MOST_ENTRANTS
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.tournament.table_rulings import is_called
from meldhall.tournament.views import sheets
from meldhall.tournament.views.bracket import BracketColumn, bracket_view
from meldhall.tournament.views.crosstable import Crosstable
from meldhall.tournament.views.live import LiveRound, live_table
from meldhall.tournament.views.notes import NoteView, notes
from meldhall.tournament.views.overview import Overview, PlayerView, TournamentSummary, overview, player_view
from meldhall.tournament.views.rounds import FixtureView, RoundView, fixture_view, round_view
from meldhall.tournament.views.rulings import RuledView, ruled_views
from meldhall_services.gateway.feeds import sse
from meldhall_services.gateway.feeds.audience import Viewer
from meldhall_services.gateway.feeds.live import require_within
from meldhall_services.gateway.feeds.sse import After, EventStream, LastEventId
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes import downloads, lobby
from meldhall_services.gateway.routes.tournaments.access import (
    Limit,
    Offset,
    PlayerNumber,
    TournamentId,
    current,
    open_tables,
)
from meldhall_services.gateway.routes.tournaments.long_views import crosstable_of, in_one_turn, rounds_of, row_by_row

ROWS_A_REQUEST = 50  # for the rate limit, a long answer counts as several
PROBLEMS = documented(404)
RoundNumber = Annotated[int, PathParameter(ge=1, le=MOST_ENTRANTS)]
OneRound = Annotated[int | None, QueryParameter(name="round", ge=1, le=MOST_ENTRANTS, description="Left out, all")]
TableNumber = Annotated[int | None, QueryParameter(ge=1, le=MOST_ENTRANTS, description="A table's number in the round")]


@dataclass(frozen=True)
class Public(Viewer):
    """The one point of view that a tournament's feed has."""

    def public_view(self, tournament: Tournament, now: int) -> Overview:
        return overview(tournament, now)

    def is_over(self, tournament: Tournament) -> bool:
        return tournament.closed is not None


class Followed(Struct, frozen=True):
    """`table` is null until there has been one."""

    table: FixtureView | None


@get("/", summary="Find tournaments", responses=documented())
async def find_tournaments(
    request: Asking,
    status: lobby.Status = None,
    rules: lobby.Rules = None,
    before: lobby.Before = None,
    limit: lobby.PageSize = 20,
) -> lobby.Page[TournamentSummary]:
    context = context_of(request)
    page = await lobby.find(context, "tournament", TournamentSummary, status, rules, None, before, limit)
    return lobby.Page(list(map(context.backend.moderation.masks.tournament_summary, page.items)), page.next)


@get("/{tournament:str}", summary="The view", responses=PROBLEMS)
async def view_tournament(request: Asking, tournament: TournamentId) -> Overview:
    return overview(await current(request, tournament), context_of(request).backend.now())


@get("/{tournament:str}/feed", summary="The live feed", media_type=sse.MEDIA_TYPE, responses=documented(404, 409))
async def feed(
    request: Asking, tournament: TournamentId, last: LastEventId = None, after: After = 0
) -> EventStream[Overview]:
    """Each event is a frame, `{seq, entries, view}`, with its seq as id. It closes after `closed`."""
    backend = context_of(request).backend
    history = await backend.histories.current(tournament)
    history.of(TOURNAMENT)
    after = after if last is None else last
    require_within(history, after)
    return EventStream(request, partial(backend.feeds.relay, history, Public(), after))


@get("/{tournament:str}/players", summary="The entrants", responses=PROBLEMS)
async def players(request: Asking, tournament: TournamentId) -> list[PlayerView]:
    state = await current(request, tournament)
    outs = context_of(request).rankings.outs(state)
    return await row_by_row(request, lambda each: player_view(state, each, outs.get(each.player)), state.contestants)


@get("/{tournament:str}/standings", summary="The standings and crosstable", responses=PROBLEMS)
async def view_standings(
    request: Asking,
    tournament: TournamentId,
    player: PlayerNumber = None,
    offset: Offset = 0,
    limit: Limit = MOST_ENTRANTS,
) -> Crosstable:
    """They include the finished tables of a round in play. With `player`, that player's row alone."""
    state = await current(request, tournament)
    rows = context_of(request).rankings.of(state)
    if player:
        contestant = state.contestant(player)
        rows = [row for row in rows if row.contestant.player == contestant.player]
    rows = rows[offset : offset + limit]
    _charge(request, len(rows))
    return await crosstable_of(request, state, rows)


@get("/{tournament:str}/rounds", summary="Every pairing and result", responses=PROBLEMS)
async def all_rounds(request: Asking, tournament: TournamentId) -> list[RoundView]:
    return await _rounds(request, tournament, None)


@get("/{tournament:str}/rounds/{number:int}", summary="One round's pairing and results", responses=PROBLEMS)
async def one_round(request: Asking, tournament: TournamentId, number: RoundNumber) -> RoundView:
    """The round after the last one started is the pairing on offer."""
    return (await _rounds(request, tournament, number))[0]


@get("/{tournament:str}/bracket", summary="The knockout's bracket", responses=PROBLEMS)
async def bracket(request: Asking, tournament: TournamentId) -> list[BracketColumn]:
    return await in_one_turn(request, partial(bracket_view, await current(request, tournament)))


@get("/{tournament:str}/live", summary="The tables in play, and whom they wait for", responses=PROBLEMS)
async def live(request: Asking, tournament: TournamentId) -> LiveRound:
    """Play at the tables adds nothing to the tournament's feed, so ask again every few seconds."""
    backend, state = context_of(request).backend, await _whole(request, tournament)
    opened, unreadable = await open_tables(request, state)
    tables = await row_by_row(
        request,
        lambda each: live_table(state, each, opened.get(each.table), each.table in unreadable),
        state.unfinished,
    )
    return LiveRound(
        state.seq,
        backend.now(),
        len(state.rounds),
        tuple(tables),
        bool(state.unfinished) and all(map(is_called, state.unfinished)),
    )


@get("/{tournament:str}/follow", summary="The latest table of a number or a player", responses=PROBLEMS)
async def follow(
    request: Asking, tournament: TournamentId, number: TableNumber = None, player: PlayerNumber = None
) -> Followed:
    """Ask again when the view's `seating` changes."""
    state = await current(request, tournament)
    if bool(number) == bool(player):
        raise Refusal("bad_request", "Name either a table's `number` or a `player`")
    if player:
        state.contestant(player)
    fixtures = (fixture for round_ in reversed(state.rounds) for fixture in round_.fixtures)
    found = next((fixture for fixture in fixtures if fixture.number == number or player in fixture.players), None)
    return Followed(fixture_view(state, found) if found else None)


@get("/{tournament:str}/rulings", summary="The director's rulings", responses=PROBLEMS)
async def rulings(request: Asking, tournament: TournamentId) -> list[RuledView]:
    return await in_one_turn(request, partial(list, ruled_views(await current(request, tournament))))


@get("/{tournament:str}/notes", summary="The rulings, late entries and tables given up", responses=PROBLEMS)
async def all_notes(request: Asking, tournament: TournamentId) -> list[NoteView]:
    return await in_one_turn(request, partial(notes, await current(request, tournament)))


@get("/{tournament:str}/log", summary="The log", media_type=downloads.LOG_TYPE, responses=PROBLEMS)
async def tournament_log(request: Asking, tournament: TournamentId) -> Stream:
    """JSON Lines: the tournament's stream and then each of its tables."""
    return await downloads.log_download(request, tournament, TOURNAMENT)


@get("/{tournament:str}/standings.csv", summary="The standings as CSV", media_type="text/csv", responses=PROBLEMS)
async def standings_csv(request: Asking, tournament: TournamentId) -> Response[bytes]:
    state = await _whole(request, tournament)
    table = await crosstable_of(request, state, context_of(request).rankings.of(state))
    return await _sheet(request, f"{tournament}-standings", partial(sheets.standings_csv, table))


@get("/{tournament:str}/pairings.csv", summary="The pairings as CSV", media_type="text/csv", responses=PROBLEMS)
async def pairings_csv(request: Asking, tournament: TournamentId, number: OneRound = None) -> Response[bytes]:
    rounds = await _rounds(request, tournament, number)
    return await _sheet(request, f"{tournament}-pairings", partial(sheets.pairings_csv, rounds))


@get("/{tournament:str}/results.csv", summary="The results as CSV", media_type="text/csv", responses=PROBLEMS)
async def results_csv(request: Asking, tournament: TournamentId, number: OneRound = None) -> Response[bytes]:
    rounds = await _rounds(request, tournament, number)
    return await _sheet(request, f"{tournament}-results", partial(sheets.results_csv, rounds))


async def _rounds(request: Asking, tournament: str, number: int | None) -> list[RoundView]:
    state = await _whole(request, tournament)
    if number:
        return [await in_one_turn(request, partial(round_view, state, number))]
    return await rounds_of(request, state)


async def _whole(request: Asking, tournament: str) -> Tournament:
    """The tournament, for an answer that grows with its field."""
    state = await current(request, tournament)
    _charge(request, len(state.contestants))
    return state


def _charge(request: Asking, rows: int) -> None:
    context = context_of(request)
    context.client_limits.requests.spend(context.client(request), rows // ROWS_A_REQUEST)


async def _sheet(request: Asking, name: str, write: Callable[[], bytes]) -> Response[bytes]:
    content = await in_one_turn(request, write)
    return Response(content, media_type="text/csv", headers=downloads.attachment(f"{name}.csv"))
