"""What becomes of a match by itself while its table is not open: it opens, or a forfeit or the deadline decides it."""

from typing import Literal

from meldhall.tournament.events import ResultDecided, TableOpened
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.reporting.outcomes import game_of, unplayed
from meldhall.tournament.state import Tournament


def due(tournament: Tournament, now: int) -> list[TableOpened | ResultDecided]:
    return [event for fixture in _waiting(tournament) if (event := due_at(tournament, fixture, now))]


def due_at(tournament: Tournament, fixture: Fixture, now: int) -> TableOpened | ResultDecided | None:
    """Who is there is judged at the time of the latest entry, so that a mere wake opens no table."""
    card, forfeited = fixture.scorecard, fixture.forfeited
    staying = [player for player in fixture.players if player not in forfeited]
    if len(staying) < 2:
        return _decided(tournament, fixture, staying, "forfeit")
    if fixture.paused or card.is_begun:
        return None
    bots = {player for player in staying if tournament.contestant(player).bot}
    if tournament.plan.play != "cards" and all(p in bots or card.is_here(p, tournament.at) for p in staying):
        return TableOpened(table=fixture.table)
    if (deadline := _ruled_deadline(tournament)) and now >= deadline:
        return _decided(tournament, fixture, [p for p in staying if p in bots or card.last_visit(p)], "deadline")
    return None


def deadline_owed(tournament: Tournament) -> int | None:
    """The round's deadline, if its rule would decide any match as things stand."""
    applies = any(not fixture.paused and not fixture.scorecard.is_begun for fixture in _waiting(tournament))
    return _ruled_deadline(tournament) if applies else None


def _waiting(tournament: Tournament) -> list[Fixture]:
    return [] if tournament.plan.opens_at_once else [each for each in tournament.unfinished if not each.online]


def _ruled_deadline(tournament: Tournament) -> int | None:
    planned = tournament.plan.deadline
    return tournament.rounds[-1].deadline if planned and planned.rule == "attendance" else None


def _decided(
    tournament: Tournament, fixture: Fixture, came: list[int], cause: Literal["deadline", "forfeit"]
) -> ResultDecided:
    outcome = unplayed(game_of(tournament.plan), fixture, [player for player in fixture.players if player not in came])
    return ResultDecided(
        table=fixture.table, totals=outcome.totals, places=outcome.places, absent=outcome.absent, cause=cause
    )
