"""What the director writes for an arrival, a hand, a report or a result. Saying the same twice writes nothing."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from meldhall.names.spelling import checked_name
from meldhall.stream.refusal import Refusal
from meldhall.table.events import DAY
from meldhall.tournament import commands, events
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import MOST_DAYS
from meldhall.tournament.preconditions import require_open
from meldhall.tournament.reporting import preconditions
from meldhall.tournament.reporting.outcomes import by_totals, game_of, running_totals, unplayed
from meldhall.tournament.reporting.records import refereed
from meldhall.tournament.rulings import require_absentees, require_in_play
from meldhall.tournament.scorecard import Outcome
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.words import scoreline

PRESENCE_MS = 600_000  # for which an arrival holds
RENEWAL_MS = 240_000  # after which it can be renewed


def event_for(tournament: Tournament, command: commands.ForTable, now: int) -> events.AtTable | None:
    require_open(tournament)
    fixture, player = tournament.numbered(command.round, command.table), command.player
    if player:
        tournament.holder(player, command.generation)
        preconditions.require_at_table(tournament, fixture, player)
    if isinstance(command, commands.Arrive) and fixture.online and not fixture.result:
        return None  # the others were quicker
    preconditions.require_unopened(fixture)
    match command:
        case commands.Arrive() if player:
            return _arrival(fixture, player, command.here, now)
        case commands.NoteHand():
            return _hand(tournament, fixture, command)
        case commands.GiveResult() if player:
            return _report(tournament, fixture, player, command)
        case commands.GiveResult():
            return _entry(tournament, fixture, command)
        case commands.AnswerReport() if player:
            return _answer(tournament, fixture, player, command)
    raise Refusal("wrong_token", "Only a player can say that")


def moved_deadline(command: commands.MoveDeadline, now: int) -> events.DeadlineMoved:
    until = now if command.until is None else command.until
    if until > now + MOST_DAYS * DAY * 1000:
        raise Refusal("bad_deadline", f"A deadline is at most {MOST_DAYS} days away")
    return events.DeadlineMoved(command.round, until, checked_name(command.author))


def _arrival(fixture: Fixture, player: int, here: bool, now: int) -> events.AtTable | None:
    card = fixture.scorecard
    if not here:
        return events.SteppedAway(table=fixture.table, player=player) if card.is_here(player, now) else None
    if not fixture.result and card.is_here(player, now + PRESENCE_MS - RENEWAL_MS):
        return None
    return events.Arrived(table=fixture.table, player=player, until=now + PRESENCE_MS)


def _hand(tournament: Tournament, fixture: Fixture, command: commands.NoteHand) -> events.HandNoted | None:
    require_in_play(tournament, fixture.table)
    hands = fixture.scorecard.hands
    noted = hands[command.hand - 1] if command.hand <= len(hands) else None
    if noted == command.points:
        return None
    if noted and command.points and not command.replace:
        told = scoreline(tournament, fixture, noted)
        raise Refusal(
            "hand_noted", f"Hand {command.hand} has been noted already, as {told}; replace it if that is wrong"
        )
    return events.HandNoted(table=fixture.table, player=command.player, hand=command.hand, points=command.points)


def _report(
    tournament: Tournament, fixture: Fixture, player: int, command: commands.GiveResult
) -> events.AtTable | None:
    """One that says what another player has said confirms that."""
    card, outcome = fixture.scorecard, _outcome(tournament, fixture, command)
    if _counts(fixture, outcome):
        return None
    _require_no_result(tournament, fixture, "only the director can change it")
    stated = {"table": fixture.table, "player": player, "record": command.record or UNSET, **asdict(outcome)}
    alike = [report for report in card.standing if report.outcome == outcome]
    if (others := [report for report in alike if report.player != player]) and card.objectors(outcome) <= {player}:
        return events.ResultConfirmed(report=max(others, key=lambda report: report.has_record).seq, **stated)
    repeats = any(report.player == player and (report.has_record or not command.record) for report in alike)
    return None if repeats and player not in card.disputers else events.ResultReported(**stated)


def _entry(tournament: Tournament, fixture: Fixture, command: commands.GiveResult) -> events.ResultEntered | None:
    if not command.replace:
        preconditions.require_round_in_play(tournament, command.round)
    outcome = _outcome(tournament, fixture, command)
    if fixture.result and _counts(fixture, outcome) and (fixture.result.source == "record" or not command.record):
        return None
    if not command.replace:
        _require_no_result(tournament, fixture, "replace it if that is wrong")
    author = checked_name(command.author)
    return events.ResultEntered(table=fixture.table, author=author, record=command.record or UNSET, **asdict(outcome))


def _answer(
    tournament: Tournament, fixture: Fixture, player: int, command: commands.AnswerReport
) -> events.AtTable | None:
    report = preconditions.standing_report(fixture, command.report, player)
    if command.agrees and _counts(fixture, report.outcome):
        return None
    _require_no_result(tournament, fixture, "only the director can change it")
    if command.agrees:
        return events.ResultConfirmed(table=fixture.table, player=player, report=report.seq, **asdict(report.outcome))
    if player in fixture.scorecard.disputers:
        return None
    return events.ResultDisputed(table=fixture.table, player=player, report=report.seq)


def _outcome(tournament: Tournament, fixture: Fixture, command: commands.GiveResult) -> Outcome:
    """What is not given comes from the record, or else from the running score."""
    rules, seats = game_of(tournament.plan), len(fixture.players)
    require_absentees(fixture, command.absent)
    absent = {*command.absent, *fixture.forfeited}
    if command.totals is not None and len(command.totals) != seats:
        raise Refusal("bad_result", f"Give one total for each of the table's {seats} seats")
    if command.record:
        found = refereed(tournament, fixture, command.record, absent)
    elif command.totals or fixture.scorecard.hands:
        found = by_totals(rules, fixture, command.totals or running_totals(rules, fixture), absent)
    elif seats - len(absent) < 2:
        found = unplayed(rules, fixture, absent)
    else:
        raise Refusal("bad_result", "Give the totals or a game record, since no hand has been noted")
    places = found.places if command.places is None else command.places
    return replace(found, totals=command.totals or found.totals, places=places)


def _counts(fixture: Fixture, outcome: Outcome) -> bool:
    result = fixture.result
    return result is not None and Outcome(result.totals, result.places, result.absent) == outcome


def _require_no_result(tournament: Tournament, fixture: Fixture, advice: str) -> None:
    if fixture.result:
        told = scoreline(tournament, fixture, fixture.result.totals, fixture.result.absent)
        raise Refusal("result_exists", f"Table {fixture.number} has a result already, {told}; {advice}")
