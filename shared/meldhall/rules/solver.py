"""The exact search for the melds that leave the least.

The answer depends on which cards are held and never on their order. Released logs rely on how it breaks ties.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from meldhall.rules.board import Arrangement
from meldhall.rules.cards import PACK, Card, Cards, Values, in_pack_order, less
from meldhall.rules.melds import BIT, Shape, melds_within

Solution = tuple[int, tuple[Shape, ...]]  # what is left over, and what was put down

ALL_WILD = Shape((), 0, is_run=True, wilds=3)
IMPOSSIBLE: Solution = (10_000, ())


class Search:
    """Puts down shapes from a list so that the least is left. What it works out is kept for later questions.

    The lowest card is either in a shape that starts with it or left over; the rest is the same problem again.
    """

    def __init__(self, shapes: Iterable[Shape], values: Values) -> None:
        self._value = _value_by_bit(values)
        self._known: dict[tuple[int, int, int, bool], Solution] = {}
        self._starting_at: dict[int, list[Shape]] = {}
        for shape in shapes:
            self._starting_at.setdefault(shape.mask & -shape.mask, []).append(shape)

    def least(self, held: int, twins: int = 0, wilds: int = 0, needs_run: bool = False) -> Solution:
        """`twins` is the mask of the cards held twice. With `needs_run`, one of the shapes must be a run."""
        stray = 0
        while held and (lowest := held & -held) not in self._starting_at:
            stray += self._value[lowest] * (2 if twins & lowest else 1)
            held ^= lowest
        if not held:
            if not needs_run:
                return stray, ()
            return (stray, (ALL_WILD,)) if wilds >= ALL_WILD.wilds else IMPOSSIBLE
        key = held, twins & held, wilds, needs_run
        count, shapes = self._known.get(key) or self._known.setdefault(key, self._branch(*key))
        return count + stray, shapes

    def _branch(self, held: int, twins: int, wilds: int, needs_run: bool) -> Solution:
        lowest = held & -held
        best = IMPOSSIBLE
        for shape in self._starting_at[lowest]:
            if shape.mask & held == shape.mask and shape.wilds <= wilds:
                rest, rest_twins = without(held, twins, shape.mask)
                count, shapes = self.least(rest, rest_twins, wilds - shape.wilds, needs_run and not shape.is_run)
                if count < best[0]:
                    best = count, (shape, *shapes)
                    if count == 0:
                        return best
        if self._value[lowest] < best[0]:
            count, shapes = self.least(*without(held, twins, lowest), wilds, needs_run)
            if count + self._value[lowest] < best[0]:
                return count + self._value[lowest], shapes
        return best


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


def arrange(cards: Cards, values: Values, aces_high: bool) -> Arrangement:
    """The melds that leave the least deadwood."""
    return _arrange(in_pack_order(cards), values, aces_high)


@lru_cache(maxsize=1 << 13)  # A hand is looked at in every frame, and changes only in its own turn.
def _arrange(cards: Cards, values: Values, aces_high: bool) -> Arrangement:
    held, twins = masks_of(cards)
    count, shapes = Search(melds_within(held, aces_high), values).least(held, twins)
    melds = tuple([shape.cards for shape in shapes])
    return Arrangement(melds, less(cards, sum(melds, ())), count)


@cache
def _value_by_bit(values: Values) -> dict[int, int]:
    return {BIT[card]: values.of_card(card) for card in PACK}
