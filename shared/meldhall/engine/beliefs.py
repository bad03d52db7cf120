"""What a seat can guess of the other hand, card by card, from what has been taken, passed and discarded."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.melds import PACK, PLACES, RANK, VALUE, count, first, melding_with, worth
from meldhall.engine.network import ROOM, Network, run

# Rows of the beliefs, by card. The network gives the first three.
HOLDS, MELDS, LOOSE = 0, 1, 2  # that the opponent holds it, could meld it if given it, and holds it as deadwood
IN_STOCK = 3
CLUES = 32

_BIT = 1 << np.arange(PLACES - 3)
_NEAR = np.zeros((PLACES, 3), np.int64)  # the others of its rank, its neighbours, and the next ones
_NEAR[:-3] = (
    np.array([(RANK << np.arange(PLACES - 3) % 16 % 13) & ~_BIT, _BIT << 1 | _BIT >> 1, _BIT << 2 | _BIT >> 2]).T & PACK
)


@compiled
def pairs_for(card: int, cards: int) -> int:
    """How many pairs of these cards make a meld with it."""
    alike = count(cards & _NEAR[card, 0])
    cards |= 1 << card
    return alike * (alike - 1) // 2 + count(cards & cards >> 1 & cards >> 2 & (7 << card) >> 2)


@compiled
def unseen(view: Ints) -> int:
    return int(PACK & ~view[hand.HELD] & ~view[hand.PILE] & ~view[hand.KNOWN])


@compiled
def clues(view: Ints, card: int, into: Floats) -> None:
    hidden, known, bit = unseen(view), view[hand.KNOWN], 1 << card
    recent = view[hand.LAST] | view[hand.SECOND_LAST]
    for index, cards in enumerate((known, view[hand.DISCARDED], view[hand.PASSED], recent, hidden)):
        for kind in range(3):
            into[3 * index + kind] = count(cards & _NEAR[card, kind]) / 2
    gone, value = 1 - view[hand.STOCK] / hand.FIRST_STOCK, VALUE[card] / 10
    possible = pairs_for(card, hidden | known)
    into[15], into[16], into[17] = possible / 4, (possible - pairs_for(card, hidden)) / 2, possible == 0
    into[18], into[19], into[20] = melding_with(known) & bit != 0, known & bit != 0, hidden & bit != 0
    into[21], into[22] = view[hand.DISCARDED] & bit != 0, view[hand.PASSED] & bit != 0
    into[23], into[24], into[25], into[26] = value, gone, value * gone, view[hand.TAKES] / 3
    into[27], into[28] = worth(view[hand.LAST]) / 10, worth(recent) / 20
    into[29], into[30], into[31] = VALUE[card] > worth(view[hand.LAST]), VALUE[card] <= 2, view[hand.LIMIT] / 10


@compiled
def believe(view: Ints, network: Network) -> Floats:
    beliefs = np.zeros((4, PLACES), np.float32)
    given, room = np.empty(CLUES, np.float32), np.empty(ROOM, np.float32)
    hidden, left = unseen(view), PACK & ~view[hand.PILE] | view[hand.TOP]
    while left:
        card, left = first(left), left & left - 1
        clues(view, card, given)
        outputs = run(network, given, room)
        for row in range(3):
            beliefs[row, card] = 1 / (1 + np.exp(-outputs[row]))
        if hidden >> card & 1:
            beliefs[IN_STOCK, card] = 1 - beliefs[HOLDS, card]
        else:
            beliefs[HOLDS, card] = view[hand.KNOWN] >> card & 1
            beliefs[LOOSE, card] *= beliefs[HOLDS, card]
    return beliefs
