"""The house's players of Gin Rummy."""

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.sorting import Sorter, loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import ACE_LOW, Cards, less
from meldhall.rules.solver import arrange

WEIGHTS = Weights(reach=0.25, card=5, point=1, open_end=0.5, gift=6, draw=5)
FOR_GIN = Weights(reach=0.25, card=10, point=1, open_end=1, gift=6, draw=3)
WAIT = 5
LATE = 8


def greedy(turn: Turn) -> str:
    """Takes a card that melds, discards its highest deadwood, and knocks as soon as it may."""
    if knocks := turn.moves("knock"):
        return knocks[0]
    if allowed := turn.discardable:
        deadwood = _deadwood(turn.cards)
        choices = [card for card in deadwood if card in allowed] or allowed
        most = max(map(ACE_LOW.of_card, choices))
        highest = [card for card in choices if ACE_LOW.of_card(card) == most]
        return "discard " + loneliest(highest, deadwood, ACE_LOW, aces_high=False)
    wanted = turn.board.phase == "wall" or turn.top not in _deadwood(turn.cards + turn.board.pile[-1:])
    return _opening(turn, wanted)


def strong(turn: Turn) -> str:
    knocks, allowed = turn.moves("knock"), turn.discardable
    cards = turn.cards if knocks or allowed else turn.cards + turn.board.pile[-1:]
    sorter = Sorter(cards, (), ACE_LOW, aces_high=False)
    if knocks:
        kept = sorter.loose(less(cards, knocks[0].split()[1:]))
        if not allowed or not kept or not _waits(turn, kept):
            return knocks[0]
        return "discard " + Appraisal(turn, sorter, FOR_GIN).best_discard(cards, [knock[6:] for knock in knocks])
    appraisal = Appraisal(turn, sorter, WEIGHTS)
    if allowed:
        return "discard " + appraisal.best_discard(cards, allowed)
    return _opening(turn, turn.board.phase == "wall" or appraisal.is_worth_taking(turn.cards, cards[-1]))


def _waits(turn, kept):
    return ACE_LOW.of(kept) <= WAIT and turn.board.stock > LATE


def _opening(turn: Turn, wanted: bool) -> str:
    if wanted and "take" in turn.legal:
        return "take"
    return "draw" if "draw" in turn.legal else "pass"


def _deadwood(cards: Cards) -> Cards:
    return arrange(cards, ACE_LOW, aces_high=False).deadwood
