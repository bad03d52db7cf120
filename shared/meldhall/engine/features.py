"""Ten cards and their situation as numbers for a network. A change here needs new weights: see `training`."""

from meldhall.engine import hand
from meldhall.engine.beliefs import HOLDS, IN_STOCK, LOOSE, MELDS, pairs_for, unseen
from meldhall.engine.compiling import Floats, Ints, compiled
from meldhall.engine.melds import (
    PLACES,
    VALUE,
    count,
    deadwood_after_discard,
    extending,
    first,
    highest,
    melding_with,
    melds_of,
    worth,
)  # fmt: skip

OF_HAND = 50  # features that depend on the cards. The rest are the same for all of a decision's moves
FEATURES = 72


@compiled
def of_situation(view: Ints, beliefs: Floats, into: Floats) -> None:
    stock = min(view[hand.STOCK], hand.WALL + view[hand.TURNS_LEFT] - (view[hand.PHASE] == hand.TO_DISCARD))
    into[50], into[51], into[52] = stock / 30, max(0, 10 - stock) / 8, max(0, stock - 22) / 8
    into[53], into[54], into[55] = stock <= hand.WALL, stock == hand.WALL + 1, stock == hand.WALL + 2
    into[56], into[57], into[58] = view[hand.TAKES] / 3, view[hand.JUST_TOOK], count(view[hand.KNOWN]) / 3
    for index in range(3):
        into[59 + index] = worth(view[hand.LAST + index]) / 10
    outs = loose = deadwood = 0.0
    for card in range(PLACES):
        outs += beliefs[MELDS, card] * beliefs[IN_STOCK, card]
        loose, deadwood = loose + beliefs[LOOSE, card], deadwood + beliefs[LOOSE, card] * VALUE[card]
    into[62], into[63], into[64] = outs / 4, loose / 4, deadwood / 25
    into[65] = view[hand.LIMIT] / 10
    for index in range(3):
        into[66 + index] = min(view[hand.GIN_BONUS + index], 100) / 50


@compiled
def of_hand(view: Ints, beliefs: Floats, held: int, discard: int, into: Floats) -> None:
    """`discard` is the card just let go, as a bit. With none, the seat is about to draw or to pass."""
    for index in range(OF_HAND):
        into[index] = 0
    runs, sets = melds_of(held)
    loose, hidden = held & ~runs & ~sets, unseen(view) & ~held & ~discard
    points, limit, top = worth(loose), view[hand.LIMIT], highest(loose)
    into[0], into[1], into[2], into[3] = points / 30, min(points, 12) / 10, points == 0, points <= limit
    into[4], into[5 + min(count(loose), 7)] = min(max(points - limit, 0), 10) / 10, 1
    into[13], into[14] = worth(top) / 10, worth(highest(loose ^ top)) / 10
    _of_draws(view, beliefs, held, loose, hidden, into)
    _of_deadwood(beliefs, held, loose, hidden, into)
    left = extending(runs, sets)
    into[39] = count(left & hidden) / 3
    while left:
        card, left = first(left), left & left - 1
        into[40] += beliefs[LOOSE, card]
        into[41] += beliefs[LOOSE, card] * VALUE[card] / 5
    into[42], into[43] = count(view[hand.SHOWN] & held) / 3, count(view[hand.SHOWN] & loose)
    if discard:
        card = first(discard)
        into[44], into[45], into[46] = (
            3 * beliefs[MELDS, card],
            VALUE[card] / 10,
            beliefs[MELDS, card] * VALUE[card] / 3,
        )
        into[47] = pairs_for(card, hidden | view[hand.KNOWN]) / 4
    phase = view[hand.PHASE] if not discard else hand.TO_DISCARD
    into[69], into[70], into[71] = phase == hand.TO_DISCARD, phase == hand.FIRST_OFFER, phase == hand.SECOND_OFFER


@compiled
def _of_draws(view: Ints, beliefs: Floats, held: int, loose: int, hidden: int, into: Floats) -> None:
    """What the next card may bring, each by its chance of being drawn."""
    points, size, top, melding = worth(loose), count(loose), worth(highest(loose)), melding_with(held)
    total, left = 1e-6, hidden
    while left:
        card, left = first(left), left & left - 1
        chance, after = beliefs[IN_STOCK, card], points - max(0, top - VALUE[card])
        total += chance
        if melding >> card & 1:
            rest = deadwood_after_discard(held | 1 << card)
            after, fewer = worth(rest), size - count(rest)
            runs, sets = melds_of((held | 1 << card) & ~rest)
            ends = count(extending(runs, sets) & hidden)
            for index, amount in enumerate((after == 0, fewer >= 1, fewer >= 2, fewer >= 3, 0 < count(rest) <= 2)):
                into[15 + index] += chance * amount
            into[20] += chance * ends * (count(rest) == 1) / 3
            into[21] += chance * ends * (fewer >= 1) / 3
            into[22] += chance * count(melding_with(rest) & hidden & ~(1 << card)) * (fewer >= 1) / 4
            unwanted = (1 - beliefs[MELDS, card]) * chance + beliefs[LOOSE, card]  # it may come from the pile
            into[26] += unwanted * (after == 0) / 3
            into[27] += unwanted * max(fewer, 0) / 8
            into[28] += unwanted * (points - after) / 80
            into[48] += (after == 0) / 3
            into[49] += beliefs[HOLDS, card] * max(fewer, 0) / 3
        into[23] += chance * (after <= view[hand.LIMIT]) / 5
        into[24] += chance * (points - after) / 30
        into[25] += chance * min(after, 12) / 50
    for index in range(15, 26):
        into[index] *= 5 / total


@compiled
def _of_deadwood(beliefs: Floats, held: int, loose: int, hidden: int, into: Floats) -> None:
    """How near each loose card is to a meld, and how safely it could be discarded or laid off."""
    safest, left = 1.0, loose
    while left:
        card, left = first(left), left & left - 1
        far = pairs_for(card, hidden)
        near = pairs_for(card, hidden | loose) - far
        into[29] += far / 20
        into[30] += near / 15
        into[31] += (pairs_for(card, hidden | held) - far - near) / 10
        into[32 if near else 33] += VALUE[card] / 25
        into[34] += (not near) / 3
        into[35] += beliefs[MELDS, card]
        into[36] += beliefs[MELDS, card] * VALUE[card] / 6
        into[37], safest = max(into[37], 2 * beliefs[MELDS, card]), min(safest, beliefs[MELDS, card])
    into[38] = 3 * safest if loose else 0
