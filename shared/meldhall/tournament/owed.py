"""What the director must do next unasked, and when."""

from typing import Literal

from meldhall.stream.stream_type import Debt
from meldhall.tournament.reporting import waiting
from meldhall.tournament.schedule import is_short_of_players, next_format
from meldhall.tournament.state import Tournament

LOOK_MS = 2_000  # a table that ends wakes its tournament; this look is for when that wake, or an order, was lost

Task = Literal["settle", "look", "end_round", "pair", "start", "close"]


def owed(tournament: Tournament) -> Debt | None:
    found = next_task(tournament)
    return found and Debt("director", found[1])


def next_task(tournament: Tournament) -> tuple[Task, int | None] | None:
    """The director's next task, and the time from which it is due: None for at once."""
    if tournament.closed:
        return None
    if tournament.playing:
        return _in_round(tournament)
    settings, asked = tournament.settings, tournament.asked
    if next_format(tournament) is None:
        return ("close", _rested(tournament)) if settings.auto_close and not tournament.paused else None
    automatic = settings.auto_start and bool(tournament.rounds)
    if not tournament.offer:
        return ("pair", None) if (asked or automatic) and not is_short_of_players(tournament) else None
    if tournament.paused:
        return None
    if asked and asked.start:
        return "start", None
    return ("start", _rested(tournament)) if automatic else None


def _in_round(tournament: Tournament) -> tuple[Task, int | None] | None:
    """While no table is open online, nothing is owed before the deadline."""
    unfinished = tournament.unfinished
    if not unfinished:
        return "end_round", None
    if waiting.due(tournament, tournament.at):
        return "settle", None
    if any(fixture.online for fixture in unfinished):
        # On a fixed beat, so that a run of other entries does not put the look off.
        return "look", (tournament.at // LOOK_MS + 1) * LOOK_MS
    deadline = waiting.deadline_owed(tournament)
    return ("settle", deadline) if deadline else None


def _rested(tournament: Tournament) -> int | None:
    """When the intermission is over."""
    ended_at = tournament.rounds[-1].ended_at if tournament.rounds else None
    seconds = tournament.settings.intermission
    return ended_at + seconds * 1000 if ended_at and seconds else None
