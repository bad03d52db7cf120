"""The house's players of Rummy."""

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.melding import (
    best_laying,
    dispensable,
    fewest_held_by_others,
    lay_and_discard,
    sorter_for,
    top_leaves_no_discard,
    top_wins_a_joker,
)
from meldhall.bots.turn import Turn

WEIGHTS = Weights(reach=0.15, card=10, point=0.3, open_end=1, gift=5, draw=7)
NEARLY_OUT = 3  # With so few cards, one draw can put a player out.


def greedy(turn: Turn) -> str:
    """Takes a card that it can put down, puts down all that it can, and discards its loneliest card."""
    if turn.board.phase == "play":
        return lay_and_discard(turn)
    cards = turn.cards + turn.board.pile[-1:]
    loose = sorter_for(turn, cards).loose(cards)
    wanted = turn.top not in loose or top_wins_a_joker(turn)
    return "take" if wanted and not top_leaves_no_discard(turn) else "draw"


def strong(turn: Turn) -> str:
    """Keeps its melds in hand, to go rummy and to deny the others lay-offs, until someone is nearly out."""
    drawing = turn.board.phase == "draw"
    cards = turn.cards + turn.board.pile[-1:] if drawing else turn.cards
    sorter = sorter_for(turn, cards)
    loose = sorter.loose(cards)
    can_go_out = len(loose) <= 1
    if drawing:
        wanted = can_go_out or top_wins_a_joker(turn)
        wanted = wanted or Appraisal(turn, sorter, WEIGHTS).is_worth_taking(turn.cards, cards[-1])
        return "take" if wanted and not top_leaves_no_discard(turn) else "draw"
    holds_back = turn.game.options["melds"] == "any" and fewest_held_by_others(turn) > NEARLY_OUT and not can_go_out
    if not holds_back and (laying := best_laying(turn, sorter)):
        return laying
    return "discard " + Appraisal(turn, sorter, WEIGHTS).best_discard(cards, dispensable(turn))
