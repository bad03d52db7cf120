"""The house's players of 500 Rum."""

from meldhall.bots.appraisal import Appraisal, Weights
from meldhall.bots.melding import (
    best_laying,
    dispensable,
    fewest_held_by_others,
    game_of,
    lay_and_discard,
    sorter_for,
    top_leaves_no_discard,
    top_wins_a_joker,
)
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Cards

WEIGHTS = Weights(reach=0.4, card=5, point=0.3, open_end=0, gift=25)
NEARLY_OUT = 2
LAST_OF_THE_STOCK = 3
LATE_BURDEN = 0.5


def greedy(turn: Turn) -> str:
    """Takes as deep as gains the most points at once, puts down all that it can, and discards its loneliest card."""
    return lay_and_discard(turn) if turn.board.phase == "play" else _opening(turn, burden=1)


def strong(turn: Turn) -> str:
    """Digs deep while there is time to use what comes up, and avoids discards that open the pile to the next player."""
    if turn.board.phase == "draw":
        late = fewest_held_by_others(turn) <= NEARLY_OUT or turn.board.stock <= LAST_OF_THE_STOCK
        return _opening(turn, burden=LATE_BURDEN if late else 0)
    sorter = sorter_for(turn, turn.cards)
    if laying := best_laying(turn, sorter):
        return laying
    return "discard " + Appraisal(turn, sorter, WEIGHTS).best_discard(turn.cards, dispensable(turn))


def _opening(turn: Turn, burden: float) -> str:
    """`burden` is what a point that stays in the hand weighs against one that is put down."""
    values = game_of(turn).card_values

    def worth(cards: Cards) -> float:
        loose = values.of(sorter_for(turn, cards).loose(cards))
        return values.of(cards) - loose - burden * loose

    best, most = "draw" if turn.board.stock else "pass", worth(turn.cards)
    by_depth: dict[int, str] = {}
    for move in turn.moves("take"):
        by_depth.setdefault(1 if move == "take" else int(move.split()[1]), move)
    if top_leaves_no_discard(turn):
        del by_depth[1]
    elif top_wins_a_joker(turn):
        best = "take"
    for depth, move in by_depth.items():
        if (after := worth(turn.cards + turn.board.pile[-depth:])) > most:
            best, most = move, after
    return best
