"""A hand of gin as one seat sees it, the moves that it allows, and what a knock scores.

A *view* is an array with the fields below. It holds nothing that its seat could not know, and it is all that the
networks are given. A move is a number: a card's is to discard it, and `KNOCK` more to knock with it.
"""

import numpy as np

from meldhall.engine.compiling import Ints, compiled
from meldhall.engine.melds import (
    PLACES,
    deadwood,
    deadwood_after_discard,
    defended,
    first,
    melds_of,
    worth,
)  # fmt: skip

HELD, PILE, TOP, BARRED = 0, 1, 2, 3  # the last two are single bits, or none
SHOWN = 4  # the held cards that the opponent saw this seat take
KNOWN, DISCARDED, PASSED = 5, 6, 7  # the cards that the opponent took and holds, has discarded, and has let lie
LAST, SECOND_LAST, THIRD_LAST = 8, 9, 10  # the opponent's latest discards
TAKES, JUST_TOOK = 11, 12  # the opponent's
STOCK, TURNS_LEFT, PHASE = 13, 14, 15
LIMIT, GIN_BONUS, UNDERCUT_BONUS, BIG_GIN_BONUS = 16, 17, 18, 19
FIELDS = 20

FIRST_OFFER, SECOND_OFFER, MUST_DRAW, TO_DRAW, TO_DISCARD, AT_WALL, MUST_KNOCK, OVER = range(8)

KNOCK = PLACES
BIG_GIN, DRAW, TAKE, PASS = range(2 * PLACES, 2 * PLACES + 4)
MOVES = PASS + 1

WALL = 2
FIRST_STOCK = 31


@compiled
def dealt(held: int, upcard: int, rules: Ints) -> Ints:
    """`rules` has the most turns, this hand's knock limit, and the bonuses for gin, an undercut and big gin."""
    view = np.zeros(FIELDS, np.int64)
    view[HELD], view[PILE], view[TOP], view[STOCK], view[TURNS_LEFT] = held, upcard, upcard, FIRST_STOCK, rules[0]
    for index in range(4):
        view[LIMIT + index] = rules[1 + index]
    return view


@compiled
def knocking(cards: int, barred: int, limit: int) -> int:
    """The cards, of eleven, with which a knock is allowed."""
    found, left = 0, cards & ~barred if worth(deadwood_after_discard(cards)) <= limit else 0
    while left:
        card, left = left & -left, left & left - 1
        found |= card if worth(deadwood(cards ^ card)) <= limit else 0
    return found


@compiled
def legal(view: Ints) -> Ints:
    moves, size, phase, held = np.empty(24, np.int64), 0, view[PHASE], view[HELD]
    if phase in (TO_DISCARD, MUST_KNOCK):
        knocks = knocking(held, view[BARRED], view[LIMIT])
        if view[BIG_GIN_BONUS] and knocks and not deadwood(held):
            moves[0], size = BIG_GIN, 1
        for offset, cards in ((KNOCK, knocks), (0, held & ~view[BARRED] if phase == TO_DISCARD else 0)):
            while cards:
                moves[size], size, cards = offset + first(cards), size + 1, cards & cards - 1
    elif phase != OVER:
        moves[0], size = DRAW if phase in (MUST_DRAW, TO_DRAW) else PASS, 1
        if phase != MUST_DRAW and (phase != AT_WALL or knocking(held | view[TOP], view[TOP], view[LIMIT])):
            moves[1], size = TAKE, 2
    return moves[:size]


@compiled
def observe(view: Ints, move: int, is_own: bool, drawn: int) -> None:
    """Apply either seat's move. `drawn` is the card of the seat's own draw, as a bit."""
    phase, top = view[PHASE], view[TOP]
    if move in (DRAW, PASS) and not is_own:
        view[PASSED] |= top
    if move in (DRAW, TAKE) and not is_own:
        view[JUST_TOOK] = move == TAKE
    if move == PASS:
        view[PHASE] = OVER if phase == AT_WALL else phase + 1
    elif move == DRAW:
        view[HELD] |= drawn if is_own else 0
        view[STOCK], view[PHASE] = view[STOCK] - 1, TO_DISCARD
    elif move == TAKE:
        view[PILE], view[TOP], view[PHASE] = view[PILE] ^ top, 0, MUST_KNOCK if phase == AT_WALL else TO_DISCARD
        if is_own:
            view[HELD], view[SHOWN], view[BARRED] = view[HELD] | top, view[SHOWN] | top, top
        else:
            view[KNOWN], view[TAKES] = view[KNOWN] | top, view[TAKES] + 1
    elif move >= KNOCK:
        view[PHASE] = OVER
    else:
        card = 1 << move
        view[HELD], view[SHOWN], view[KNOWN] = view[HELD] & ~card, view[SHOWN] & ~card, view[KNOWN] & ~card
        view[PILE], view[TOP], view[BARRED], view[TURNS_LEFT] = view[PILE] | card, card, 0, view[TURNS_LEFT] - 1
        view[PHASE] = OVER if not view[TURNS_LEFT] else TO_DRAW if view[STOCK] > WALL else AT_WALL
        if not is_own:
            view[DISCARDED] |= card
            view[THIRD_LAST], view[SECOND_LAST], view[LAST] = view[SECOND_LAST], view[LAST], card


@compiled
def knock_score(view: Ints, move: int, other: int) -> int:
    """The knocker's points against a hand of the `other` cards, and so negative for an undercut."""
    kept = view[HELD] if move == BIG_GIN else view[HELD] ^ 1 << move - KNOCK
    runs, sets = melds_of(kept)
    return showdown(view, kept, runs, sets, other)


@compiled
def showdown(view: Ints, kept: int, runs: int, sets: int, other: int) -> int:
    """The same, with the melds that the knocker laid. `view` is from before the knock."""
    own = worth(kept & ~runs & ~sets)
    if not own:
        return int(view[BIG_GIN_BONUS] if kept == view[HELD] else view[GIN_BONUS]) + worth(deadwood(other))
    margin = worth(defended(other, runs, sets)) - own
    return margin if margin > 0 else margin - int(view[UNDERCUT_BONUS])
