"""The house's players of Gin Rummy."""

from typing import cast

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.sorting import Sorter, loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import ACE_LOW, Cards, less
from meldhall.rules.gin import Gin
from meldhall.rules.solver import arrange

WEIGHTS = Weights(reach=0.12, card=3.5, point=1, open_end=0.5, gift=5, draw=4.7)
FOR_GIN = Weights(reach=0.1, card=4, point=1, open_end=0.4, gift=3, draw=1.7)

# Waiting pays only in mid-hand: before it the other hand is still heavy, and after it the wall is near.
EARLY_STOCK = 28
LATE_STOCK = 6
BONUSES_WORTH_WAITING_FOR = 40  # gin and undercut together
A_KNOCK_SCORES = 10  # or so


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
    """Keeps the cards likeliest to meld. Once it could knock, it mostly plays on for gin or for an undercut."""
    knocks, allowed = turn.moves("knock"), turn.discardable
    if knocks and (not allowed or _knocks_now(turn, knocks[0])):
        return knocks[0]
    cards = turn.cards if allowed else turn.cards + turn.board.pile[-1:]
    sorter = Sorter(cards, (), ACE_LOW, aces_high=False)
    if allowed:
        appraisal = Appraisal(turn, sorter, FOR_GIN if knocks else WEIGHTS)
        return "discard " + appraisal.best_discard(cards, allowed)
    could_knock = ACE_LOW.of(sorter.loose(turn.cards)) <= (turn.board.knock_limit or 0)
    appraisal = Appraisal(turn, sorter, FOR_GIN if could_knock else WEIGHTS)
    return _opening(turn, turn.board.phase == "wall" or appraisal.is_worth_taking(turn.cards, cards[-1]))


def _knocks_now(turn: Turn, knock: str) -> bool:
    if not _deadwood(less(turn.cards, knock.split()[1:])):
        return True
    game = cast(Gin, turn.game)
    wins_match = turn.totals[turn.seat] + A_KNOCK_SCORES >= game.target
    worth_waiting = game.gin_bonus + game.undercut_bonus >= BONUSES_WORTH_WAITING_FOR
    return wins_match or not worth_waiting or not LATE_STOCK < turn.board.stock < EARLY_STOCK


def _opening(turn: Turn, wanted: bool) -> str:
    if wanted and "take" in turn.legal:
        return "take"
    return "draw" if "draw" in turn.legal else "pass"


def _deadwood(cards: Cards) -> Cards:
    return arrange(cards, ACE_LOW, aces_high=False).deadwood
