"""The house's players of 500 Rum."""

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.basic import fewest_held_by_others, greedy_play, sorter_for
from meldhall.bots.sorting import best_laying
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Cards
from meldhall.rules.five_hundred import FiveHundred

WEIGHTS = Weights(reach=0.4, card=5, point=0.3, open_end=0, gift=10, draw=0)
BURDEN = 0.0
LATE_BURDEN = 0.5
NEARLY_OUT = 2


def greedy(turn: Turn) -> str:
    """Takes as deep as gains the most points at once, and then plays as in Rummy."""
    return greedy_play(turn) if turn.board.phase == "play" else _best_opening(turn, burden=1)


def strong(turn: Turn) -> str:
    if turn.board.phase != "play":
        late = fewest_held_by_others(turn) <= NEARLY_OUT or turn.board.stock < 4
        return _best_opening(turn, LATE_BURDEN if late else BURDEN)
    sorter = sorter_for(turn, turn.cards)
    return best_laying(turn, sorter) or "discard " + Appraisal(turn, sorter, WEIGHTS).best_discard(
        turn.cards, turn.discardable
    )


def _best_opening(turn: Turn, burden: float) -> str:
    """`burden` is what each point that stays in the hand weighs against one that is put down."""

    def worth(cards: Cards) -> float:
        loose = FiveHundred.values.of(sorter_for(turn, cards).loose(cards))
        return FiveHundred.values.of(cards) - loose - burden * loose

    best, most = "draw" if turn.board.stock else "pass", worth(turn.cards)
    takes = {int(move.split()[1]) if " " in move else 1: move for move in reversed(turn.moves("take"))}
    for depth, move in takes.items():
        if (gain := worth(turn.cards + turn.board.pile[-depth:])) > most:
            best, most = move, gain
    return best
