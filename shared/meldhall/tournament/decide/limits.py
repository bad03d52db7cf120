"""Limits that the director enforces but the audit does not. They can change without making any stored log fail."""

from collections.abc import Sequence

from meldhall.names.likeness import TakenNames
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.tournament import events
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import MOST_ENTRANTS, MOST_IN_A_ROUND_ROBIN
from meldhall.tournament.reporting.outcomes import game_of
from meldhall.tournament.state import Tournament

MOST_RULINGS = 5_000
MOST_CLUB_BOTS = 8  # in one event, since the operator did not ask for it
MOST_REPORTS = 10  # by one player at one table
MOST_RESULTS = 20  # that one table is given
MOST_NOTES = 1_200  # hands and steppings away, by one person at one table. Time itself limits arrivals
MOST_DEADLINE_MOVES = 1_000


def require_within_limits(tournament: Tournament, event: Event) -> None:
    match event:
        case events.Entered(entrants):
            _require_room(tournament, entrants)
            _require_new_names(tournament, entrants)
        case events.AtTable():
            fixture = tournament.fixture(event.table)
            _require_room_at(fixture, event)
            _require_possible(tournament, fixture, event)
        case events.DeadlineMoved() if len(tournament.deadline_moves) >= MOST_DEADLINE_MOVES:
            raise Refusal("too_many_changes", f"Deadlines can be moved at most {MOST_DEADLINE_MOVES:,} times")
        case events.CutShort() | events.ResumeOrdered():
            pass  # a tournament can always be brought to its end
        case events.Ruling() if len(tournament.rulings) >= MOST_RULINGS:
            raise Refusal("too_many_rulings", f"A tournament takes at most {MOST_RULINGS:,} rulings")


def _require_room_at(fixture: Fixture, event: events.AtTable) -> None:
    card, advice = fixture.scorecard, "the director can enter the result"
    match event:
        case events.SteppedAway() | events.HandNoted():
            used, most, what = card.writers.count(event.player), MOST_NOTES, "hands and steppings away from one person"
        case events.ResultReported():
            used = sum(report.player == event.player for report in card.reports)
            most, what = MOST_REPORTS, "reports from one player"
        case events.ResultEntered():
            used, most, what, advice = len(card.settled), MOST_RESULTS, "results", "a ruling can correct it"
        case _:
            return
    if used >= most:
        raise Refusal("too_many_changes", f"A table takes at most {most:,} {what}; {advice}")


def _require_possible(tournament: Tournament, fixture: Fixture, event: events.AtTable) -> None:
    rules, why = game_of(tournament.plan), None
    match event:
        case events.HandNoted(hand=hand) if hand > rules.max_hands:
            why = f"a match here has at most {rules.max_hands:,} hand{'s' * (rules.max_hands > 1)}"
        case events.HandNoted(points=points) if points:
            why = rules.score_limits(len(points)).fault(points, 1)
        case events.ResultReported() | events.ResultEntered() if not event.record:
            seats = list(zip(fixture.players, event.totals, event.places, strict=True))
            came = [(total, place) for player, total, place in seats if player not in event.absent]
            if any(place <= own for player, _, place in seats if player in event.absent for _, own in came):
                raise Refusal("bad_result", "Those who were absent are placed below all who came")
            why = rules.impossible([total for total, _ in came]) if len(came) > 1 else None
    if why:
        raise Refusal("impossible_score", f"That is not possible in {rules.title}: {why}")


def _require_room(tournament: Tournament, entrants: Sequence[events.Entrant]) -> None:
    format_, entered = tournament.plan.format, len(tournament.contestants)
    most = MOST_IN_A_ROUND_ROBIN if format_ == "round-robin" else MOST_ENTRANTS
    if entered + len(entrants) > most:
        raise Refusal("tournament_full", f"A {format_} takes {most:,} entrants, and {entered:,} have entered")
    bots = sum(bool(each.bot) for each in tournament.contestants) + sum(bool(each.bot) for each in entrants)
    if tournament.plan.club and bots > MOST_CLUB_BOTS:
        raise Refusal("tournament_full", f"A club's event takes {MOST_CLUB_BOTS} house bots")


def _require_new_names(tournament: Tournament, entrants: Sequence[events.Entrant]) -> None:
    taken = TakenNames[tuple[str, str]]()
    for contestant in tournament.contestants:
        taken.add(contestant.name, (contestant.name, f"has entered already as player {contestant.player}"))
    for entrant in entrants:
        if found := taken.like(entrant.name):
            name, where = found
            who = name if name == entrant.name else f"{entrant.name} looks like {name}, who"
            raise Refusal("name_taken", f"{who} {where}; tell namesakes apart by an initial")
        taken.add(entrant.name, (entrant.name, "is in this list too"))
