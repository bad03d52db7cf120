"""Melds and deadwood, with cards as bits: 16 for each suit, from the ace up. The three spare ones part the suits."""

import numpy as np

from meldhall.engine.compiling import compiled, compiled_for

SUIT = 0x1FFF
RANK = 1 | 1 << 16 | 1 << 32 | 1 << 48  # the aces
PACK = SUIT * RANK
PLACES = 64  # that an array by card has

VALUE = np.array([min(card % 16 + 1, 10) * (card % 16 < 13) for card in range(PLACES)])
_RANKS = np.arange(SUIT + 1)[:, None] >> np.arange(13) & 1
_WORTH = (_RANKS @ VALUE[:13]).astype(np.int8)  # of each holding in one suit
_TOP = (_RANKS * np.arange(13)).max(axis=1).astype(np.int8)


@compiled
def count(cards: int) -> int:
    cards -= (cards >> 1) & 0x5555555555555555
    cards = (cards & 0x3333333333333333) + ((cards >> 2) & 0x3333333333333333)
    return (((cards + (cards >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56


@compiled
def first(cards: int) -> int:
    return count((cards & -cards) - 1)


@compiled
def worth(cards: int) -> int:
    return int(_WORTH[cards & SUIT] + _WORTH[cards >> 16 & SUIT] + _WORTH[cards >> 32 & SUIT] + _WORTH[cards >> 48])


@compiled
def highest(cards: int) -> int:
    """One card of the highest rank, as a bit; or none."""
    cards &= RANK << int(_TOP[(cards | cards >> 16 | cards >> 32 | cards >> 48) & SUIT])
    return cards & -cards


@compiled
def in_runs(cards: int) -> int:
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


@compiled
def _ranks_held(cards: int) -> tuple[int, int]:
    """The ranks of which there are two or more, and three or more."""
    a, b, c, d = cards & SUIT, cards >> 16 & SUIT, cards >> 32 & SUIT, cards >> 48 & SUIT
    return (a & b) | (c & d) | ((a | b) & (c | d)), (a & b & (c | d)) | (c & d & (a | b))


@compiled
def melding_with(cards: int) -> int:
    """The cards that make a meld with two of these."""
    pairs = cards & cards >> 1
    return (pairs >> 1 | pairs << 2 | (cards & cards >> 2) << 1 | _ranks_held(cards)[0] * RANK) & PACK


@compiled_for("(int64, boolean, int64, int64)")
def arrange(cards: int, discarding: bool, open_runs: int, open_sets: int) -> tuple[int, int]:
    """The least deadwood, and the cards that are then in sets.

    With `discarding`, the highest card of the deadwood is left out. The open melds are those that take lay-offs.
    """
    ranks = _ranks_held(cards)[1]
    ways = 6 ** count(ranks) if in_runs(cards | open_runs) & cards & (ranks * RANK) else 1
    least, best, best_sets = 1 << 20, 0, 0
    for way in range(ways):  # for each rank: all of it, none of it, or all but one suit
        sets, rest, left = 0, way, ranks
        while left:
            four = cards & (left & -left) * RANK
            choice, rest, left = rest % 6, rest // 6, left & left - 1
            if choice != 1:
                kept = four & ~(SUIT << 16 * (choice - 2)) if choice else four
                sets |= kept if count(kept) >= 3 else 0
        loose = cards & ~sets & ~in_runs(cards & ~sets | open_runs) & ~open_sets
        loose ^= highest(loose) if discarding else 0
        score = worth(loose) * 16 + count(loose)
        if score < least:
            least, best, best_sets = score, loose, sets
    return best, best_sets


@compiled
def deadwood(cards: int) -> int:
    return arrange(cards, False, 0, 0)[0]


@compiled
def deadwood_after_discard(cards: int) -> int:
    return arrange(cards, True, 0, 0)[0]


@compiled
def melds_of(cards: int) -> tuple[int, int]:
    """The cards in runs, and those in sets."""
    loose, sets = arrange(cards, False, 0, 0)
    return cards & ~sets & ~loose, sets


@compiled
def extending(runs: int, sets: int) -> int:
    """The cards that go straight onto these melds."""
    return (runs << 1 | runs >> 1 | _ranks_held(sets)[1] * RANK) & PACK & ~runs & ~sets


@compiled
def defended(cards: int, runs: int, sets: int) -> int:
    """The deadwood that is left after laying off on these melds."""
    return arrange(cards, False, runs, _ranks_held(sets)[1] * RANK)[0]
