"""Between the referee's cards, plays and moves and the engine's numbers."""

from collections.abc import Iterable, Sequence

import numpy as np

from meldhall.engine import hand
from meldhall.engine.compiling import Ints
from meldhall.rules.board import Board
from meldhall.rules.cards import PACK, RANKS, SUITS, Card
from meldhall.rules.gin import Gin
from meldhall.rules.plays import Discarded, Drew, Passed, Play, Seat, Took

NUMBER = {card: 16 * SUITS.index(card[1]) + RANKS.index(card[0]) for card in PACK}
WORDS = {
    **{number: f"discard {card}" for card, number in NUMBER.items()},
    **{hand.KNOCK + number: f"knock {card}" for card, number in NUMBER.items()},
    hand.BIG_GIN: "knock",
    hand.DRAW: "draw",
    hand.TAKE: "take",
    hand.PASS: "pass",
}
_OPENINGS: dict[type[Play], int] = {Drew: hand.DRAW, Took: hand.TAKE, Passed: hand.PASS}


def bits(cards: Iterable[Card]) -> int:
    return sum(1 << NUMBER[card] for card in cards)


def rules_of(game: Gin, limit: int) -> Ints:
    return np.array([game.max_turns, limit, game.gin_bonus, game.undercut_bonus, game.big_gin])


def view_of(game: Gin, board: Board, plays: Sequence[Play], seat: Seat, cards: Iterable[Card]) -> Ints:
    """Of a hand in play, from what all can see and the seat's own cards."""
    upcard = next((play.card for play in plays[:2] if isinstance(play, Took)), None) or board.pile[0]
    view = hand.dealt(0, bits([upcard]), rules_of(game, board.knock_limit or 0))
    for play in plays:
        hand.observe(
            view, NUMBER[play.card] if isinstance(play, Discarded) else _OPENINGS[type(play)], play.seat == seat, 0
        )
    view[hand.HELD] = bits(cards)
    return view
