"""The tables in play, and whom each is waiting for."""

from typing import Literal

from msgspec import Struct

from meldhall.table.owed import deadline
from meldhall.table.state import Stage, Table
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.state import Tournament
from meldhall.tournament.views.scorecards import ScorecardView, scorecard_view


class LiveSeat(Struct, frozen=True, gc=False):
    """`awaited` says that the table is waiting for this player: to sit, to reveal or to move."""

    player: int
    name: str
    bot: str | None
    sat: bool = False
    awaited: bool = False
    left: bool = False
    total: int | None = None


class LiveTable(Struct, frozen=True, gc=False):
    """The table has waited `since` that time, and the awaited players' time is up at `deadline`.

    An `unreadable` table's log cannot be replayed. Nothing is known of it, so its stage is `opening`.
    At stage `unopened` there is no table online, and the `scorecard` says how the match stands.
    """

    number: int
    table: str
    stage: Literal["opening", "unopened"] | Stage
    seats: tuple[LiveSeat, ...]
    hand_number: int = 0
    paused: bool = False
    since: int | None = None
    deadline: int | None = None
    unreadable: bool = False
    scorecard: ScorecardView | None = None


class LiveRound(Struct, frozen=True, gc=False):
    """`tables` are those of the round that have no result yet."""

    seq: int
    now: int
    round: int
    tables: tuple[LiveTable, ...]
    time_called: bool = False  # at every one of them


def live_table(tournament: Tournament, fixture: Fixture, table: Table | None, unreadable: bool = False) -> LiveTable:
    contestants = list(map(tournament.contestant, fixture.players))
    if not fixture.online and (card := scorecard_view(tournament, fixture)):
        sides = tuple(
            LiveSeat(each.player, each.name, each.bot, left=seen.forfeited, total=total if card.hands else None)
            for each, seen, total in zip(contestants, card.attendance, card.totals, strict=True)
        )
        due = tournament.rounds[-1].deadline
        return LiveTable(
            fixture.number,
            fixture.table,
            "unopened",
            sides,
            len(card.hands),
            fixture.paused,
            deadline=due,
            scorecard=card,
        )
    if table is None:
        named = tuple(LiveSeat(each.player, each.name, each.bot) for each in contestants)
        return LiveTable(fixture.number, fixture.table, "opening", named, unreadable=unreadable)
    match, awaited = table.match, table.awaited
    seats = tuple(
        LiveSeat(
            each.player, each.name, each.bot, table.seat_states[n].sat, n in awaited, match.has_left(n), match.totals[n]
        )
        for n, each in enumerate(contestants)
    )
    return LiveTable(
        fixture.number, fixture.table, table.stage, seats, match.hands, table.paused, table.since, deadline(table)
    )
