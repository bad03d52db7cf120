"""The standings with every round and every term of every tie-break, which is also the crosstable."""

from collections.abc import Sequence

from msgspec import Struct

from meldhall.tournament.plan import Format, TieBreak
from meldhall.tournament.scores import How, Outing, decimal
from meldhall.tournament.standings import Standing
from meldhall.tournament.state import Attendance, Tournament
from meldhall.tournament.tiebreaks import Tally


class OutingView(Struct, frozen=True, gc=False):
    """One player's round. `number` is the table's, and `opponents` are player numbers.

    `table` is null unless there is one online to look at.
    """

    how: How
    points: float
    table: str | None
    number: int | None
    opponents: tuple[int, ...]


class TallyView(Struct, frozen=True, gc=False):
    """One term a round before any finals, null where the round adds nothing. `dropped` is the index of one left out."""

    total: float | None
    terms: tuple[float | None, ...]
    dropped: int | None


class StandingView(Struct, frozen=True, gc=False):
    """`penalty` has been taken from `score` already. An `absentee` came to no match, and is placed last for that."""

    place: int
    player: int
    name: str
    rating: int | None
    attendance: Attendance
    score: float
    penalty: float
    tiebreaks: tuple[TallyView, ...]
    rounds: tuple[OutingView, ...]
    absentee: bool = False
    account: str | None = None


class Crosstable(Struct, frozen=True, gc=False):
    """`rows` may be a page of the `players`. Points are exact when places are decided, and rounded only here."""

    seq: int
    tiebreaks: tuple[TieBreak, ...]
    rounds: tuple[Format, ...]
    players: int
    rows: tuple[StandingView, ...]


def crosstable(tournament: Tournament, shown: Sequence[Standing]) -> Crosstable:
    formats = tuple(round_.format for round_ in tournament.rounds)
    rows = tuple(map(standing_view, shown))
    return Crosstable(tournament.seq, tournament.plan.tiebreaks or (), formats, len(tournament.contestants), rows)


def standing_view(standing: Standing) -> StandingView:
    each = standing.contestant
    return StandingView(
        place=standing.place,
        player=each.player,
        name=each.name,
        rating=each.rating,
        attendance=each.attendance,
        score=decimal(standing.score),
        penalty=each.penalty / 2,
        tiebreaks=tuple(map(_tally, standing.tiebreaks)),
        rounds=tuple(_outing(each.player, outing) for outing in standing.outings),
        absentee=standing.absentee,
        account=each.account,
    )


def _tally(tally: Tally) -> TallyView:
    terms = tuple([None if term is None else decimal(term) for term in tally.terms])
    return TallyView(None if tally.total is None else decimal(tally.total), terms, tally.dropped)


def _outing(player: int, outing: Outing) -> OutingView:
    if not (fixture := outing.fixture):
        return OutingView(outing.how, decimal(outing.points), None, None, ())
    others = tuple([other for other in fixture.players if other != player])
    table = fixture.table if fixture.online else None
    return OutingView(outing.how, decimal(outing.points), table, fixture.number, others)
