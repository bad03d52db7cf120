"""When an arrival, a hand, a report or a result may follow a tournament's state."""

from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.reporting.outcomes import outcome_of
from meldhall.tournament.reporting.records import refereed
from meldhall.tournament.reporting.waiting import due_at
from meldhall.tournament.rulings import require_in_play, require_ranking, require_result_shape
from meldhall.tournament.scorecard import Reported
from meldhall.tournament.state import Tournament


def require_fitting_at_table(tournament: Tournament, event: events.AtTable) -> None:
    fixture = tournament.fixture(event.table)
    require_unopened(fixture)
    if player := getattr(event, "player", None):
        require_at_table(tournament, fixture, player)
    if isinstance(event, events.ResultEntered) and fixture.result:
        _require_replaceable(tournament, fixture)
    else:
        require_in_play(tournament, event.table)
    if player in fixture.forfeited:
        raise Refusal("forfeited", f"{tournament.name(player)} has forfeited this match")
    card = fixture.scorecard
    match event:
        case events.Arrived() if card.is_begun and tournament.plan.play == "either":
            raise Refusal(
                "real_cards", f"Table {fixture.number} is playing with real cards, so it will not open online"
            )
        case events.SteppedAway() if not card.last_visit(event.player):
            raise Refusal("no_change", f"{tournament.name(event.player)} has not arrived")
        case events.HandNoted():
            _require_real_cards(tournament, fixture)
            _require_line(fixture, event)
        case events.ResultReported():
            _require_real_cards(tournament, fixture)
            if event.player in event.absent:
                raise Refusal("bad_result", "A result is reported by a player who came")
        case events.ResultConfirmed():
            report = standing_report(fixture, event.report, event.player)
            if report.outcome != outcome_of(event):
                raise Refusal("wrong_result", "The result that is confirmed is not the one that was reported")
            if objectors := sorted(card.objectors(report.outcome) - {event.player}):
                who = ", ".join(map(tournament.name, objectors))
                raise Refusal("disputed", f"That report is disputed by {who}, so the director decides")
        case events.ResultDisputed():
            standing_report(fixture, event.report, event.player)
            if event.player in card.disputers:
                raise Refusal("no_change", f"{tournament.name(event.player)} has disputed this result already")
    if isinstance(event, events.StatedResult):
        _require_result(tournament, fixture, event)


def require_on_time(tournament: Tournament, event: Event, now: int) -> None:
    """What depends on the time of the entry, for an event that otherwise fits."""
    match event:
        case events.Arrived(until=until) | events.DeadlineMoved(until=until) if until < now:
            raise Refusal("bad_deadline", "That time has passed")
        case events.TableOpened() | events.ResultDecided():
            if event != due_at(tournament, tournament.fixture(event.table), now):
                raise Refusal("not_due", "That does not follow from who has come, the forfeits and the deadline")


def require_movable_deadline(tournament: Tournament, number: int) -> None:
    if not tournament.plan.deadline:
        raise Refusal("no_deadline", "This tournament's rounds have no deadline")
    require_round_in_play(tournament, number)


def require_round_in_play(tournament: Tournament, number: int) -> None:
    if not tournament.playing or tournament.playing.number != number:
        now = f"round {tournament.playing.number} is" if tournament.playing else "none is"
        raise Refusal("not_in_play", f"Round {number} is not in play; {now}")


def require_unopened(fixture: Fixture) -> None:
    if fixture.online:
        raise Refusal(
            "played_online",
            f"Table {fixture.number} is played online, and gives its own result; only a ruling can change that",
        )


def require_at_table(tournament: Tournament, fixture: Fixture, player: int) -> None:
    if player not in fixture.players:
        own = next((f.number for f in tournament.rounds[fixture.round - 1].fixtures if player in f.players), None)
        where = f"but at table {own}" if own else "or at any other"
        name = tournament.name(player)
        raise Refusal("not_at_table", f"In round {fixture.round}, {name} is not at table {fixture.number} {where}")


def standing_report(fixture: Fixture, seq: int, answering: int) -> Reported:
    report = next((each for each in fixture.scorecard.standing if each.seq == seq), None)
    if not report:
        raise Refusal("stale", "That is not a report which stands at this table; look at the table again")
    if report.player == answering:
        raise Refusal("own_report", "Another player must answer your report; to change it, report again")
    return report


def _require_real_cards(tournament: Tournament, fixture: Fixture) -> None:
    if not tournament.plan.play or any(tournament.contestant(player).bot for player in fixture.players):
        raise Refusal("online_only", f"Table {fixture.number} can be played only online")


def _require_line(fixture: Fixture, event: events.HandNoted) -> None:
    noted, seats = len(fixture.scorecard.hands), len(fixture.players)
    if event.points is None and event.hand != noted:
        raise Refusal("wrong_hand", f"Only the last hand can be struck out, and the score has {noted:,}")
    if event.hand > noted + 1:
        raise Refusal("wrong_hand", f"The next hand is number {noted + 1:,}")
    if event.points is not None and len(event.points) != seats:
        raise Refusal("bad_result", f"Give the points of each of the table's {seats} seats")


def _require_replaceable(tournament: Tournament, fixture: Fixture) -> None:
    assert fixture.result
    if fixture.round < len(tournament.rounds) or fixture.result.corrected:
        why = "has been corrected by a ruling" if fixture.result.corrected else "is of an earlier round"
        raise Refusal("not_in_play", f"That result {why}, so only the ruling `correct` can change it")


def _require_result(tournament: Tournament, fixture: Fixture, event: events.StatedResult) -> None:
    require_result_shape(fixture, event)
    require_ranking(event.places)
    if gone := [player for player in fixture.forfeited if player not in event.absent]:
        raise Refusal("bad_result", f"{tournament.name(gone[0])} has forfeited this match, and counts as absent")
    if event.record and (right := refereed(tournament, fixture, event.record, event.absent)) != outcome_of(event):
        totals, places = (", ".join(map(str, figures)) for figures in (right.totals, right.places))
        raise Refusal("bad_record", f"The record gives another result: by seat, totals {totals} and places {places}")
