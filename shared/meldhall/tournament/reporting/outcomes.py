"""The result that follows from some totals, or from a running score."""

from collections.abc import Collection, Sequence

from meldhall.rules.games import game
from meldhall.rules.match import with_bonuses
from meldhall.rules.places import Departures, departed, places_of
from meldhall.rules.ruleset import Game
from meldhall.tournament.events import StatedResult
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.plan import Plan
from meldhall.tournament.scorecard import Outcome


def game_of(plan: Plan) -> Game:
    return game(plan.rules, plan.options, plan.rules_version)


def outcome_of(event: StatedResult) -> Outcome:
    return Outcome(event.totals, event.places, event.absent)


def running_totals(rules: Game, fixture: Fixture) -> tuple[int, ...]:
    """With the bonuses, once the hands have decided the match."""
    hands, totals = fixture.scorecard.hands, hand_totals(rules, fixture)
    if fixture.forfeited or not rules.is_decided(totals):
        return totals
    won = [sum(hand[seat] > 0 for hand in hands) for seat in range(len(totals))]
    return with_bonuses(totals, rules.bonuses(totals, won))


def hand_totals(rules: Game, fixture: Fixture) -> tuple[int, ...]:
    hands = fixture.scorecard.hands
    return tuple(rules.first_total + sum(hand[seat] for hand in hands) for seat in range(len(fixture.players)))


def by_totals(rules: Game, fixture: Fixture, totals: Sequence[int], absent: Collection[int]) -> Outcome:
    """The absent are last. If the running score gives these totals, it tells in what order players were put out, and
    how they stood before any bonuses."""
    departures: Departures = (None,) * len(totals)
    so_far = totals
    if tuple(totals) == running_totals(rules, fixture):
        so_far = [rules.first_total] * len(totals)
        for hand in fixture.scorecard.hands:
            so_far = [total + points for total, points in zip(so_far, hand, strict=True)]
            out = [seat for seat, total in enumerate(so_far) if rules.is_out(total) and not departures[seat]]
            departures = departed(departures, out, "out")
    departures = departed(departures, [fixture.players.index(player) for player in absent], "forfeited")
    return Outcome(tuple(totals), places_of(so_far, departures, rules.lowest_wins), tuple(sorted(absent)))


def unplayed(rules: Game, fixture: Fixture, absent: Collection[int]) -> Outcome:
    """Those who are not absent are level."""
    places = (1 + len(fixture.players) - len(absent) if player in absent else 1 for player in fixture.players)
    return Outcome((rules.first_total,) * len(fixture.players), tuple(places), tuple(sorted(absent)))
