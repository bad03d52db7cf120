"""A round's pairing and results, whether it is on offer, in play or over."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal

from msgspec import Struct

from meldhall.stream.ending import Ending
from meldhall.stream.refusal import Refusal
from meldhall.tournament import schedule
from meldhall.tournament.events import Pairing
from meldhall.tournament.fixture import Fixture, Source
from meldhall.tournament.plan import Format
from meldhall.tournament.scores import decimal, outing_at
from meldhall.tournament.state import Round, Tournament
from meldhall.tournament.views.advancement import Onward, onward
from meldhall.tournament.views.endings import fixture_ending
from meldhall.tournament.views.scorecards import ScorecardView, scorecard_view


class SideView(Struct, frozen=True, gc=False):
    """A seat. `total`, `place` and the `points` for the standings are null until there is a result."""

    player: int
    name: str
    total: int | None = None
    place: int | None = None
    points: float | None = None
    absent: bool = False


class FixtureView(Struct, frozen=True, gc=False):
    """`table` is null until the round starts. `rematches` are the pairs here who met in an earlier Swiss round.

    Unless the match is `online`, `table` serves only for rulings: there is no table of that id to look at.
    """

    round: int
    number: int
    table: str | None
    seats: tuple[SideView, ...]
    finished: bool = False
    corrected: bool = False
    paused: bool = False
    onward: Onward | None = None
    rematches: tuple[tuple[int, int], ...] = ()
    ending: Ending | None = None
    online: bool = True
    source: Source | None = None  # of the result
    scorecard: ScorecardView | None = None


class ByeView(Struct, frozen=True, gc=False):
    """`again` says that the pairing has given this player a bye before."""

    player: int
    name: str
    points: float
    requested: bool
    again: bool


class RoundView(Struct, frozen=True, gc=False):
    round: int
    format: Format
    status: Literal["offered", "playing", "ended"]
    offer: int | None
    started_at: int | None
    ended_at: int | None
    time_called: bool
    tables: tuple[FixtureView, ...]
    byes: tuple[ByeView, ...]
    deadline: int | None = None


class Whereabouts(Struct, frozen=True, gc=False):
    """A player's part in the round on offer, or else in the last that started. With neither field they sit it out."""

    round: int
    offered: bool
    table: FixtureView | None
    bye: ByeView | None


def round_view(tournament: Tournament, number: int) -> RoundView:
    if 1 <= number <= len(tournament.rounds):
        return _started(tournament, tournament.rounds[number - 1])
    format_, offer = schedule.next_format(tournament), tournament.offer
    if number != len(tournament.rounds) + 1 or not offer or not format_:
        raise Refusal("unknown_round", f"Round {number} has not been paired")
    met = schedule.opponents(tournament.rounds) if format_ == "swiss" else {}
    tables = tuple(fixture_view(tournament, fixture, met) for fixture in _offered(tournament, number, offer.pairing))
    return RoundView(number, format_, "offered", offer.seq, None, None, False, tables, _byes(tournament, number))


def round_views(tournament: Tournament) -> Iterator[RoundView]:
    """Every round that has started, and the one on offer."""
    return (round_view(tournament, n + 1) for n in range(len(tournament.rounds) + bool(tournament.offer)))


def fixture_view(
    tournament: Tournament, fixture: Fixture, met: Mapping[int, Sequence[int]] | None = None
) -> FixtureView:
    result = fixture.result
    return FixtureView(
        round=fixture.round,
        number=fixture.number,
        table=fixture.table or None,
        seats=tuple(_side(tournament, fixture, seat) for seat in range(len(fixture.players))),
        finished=bool(result),
        corrected=bool(result and result.corrected),
        paused=fixture.paused,
        onward=onward(tournament, fixture),
        rematches=tuple((a, b) for a, b in combinations(fixture.players, 2) if met and b in met.get(a, ())),
        ending=fixture_ending(tournament, fixture),
        online=fixture.online,
        source=result.source if result else None,
        scorecard=scorecard_view(tournament, fixture),
    )


def whereabouts(tournament: Tournament, player: int) -> Whereabouts | None:
    """None until a round has been paired."""
    number, offer = len(tournament.rounds) + bool(tournament.offer), tournament.offer
    if not number:
        return None
    fixtures = _offered(tournament, number, offer.pairing) if offer else tournament.rounds[-1].fixtures
    if fixture := next((each for each in fixtures if player in each.players), None):
        return Whereabouts(number, bool(offer), fixture_view(tournament, fixture), None)
    bye = next((each for each in _byes(tournament, number) if each.player == player), None)
    return Whereabouts(number, bool(offer), None, bye)


def _started(tournament: Tournament, round_: Round) -> RoundView:
    met = schedule.opponents(tournament.rounds[: round_.number - 1]) if round_.format == "swiss" else {}
    return RoundView(
        round=round_.number,
        format=round_.format,
        status="playing" if round_.ended_at is None else "ended",
        offer=None,
        started_at=round_.started_at,
        ended_at=round_.ended_at,
        time_called=round_.time_called,
        tables=tuple(fixture_view(tournament, fixture, met) for fixture in round_.fixtures),
        byes=_byes(tournament, round_.number),
        deadline=round_.deadline,
    )


def _side(tournament: Tournament, fixture: Fixture, seat: int) -> SideView:
    player, result = fixture.players[seat], fixture.result
    name = tournament.contestant(player).name
    if not result:
        return SideView(player, name)
    points = decimal(outing_at(fixture, seat).points)
    return SideView(player, name, result.totals[seat], result.places[seat], points, player in result.absent)


def _offered(tournament: Tournament, number: int, pairing: Pairing) -> Iterable[Fixture]:
    online = tournament.plan.opens_at_once
    return (Fixture(number, n, "", players, online=online) for n, players in enumerate(pairing.tables, 1))


def _byes(tournament: Tournament, number: int) -> tuple[ByeView, ...]:
    granted: Mapping[int, int]
    if tournament.offer and number > len(tournament.rounds):
        paired, granted = tournament.offer.pairing.byes, schedule.requested_byes(tournament)
    else:
        paired, granted = tournament.rounds[number - 1].pairing.byes, tournament.rounds[number - 1].granted
    earlier = {player for round_ in tournament.rounds[: number - 1] for player in round_.pairing.byes}
    return (
        *(ByeView(player, tournament.contestant(player).name, 1, False, player in earlier) for player in paired),
        *(
            ByeView(player, tournament.contestant(player).name, half / 2, True, False)
            for player, half in granted.items()
        ),
    )
