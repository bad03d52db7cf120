"""The forecast of somebody who sees both hands, and so which cards are in the stock, but not their order."""

import numpy as np

from meldhall.engine import hand
from meldhall.engine.beliefs import HOLDS, IN_STOCK, LOOSE, MELDS, unseen
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.features import FEATURES, of_hand, of_situation
from meldhall.engine.melds import (
    PACK,
    PLACES,
    count,
    deadwood,
    deadwood_after_discard,
    defended,
    first,
    melding_with,
    melds_of,
    worth,
)  # fmt: skip

EACH = FEATURES + 6
OF_BOTH = 2 * EACH


@compiled
def _known(view: Ints, other: int) -> Floats:
    """Beliefs that are simply true."""
    beliefs, loose, hidden = np.zeros((4, PLACES), np.float32), deadwood(other), unseen(view)
    melding, left = melding_with(other) & ~other, PACK
    while left:
        card, left = first(left), left & left - 1
        beliefs[HOLDS, card], beliefs[LOOSE, card] = other >> card & 1, loose >> card & 1
        beliefs[IN_STOCK, card] = (hidden & ~other) >> card & 1
        beliefs[MELDS, card] = melding >> card & 1 and not deadwood(other | 1 << card) >> card & 1
    return beliefs


@compiled
def of_both(mover: Ints, waiter: Ints, into: Floats) -> None:
    """The features of the start of a turn, from the two seats' views."""
    for seat in range(2):
        view, other = (waiter, mover[hand.HELD]) if seat else (mover, waiter[hand.HELD])
        given, held, beliefs = into[seat * EACH :], view[hand.HELD], _known(view, other)
        of_situation(view, beliefs, given)
        of_hand(view, beliefs, held, 0, given)
        runs, sets = melds_of(other)
        defence = worth(defended(held, runs, sets))
        taken = deadwood(held) if seat else deadwood_after_discard(held | view[hand.TOP])
        undercuts = defence <= worth(deadwood(other))
        for index, value in enumerate(
            (
                defence / 30,
                undercuts * 1.0,
                worth(taken) / 30,
                count(taken) / 4,
                (taken == 0) * 1.0,
                (worth(taken) <= view[hand.LIMIT]) * 1.0,
            )
        ):
            given[FEATURES + index] = value
