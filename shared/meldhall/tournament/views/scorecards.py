"""A match that waits for its players or is played with real cards: who has come, the running score and the reports."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from meldhall.rules.match import start
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.reporting.outcomes import by_totals, game_of, hand_totals, running_totals
from meldhall.tournament.scorecard import Settled, Way
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.notes import NoteView
from meldhall.tournament.views.words import scoreline, table_name

MOST_VISITS_SHOWN = 10  # of one player

Status = Literal["waiting", "online", "scoring", "reported", "disputed", "finished"]


class VisitView(Struct, frozen=True, gc=False):
    since: int
    until: int


class AttendanceView(Struct, frozen=True, gc=False):
    """`visits` are the player's latest, oldest first. They are at the table while the last one's `until` is ahead."""

    player: int
    first_came: int | None
    visits: tuple[VisitView, ...]
    forfeited: bool


class ReportView(Struct, frozen=True, gc=False):
    """Another player confirms or disputes it by its `seq`. With `record`, a game record bears it out."""

    seq: int
    at: int
    player: int
    totals: tuple[int, ...]
    places: tuple[int, ...]
    absent: tuple[int, ...]
    record: bool


class SettledView(Struct, frozen=True, gc=False):
    """How the match got its result, also as a sentence. `replaced` counts the results that it had before."""

    seq: int
    at: int
    way: Way
    text: str
    reporter: int | None
    confirmer: int | None
    author: str | None
    record: bool
    replaced: int


class ScorecardView(Struct, frozen=True, gc=False):
    """`attendance`, each of the `hands`, and the `totals` and `places` that those come to are by seat.

    `decided` says that by the rules those hands end the match. `reports` has each player's latest.
    """

    status: Status
    real_cards: bool  # may be used
    opens_online: bool  # when all have arrived
    attendance: tuple[AttendanceView, ...]
    hands: tuple[tuple[int, ...], ...]
    totals: tuple[int, ...]
    places: tuple[int, ...]
    decided: bool
    reports: tuple[ReportView, ...]
    disputers: tuple[int, ...]
    settled: SettledView | None
    below_zero: bool  # whether a hand of this game can score less than 0
    time_called: bool


def scorecard_view(tournament: Tournament, fixture: Fixture) -> ScorecardView | None:
    """None where every table opens with its round, and before the round has started."""
    plan, card = tournament.plan, fixture.scorecard
    if plan.opens_at_once or not fixture.table:
        return None
    rules = game_of(plan)
    running = by_totals(rules, fixture, running_totals(rules, fixture), fixture.forfeited)
    has_bot = any(tournament.contestant(player).bot for player in fixture.players)
    return ScorecardView(
        status=status(fixture),
        real_cards=bool(plan.play) and not has_bot,
        opens_online=plan.play != "cards",
        attendance=tuple(_attendance(fixture, player) for player in fixture.players),
        hands=card.hands,
        totals=running.totals,
        places=running.places,
        decided=len(card.hands) >= rules.max_hands
        or start(rules, len(running.totals), hand_totals(rules, fixture)).stage == "over",
        reports=tuple(
            ReportView(r.seq, r.at, r.player, r.outcome.totals, r.outcome.places, r.outcome.absent, r.has_record)
            for r in card.standing
        ),
        disputers=card.disputers,
        settled=_settled(tournament, fixture) if card.settled else None,
        below_zero=rules.score_limits(len(fixture.players)).least < 0,
        time_called=tournament.rounds[fixture.round - 1].time_called,
    )


def status(fixture: Fixture) -> Status:
    card = fixture.scorecard
    if fixture.result:
        return "finished"
    if fixture.online:
        return "online"
    return "disputed" if card.is_disputed else "reported" if card.reports else "scoring" if card.hands else "waiting"


def provenance(tournament: Tournament, settled: Settled) -> str:
    """Whose word the result is, and whether it was refereed."""
    if settled.report and settled.confirmer:
        reporter, confirmer = map(tournament.name, (settled.report.player, settled.confirmer))
        whose = f"Reported by {reporter} and confirmed by {confirmer}"
    elif settled.author is not None:
        whose = f"Entered by {tournament.authors[settled.author]}"
    else:
        return "Not played, and decided " + (
            "by a forfeit" if settled.way == "forfeit" else "at the deadline by who had come"
        )
    return f"{whose}; {'refereed from its game record' if settled.record else 'not refereed'}"


def result_notes(tournament: Tournament) -> Iterator[NoteView]:
    """One for each result that no table gave, with all that was said against it."""
    for fixture in (each for round_ in tournament.rounds for each in round_.fixtures if each.scorecard.settled):
        card, name = fixture.scorecard, tournament.name
        *earlier, last = card.settled
        outcomes = (*(each.outcome for each in card.settled), *(each.outcome for each in card.standing))
        lines = {each: scoreline(tournament, fixture, each.totals, each.absent) for each in outcomes}
        against = [
            *(f"{name(r.player)} reported {lines[r.outcome]}" for r in card.standing if r.outcome != last.outcome),
            *(f"{name(player)} disputed a report" for player in card.disputers),
            *(f"It replaces {lines[each.outcome]}. {provenance(tournament, each)}" for each in reversed(earlier)),
            *["A ruling has corrected it since"] * bool(fixture.result and fixture.result.corrected),
        ]
        text = f"{table_name(fixture).capitalize()}: {lines[last.outcome]}. {provenance(tournament, last)}"
        yield NoteView(last.seq, last.at, "result", text, tuple(against), _author(tournament, last))


def _attendance(fixture: Fixture, player: int) -> AttendanceView:
    visits = [VisitView(each.since, each.until) for each in fixture.scorecard.visits if each.player == player]
    first = visits[0].since if visits else None
    return AttendanceView(player, first, tuple(visits[-MOST_VISITS_SHOWN:]), player in fixture.forfeited)


def _settled(tournament: Tournament, fixture: Fixture) -> SettledView:
    *earlier, last = fixture.scorecard.settled
    return SettledView(
        seq=last.seq,
        at=last.at,
        way=last.way,
        text=provenance(tournament, last),
        reporter=last.report.player if last.report else None,
        confirmer=last.confirmer,
        author=_author(tournament, last),
        record=bool(last.record),
        replaced=len(earlier),
    )


def _author(tournament: Tournament, settled: Settled) -> str | None:
    return None if settled.author is None else tournament.authors[settled.author]
