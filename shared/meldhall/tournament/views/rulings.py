"""A tournament's rulings, each with a sentence and what it changed.

One that may reach its table too late is told as an order.
"""

from collections.abc import Iterator
from itertools import permutations

from msgspec import Struct

from meldhall.rules.games import game
from meldhall.tournament import events
from meldhall.tournament.command_events import corrected
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.knockout import victor, went_on
from meldhall.tournament.scores import decimal, outing_at
from meldhall.tournament.state import Ruled, Tournament
from meldhall.tournament.views.words import figure, table_name


class RuledView(Struct, frozen=True, gc=False):
    seq: int
    at: int
    text: str
    ruling: events.AnyRuling
    changes: tuple[str, ...] = ()  # from what to what


def ruled_views(tournament: Tournament) -> Iterator[RuledView]:
    for index, ruled in enumerate(tournament.rulings):
        text = sentence(tournament, ruled)
        if ruled.fixture and _keeps_a_pause(tournament.rulings, index):
            text = f"Kept {table_name(ruled.fixture)} paused"
        yield RuledView(ruled.seq, ruled.at, text, ruled.ruling, changes(tournament, ruled))


def sentence(tournament: Tournament, ruled: Ruled) -> str:
    ruling, fixture, name = ruled.ruling, ruled.fixture, tournament.name
    where = table_name(fixture) if fixture else "every table"
    match ruling:
        case events.PauseOrdered():
            return f"Paused {where}"
        case events.ResumeOrdered():
            return f"Resumed {where}"
        case events.TimeGranted(player=player):
            return f"Ordered {ruling.seconds:,} seconds added " + (f"for {name(player)}" if player else f"at {where}")
        case events.VoidOrdered():
            return f"Ordered hand {ruling.hand} voided at {where}"
        case events.ForfeitOrdered():
            return f"Ordered {name(ruling.player)} to forfeit at {where}"
        case events.Penalised(player=player, half_points=half_points):
            points = f"{abs(half_points) / 2:g} point{'s' * (abs(half_points) != 2)}"
            return f"Took {points} from {name(player)}" if half_points > 0 else f"Gave {points} back to {name(player)}"
        case events.Disqualified():
            return f"Disqualified {name(ruling.player)}"
        case events.Reinstated():
            return f"Reinstated {name(ruling.player)}"
        case events.ResultCorrected():
            assert fixture
            return f"Corrected {where}: {_placing(tournament, corrected(fixture, ruling))}"
        case events.TimeCalled():
            return f"Called time in round {ruling.round}"
        case events.LinkReissued():
            return f"Replaced the link of {name(ruling.player)}"
        case events.CutShort():
            return "Cut the tournament short"


def changes(tournament: Tournament, ruled: Ruled) -> tuple[str, ...]:
    """What the sentence does not say by itself."""
    match ruled.ruling:
        case events.ResultCorrected() as ruling:
            assert ruled.fixture
            return *_corrections(tournament, ruled, ruled.fixture, ruling), *oddities(tournament, ruled)
        case events.Penalised(half_points=half_points) if ruled.penalty:
            return (f"Their penalties in all go from {ruled.penalty / 2:g} to {(ruled.penalty + half_points) / 2:g}",)
        case events.CutShort():
            return (f"The number of rounds goes from {ruled.planned} to {ruled.started}",)
        case events.TimeCalled(at_once=True):
            return ("Tables that had not been dealt end at once, and whoever had not sat is absent",)
    return ()


def oddities(tournament: Tournament, ruled: Ruled) -> Iterator[str]:
    """Where a corrected result is at odds with its own card points, or with the bracket."""
    if not isinstance(ruled.ruling, events.ResultCorrected) or not ruled.fixture:
        return
    new, name, plan = corrected(ruled.fixture, ruled.ruling), tournament.name, tournament.plan
    assert new.result
    places, totals = new.result.places, new.result.totals
    lowest_wins = game(plan.rules, plan.options, plan.rules_version).lowest_wins
    came = [seat for seat, player in enumerate(new.players) if player not in new.result.absent]
    for one, other in permutations(came, 2):
        if places[one] < places[other] and (
            totals[one] > totals[other] if lowest_wins else totals[one] < totals[other]
        ):
            worse = "more card points, where fewer are better" if lowest_wins else "fewer card points"
            above = f"{name(new.players[one])} is placed above {name(new.players[other])}"
            yield f"{above} with {worse}: {totals[one]:,} against {totals[other]:,}"
    round_ = tournament.rounds[new.round - 1]
    if round_.format == "knockout" and ruled.started > new.round:
        winner, player = victor(new, round_.pairing.draw), went_on(tournament, new)
        if winner and player and winner != player:
            yield f"Round {new.round + 1} has started, so {name(player)} keeps the place and {name(winner)} stays out"


def _keeps_a_pause(rulings: tuple[Ruled, ...], index: int) -> bool:
    """Whether it is a table's own pause, written again straight after every table was resumed."""
    own = rulings[index]
    if not isinstance(own.ruling, events.PauseOrdered) or not own.fixture or not own.fixture.orders:
        return False
    lifted = own.fixture.orders[-1].cites or 0
    before = rulings[max(0, index - (own.seq - lifted))]
    resumed_all = isinstance(before.ruling, events.ResumeOrdered) and not before.fixture
    return resumed_all and (before.seq, before.at) == (lifted, own.at)


def _corrections(tournament: Tournament, ruled: Ruled, old: Fixture, ruling: events.ResultCorrected) -> Iterator[str]:
    new, round_ = corrected(old, ruling), tournament.rounds[old.round - 1]
    assert old.result
    assert new.result
    before = _placing(tournament, old)
    yield "The places stay as they were" if before == _placing(tournament, new) else f"It was: {before}"
    for seat, player in enumerate(old.players):
        totals = old.result.totals[seat], new.result.totals[seat]
        points = [figure(decimal(outing_at(fixture, seat).points)) for fixture in (old, new)]
        moves = [f"card points from {totals[0]:,} to {totals[1]:,}"] * (totals[0] != totals[1])
        if points[0] != points[1] and round_.format == tournament.plan.format:
            moves.append(f"points for the round from {points[0]} to {points[1]}")
        if moves:
            yield f"{tournament.name(player)}: {', and '.join(moves)}"
    if round_.format == "knockout" and ruled.started == old.round:
        was, now = (victor(fixture, round_.pairing.draw) for fixture in (old, new))
        if was and now and was != now:
            verb = "wins the final" if len(round_.pairing.bracket) == 2 else "goes on"
            yield f"{tournament.name(now)} {verb} in place of {tournament.name(was)}"


def _placing(tournament: Tournament, fixture: Fixture) -> str:
    assert fixture.result
    return ", ".join(
        tournament.name(player) + (" absent" if player in fixture.result.absent else f" in place {place}")
        for place, player in sorted(zip(fixture.result.places, fixture.players, strict=True))
    )
