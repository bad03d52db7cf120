"""The house's players of Rummy."""

from typing import cast

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.sorting import Sorter, best_laying, loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Cards
from meldhall.rules.melding import MeldingGame

WEIGHTS = Weights(reach=0.25, card=10, point=0.3, open_end=1, gift=5, draw=5)
NEARLY_OUT = 2


def greedy(turn: Turn) -> str:
    """Takes a card that it can put down, puts down all that it can, and discards its loneliest card."""
    if turn.board.phase == "play":
        return greedy_play(turn)
    cards = turn.cards + turn.board.pile[-1:]
    loose = sorter_for(turn, cards).loose(cards)
    return "take" if turn.top not in loose and _may_keep_only(turn, loose) else "draw"


def greedy_play(turn: Turn) -> str:
    game = cast(MeldingGame, turn.game)
    if not turn.legal[0].startswith("discard") and (laying := best_laying(turn, sorter_for(turn, turn.cards))):
        return laying
    return "discard " + loneliest(turn.discardable, turn.cards, game.values, game.aces_high)


def strong(turn: Turn) -> str:
    cards = turn.cards if turn.board.phase == "play" else turn.cards + turn.board.pile[-1:]
    sorter = sorter_for(turn, cards)
    loose = sorter.loose(cards)
    if turn.board.phase != "play":
        if not _may_keep_only(turn, loose):
            return "draw"
        return (
            "take"
            if len(loose) <= 1 or Appraisal(turn, sorter, WEIGHTS).is_worth_taking(turn.cards, cards[-1])
            else "draw"
        )
    if (len(loose) <= 1 or not _holds_back(turn)) and (laying := best_laying(turn, sorter)):
        return laying
    return "discard " + Appraisal(turn, sorter, WEIGHTS).best_discard(cards, turn.discardable)


def _holds_back(turn):
    return turn.game.options["melds"] == "any" and fewest_held_by_others(turn) > NEARLY_OUT


def sorter_for(turn: Turn, cards: Cards) -> Sorter:
    game = cast(MeldingGame, turn.game)
    return Sorter(cards, turn.board.melds, game.values, game.aces_high)


def fewest_held_by_others(turn: Turn) -> int:
    return min(spot.holds for seat, spot in enumerate(turn.board.spots) if seat != turn.seat and not spot.out)


def _may_keep_only(turn: Turn, loose: Cards) -> bool:
    """Where the last card must be discarded, a meld of the last three is of no use."""
    return bool(loose) or len(turn.cards) != 2 or turn.game.options["last_discard"] != "required"
