"""When a ruling makes sense in a tournament."""

from collections.abc import Sequence

from meldhall.stream.refusal import Refusal
from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.schedule import next_format
from meldhall.tournament.state import Tournament
from meldhall.tournament.table_rulings import reached


def require_fitting_ruling(tournament: Tournament, ruling: events.Ruling) -> None:
    match ruling:
        case events.PauseOrdered() | events.ResumeOrdered():
            _require_change_of_pause(tournament, ruling)
        case events.TimeGranted():
            _require_seated(tournament, ruling.table, ruling.player)
            if not reached(tournament, ruling):
                raise Refusal("no_clock", "Only a match that is being played online has a clock")
        case events.VoidOrdered():
            if not require_in_play(tournament, ruling.table).online:
                raise Refusal("no_hand", "No hand is being played online at that table")
        case events.ForfeitOrdered():
            _require_seated(tournament, ruling.table, ruling.player)
        case events.Penalised():
            contestant = tournament.contestant(ruling.player)
            if not ruling.half_points or contestant.penalty + ruling.half_points < 0:
                raise Refusal("bad_penalty", "A penalty takes points away, or gives back no more than were taken")
        case events.Disqualified() | events.Reinstated():
            contestant = tournament.contestant(ruling.player)
            out = contestant.attendance == "disqualified"
            if out == isinstance(ruling, events.Disqualified):
                raise Refusal("no_change", f"{contestant.name} is {'already' if out else 'not'} disqualified")
        case events.ResultCorrected():
            _require_correctable(tournament.fixture(ruling.table), ruling)
        case events.TimeCalled():
            if not tournament.playing or tournament.playing.number != ruling.round:
                raise Refusal("not_in_play", f"Round {ruling.round} is not in play")
            if ruling.at_once and not tournament.online:
                raise Refusal("no_change", "No table is open online, so none can be ended at once")
            if not reached(tournament, ruling):
                raise Refusal("no_change", f"Time has been called in round {ruling.round} already")
        case events.LinkReissued() if tournament.contestant(ruling.player).bot:
            raise Refusal("no_link", "A house bot has no link")
        case events.CutShort() if not next_format(tournament):
            raise Refusal("no_round_left", "No round is left to leave out")


def require_in_play(tournament: Tournament, table: str) -> Fixture:
    fixture = tournament.fixture(table)
    if fixture.result:
        raise Refusal("not_in_play", f"Table {fixture.number} of round {fixture.round} has finished")
    return fixture


def require_result_shape(
    fixture: Fixture, result: events.ResultRecorded | events.ResultCorrected | events.StatedResult
) -> None:
    seats = len(fixture.players)
    if len(result.places) != seats or (result.totals is not None and len(result.totals) != seats):
        raise Refusal("bad_result", f"Give one place, and one total if any, for each of the table's {seats} seats")
    require_absentees(fixture, result.absent)


def require_absentees(fixture: Fixture, absent: Sequence[int]) -> None:
    if not set(absent) <= set(fixture.players) or len(set(absent)) < len(absent):
        raise Refusal("bad_result", "Only that table's players can have been absent from it, each once")


def _require_change_of_pause(tournament: Tournament, ruling: events.PauseOrdered | events.ResumeOrdered) -> None:
    pausing = isinstance(ruling, events.PauseOrdered)
    what = "The tournament"
    if ruling.table:
        what = f"Table {require_in_play(tournament, ruling.table).number}"
    if not reached(tournament, ruling) and (ruling.table or tournament.paused == pausing):
        raise Refusal("no_change", f"{what} is {'already' if pausing else 'not'} paused")


def _require_seated(tournament: Tournament, table: str | None, player: int | None) -> None:
    fixtures = [require_in_play(tournament, table)] if table else tournament.unfinished
    if not fixtures:
        raise Refusal("not_in_play", "No table is in play")
    if player and not any(player in fixture.players for fixture in fixtures):
        where = "at that table" if table else "now"
        raise Refusal("not_seated", f"{tournament.contestant(player).name} is not playing {where}")


def _require_correctable(fixture: Fixture, ruling: events.ResultCorrected) -> None:
    if not fixture.result:
        ending = "a forfeit or a call of time ends it" if fixture.online else "enter its result instead"
        raise Refusal("no_result", f"Table {fixture.number} is still in play; {ending}")
    require_result_shape(fixture, ruling)
    require_ranking(ruling.places)


def require_ranking(places: Sequence[int]) -> None:
    if any(place != 1 + sum(other < place for other in places) for place in places):
        raise Refusal("bad_result", "Places count from 1, and level players share one, as in 1, 1, 3")
