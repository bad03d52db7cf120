"""The exact search for the melds that leave the least, in a hand with jokers.

As in `solver`, the answer never depends on the order of the cards, and logs rely on how it breaks ties.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate, combinations, product

from meldhall.rules.board import Arrangement
from meldhall.rules.cards import JOKER, RANKS, SUITS, Cards, Values, in_pack_order, less, unnamed
from meldhall.rules.jokers import MOST_JOKERS, pairs_within, readings
from meldhall.rules.melds import SUIT_MASKS, Shape, mask_of, melds_within, suit_line
from meldhall.rules.plays import Groups
from meldhall.rules.solver import MeldSearch, Solution, masks_of

MOST_NATURALS = 5  # A run with more is two shorter ones, so the search needs no others.


class JokerSearch(MeldSearch):
    """Sorts these cards, or any part of them.

    A run is searched with the fewest jokers that it needs, since it can take all that are left over. A bot adds
    `lay_offs` on the table, which has `room` for so many jokers.
    """

    def __init__(
        self, cards: Cards, values: Values, aces_high: bool, lay_offs: Iterable[Shape] = (), room: int = 0
    ) -> None:
        held, self._aces_high, self._room, self._joker_value = mask_of(cards), aces_high, room, values.of_card(JOKER)
        jokers = cards.count(JOKER)
        roomy = [shape for shape in melds_within(held, aces_high) if len(shape.cards) + jokers <= len(RANKS)]
        super().__init__([*roomy, *lay_offs, *_gapped_shapes(held, jokers, aces_high)], values)

    def groups(self, cards: Cards) -> list[Cards]:
        """What to put down, with the jokers of runs named."""
        jokers = cards.count(JOKER)
        _, shapes = self.least(*masks_of(cards), jokers, needs_run=jokers > 0)
        spare, groups = jokers - sum([shape.wilds for shape in shapes]), []
        for shape in shapes:
            if shape.is_run:
                groups.append(readings(shape.cards + (JOKER,) * (shape.wilds + spare), self._aces_high)[-1])
                spare = 0
            else:
                groups.append(shape.cards)
        return groups + [(JOKER,)] * min(spare, self._room)

    def _without_a_run(self, wilds: int) -> Solution:
        return self._joker_value * max(wilds - self._room, 0), ()


@lru_cache(maxsize=1 << 13)  # A hand is looked at in every frame, and changes only in its own turn.
def arrange_with_jokers(cards: Cards, values: Values, aces_high: bool) -> Arrangement:
    """The melds that leave the least deadwood."""
    melds = tuple(map(unnamed, JokerSearch(cards, values, aces_high).groups(cards)))
    deadwood = less(in_pack_order(cards), sum(melds, ()))
    return Arrangement(melds, deadwood, values.of(deadwood))


def shed(cards: Cards, most: int, values: Values, aces_high: bool) -> tuple[Groups, Cards]:
    """Sets melds aside until few enough cards are left to search: the longest natural ones, then the best with a joker.

    That may miss the best arrangement, so it is only for advice and bots. The jokers of runs are named.
    """
    aside: Groups = ()
    while len(cards) > most and (shapes := melds_within(mask_of(cards), aces_high)):
        longest = max([shape.cards for shape in shapes], key=len)
        aside, cards = (*aside, longest), less(cards, longest)
    while len(cards) > most and JOKER in cards:
        pairs = pairs_within(mask_of(cards), 1, aces_high)
        if not pairs:
            break
        best = max([pair.cards for pair in pairs], key=lambda meld: values.of(unnamed(meld)))
        aside, cards = (*aside, best), less(cards, unnamed(best))
    return aside, cards


def _gapped_shapes(held: int, jokers: int, aces_high: bool) -> list[Shape]:
    """Those that need the fewest jokers first. A run lists its natural cards alone, and a set its jokers too."""
    shapes: list[Shape] = []
    for suit, mask in zip(SUITS, SUIT_MASKS, strict=True):
        if (held & mask).bit_count() >= 2:
            shapes += _gapped_runs_of(suit, jokers, aces_high)
    shapes += _gapped_sets(jokers)
    return sorted([shape for shape in shapes if shape.mask & held == shape.mask], key=lambda shape: shape.wilds)


@cache
def _gapped_sets(jokers: int) -> tuple[Shape, ...]:
    return tuple(
        Shape(some + (JOKER,) * wilds, mask_of(some), False, wilds)
        for rank in RANKS
        for size, wilds in ((3, 1), (2, 1), (2, 2))
        for some in combinations([rank + suit for suit in SUITS], size)
        if wilds <= jokers
    )


@cache
def _gapped_runs_of(suit: str, jokers: int, aces_high: bool) -> tuple[Shape, ...]:
    line, shapes = suit_line(suit, aces_high), []
    for gaps in _gap_patterns():
        places = list(accumulate([gap + 1 for gap in gaps], initial=0))
        for start in range(len(line) - places[-1]) if _jokers_for(gaps) <= jokers else ():
            cards = tuple([line[start + place] for place in places])
            shapes.append(Shape(cards, mask_of(cards), True, _jokers_for(gaps)))
    return tuple(shapes)


@cache
def _gap_patterns() -> list[tuple[int, ...]]:
    """The gaps between the natural cards of a run with jokers, unless as few jokers would make two runs of them."""
    return [
        gaps
        for naturals in range(MOST_NATURALS, 1, -1)
        for gaps in product(range(MOST_JOKERS + 1), repeat=naturals - 1)
        if 0 < _jokers_for(gaps) <= MOST_JOKERS
        and all(_jokers_for(gaps[:cut]) + _jokers_for(gaps[cut + 1 :]) > sum(gaps) for cut in range(1, len(gaps) - 1))
    ]


def _jokers_for(gaps: tuple[int, ...]) -> int:
    """Two cards in a row need one, to make three."""
    return max(sum(gaps), 2 - len(gaps))
