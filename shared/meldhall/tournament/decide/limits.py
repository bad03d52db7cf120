"""Limits that the director enforces but the audit does not. They can change without making any stored log fail."""

from collections.abc import Sequence

from meldhall.names.likeness import TakenNames
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.tournament import events
from meldhall.tournament.plan import MOST_ENTRANTS, MOST_IN_A_ROUND_ROBIN
from meldhall.tournament.state import Tournament

MOST_RULINGS = 5_000


def require_within_limits(tournament: Tournament, event: Event) -> None:
    match event:
        case events.Entered(entrants):
            _require_room(tournament, entrants)
            _require_new_names(tournament, entrants)
        case events.CutShort() | events.ResumeOrdered():
            pass  # a tournament can always be brought to its end
        case events.Ruling() if len(tournament.rulings) >= MOST_RULINGS:
            raise Refusal("too_many_rulings", f"A tournament takes at most {MOST_RULINGS:,} rulings")


def _require_room(tournament: Tournament, entrants: Sequence[events.Entrant]) -> None:
    format_, entered = tournament.plan.format, len(tournament.contestants)
    most = MOST_IN_A_ROUND_ROBIN if format_ == "round-robin" else MOST_ENTRANTS
    if entered + len(entrants) > most:
        raise Refusal("tournament_full", f"A {format_} takes {most:,} entrants, and {entered:,} have entered")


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
