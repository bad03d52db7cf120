"""The exact search for the melds that leave the least.

The answer depends on which cards are held and never on their order. Released logs rely on how it breaks ties.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from meldhall.rules.board import Arrangement
from meldhall.rules.cards import PACK, Card, Cards, Values, in_pack_order, less
from meldhall.rules.melds import BIT, Shape, melds_within
from meldhall.rules.plays import Groups

Solution = tuple[int, tuple[Shape, ...]]  # what is left over, and what was put down

ALL_WILD = Shape((), 0, is_run=True, wilds=3)
IMPOSSIBLE: Solution = (10_000, ())


class MeldSearch:
    """Puts down shapes from a list so that the least is left. What it works out is kept for later questions.

    Going up through the cards, each either starts a shape, and the rest is the same problem again, or is passed over.
    """

    def __init__(self, shapes: Iterable[Shape], values: Values) -> None:
        self._value = _value_by_bit(values)
        self._known: dict[tuple[int, int, int, bool], Solution] = {}
        self._starting_at: dict[int, list[Shape]] = {}
        for shape in shapes:
            self._starting_at.setdefault(shape.mask & -shape.mask, []).append(shape)

    def least(self, held: int, twins: int = 0, wilds: int = 0, needs_run: bool = False) -> Solution:
        """`twins` is the mask of the cards held twice. With `needs_run`, one of the shapes must be a run."""
        question = held, twins, wilds, needs_run
        if known := self._known.get(question):
            return known
        best, passed_over = IMPOSSIBLE, 0
        while held and passed_over < best[0]:
            lowest = held & -held
            for shape in self._starting_at.get(lowest, ()):
                mask = shape.mask
                if mask & held == mask and shape.wilds <= wilds:
                    still_needs_run = needs_run and not shape.is_run
                    count, shapes = self.least(*without(held, twins, mask), wilds - shape.wilds, still_needs_run)
                    if passed_over + count < best[0]:
                        best = passed_over + count, (shape, *shapes)
                        if count == 0:
                            break
            passed_over += self._value[lowest]
            if twins & lowest:
                twins ^= lowest
            else:
                held ^= lowest
        if needs_run:
            count, shapes = self._without_a_run(wilds)
            if passed_over + count < best[0]:
                best = passed_over + count, shapes
        elif passed_over < best[0]:
            best = passed_over, ()
        self._known[question] = best
        return best

    def _without_a_run(self, wilds: int) -> Solution:
        """What becomes of the wild cards that are left, when a run was needed and none has been put down."""
        return (0, (ALL_WILD,)) if wilds >= ALL_WILD.wilds else IMPOSSIBLE


def masks_of(cards: Iterable[Card]) -> tuple[int, int]:
    """The cards that are held, and those of them that are held twice."""
    held = twins = 0
    for card in cards:
        twins |= held & BIT[card]
        held |= BIT[card]
    return held, twins


def without(held: int, twins: int, mask: int) -> tuple[int, int]:
    """Takes away one copy of each card of `mask`."""
    return held & ~mask | twins & mask, twins & ~mask


@lru_cache(maxsize=1 << 13)  # A hand is looked at in every frame, and changes only in its own turn.
def arrange(cards: Cards, values: Values, aces_high: bool) -> Arrangement:
    """The melds that leave the least deadwood."""
    held, twins = masks_of(cards)
    meldable = 0
    for shape in melds_within(held, aces_high):
        meldable |= shape.mask
    melds = _best_melds(meldable, twins & meldable, values, aces_high)
    deadwood = less(in_pack_order(cards), sum(melds, ()))
    return Arrangement(melds, deadwood, values.of(deadwood))


@lru_cache(maxsize=1 << 13)  # Most cards are in no meld, and without them few hands differ.
def _best_melds(held: int, twins: int, values: Values, aces_high: bool) -> Groups:
    _, shapes = MeldSearch(melds_within(held, aces_high), values).least(held, twins)
    return tuple([shape.cards for shape in shapes])


@cache
def _value_by_bit(values: Values) -> dict[int, int]:
    return {BIT[card]: values.of_card(card) for card in PACK}
