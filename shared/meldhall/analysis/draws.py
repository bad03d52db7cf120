"""The luck of one draw: what each card of the actual stock would have been worth to the seat that draws."""

from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean

from meldhall.bots.house import ENGINE_GAMES
from meldhall.bots.turn import turn_of
from meldhall.rules.cards import Card, Cards
from meldhall.rules.match import Match
from meldhall.rules.melding import MeldingGame, MeldingHand
from meldhall.rules.melds import open_ends
from meldhall.rules.plays import Play
from meldhall.rules.turns import PileGame, PileHand


def draw_values(match: Match, plays: Sequence[Play]) -> dict[Card, float]:
    """For each distinct card of the stock, in points, and higher is better. The seat to move is about to draw.

    A value depends only on the card and on what the seat knows. In gin it is the engine's expected result, and Numba
    is loaded. In the other games it is minus the deadwood that the seat could end its turn with.
    """
    if match.game.name not in ENGINE_GAMES:
        return deadwood_values(match)
    from meldhall.bots.master import value_draws

    assert match.hand
    assert match.to_move is not None
    return value_draws(turn_of(match, match.to_move, plays, Random(0)), sorted(set(match.hand.stock)))


def deadwood_values(match: Match) -> dict[Card, float]:
    """The same by deadwood alone, in gin too."""
    game, hand = match.game, match.hand
    assert isinstance(game, PileGame)
    assert isinstance(hand, PileHand)
    return {card: -_deadwood_with(game, hand, card) for card in sorted(set(hand.stock))}


def pile_value(match: Match) -> float | None:
    """What the pile's top card would be worth by the measure of `deadwood_values`, if there is one."""
    game, hand = match.game, match.hand
    assert isinstance(game, PileGame)
    assert isinstance(hand, PileHand)
    return -_deadwood_with(game, hand, hand.pile[-1]) if hand.pile else None


def draw_luck(values: Mapping[Card, float], stock: Cards) -> float:
    """The value of the top card less the mean over the stock, in which a twin counts twice."""
    return values[stock[0]] - fmean(values[card] for card in stock)


def _deadwood_with(game: PileGame[PileHand], hand: PileHand, card: Card) -> float:
    """After melding, laying off single cards, and discarding the dearest card that is left."""
    loose = game.arrangement(hand, (*hand.cards, card)).deadwood
    if isinstance(game, MeldingGame) and isinstance(hand, MeldingHand):
        ends = {end for meld in hand.melds for end in open_ends(meld, game.aces_high)}
        loose = tuple(each for each in loose if each not in ends)
    costs = [game.cost(hand, each) for each in loose]
    return float(sum(costs) - max(costs, default=0))
