"""Sorting a hand into what can be put down and what is loose."""

from collections.abc import Iterable

from meldhall.bots.memory import neighbours
from meldhall.rules.cards import Card, Cards, Values, less
from meldhall.rules.melds import lay_offs, mask_of, melds_within
from meldhall.rules.plays import Groups
from meldhall.rules.solver import MeldSearch, masks_of

MOST_CARDS_SEARCHED = 14  # A bigger hand first sheds its longest melds, to keep every decision quick.


class Sorter:
    """Sorts these cards, or any part of them, with lay-offs on the melds of `table`."""

    def __init__(self, cards: Cards, table: Groups, values: Values, aces_high: bool) -> None:
        self.values, self.aces_high = values, aces_high
        self._shed: list[Cards] = []
        melds = melds_within(mask_of(cards), aces_high)
        while melds and len(cards) > MOST_CARDS_SEARCHED:
            self._shed.append(max((meld.cards for meld in melds), key=len))
            cards = less(cards, self._shed[-1])
            melds = melds_within(mask_of(cards), aces_high)
        held = mask_of(cards)
        chains = [chain for meld in table for chain in lay_offs(meld, aces_high) if chain.mask & held == chain.mask]
        self._search = MeldSearch([*melds, *chains], values)

    def groups(self, cards: Cards) -> list[Cards]:
        """The melds and the lay-offs that leave the least."""
        shed = []
        for meld in self._shed:
            if all(card in cards for card in meld):
                shed.append(meld)
                cards = less(cards, meld)
        _, shapes = self._search.least(*masks_of(cards))
        return shed + [shape.cards for shape in shapes]

    def loose(self, cards: Cards) -> Cards:
        return less(cards, sum(self.groups(cards), ()))


def loneliest(cards: Iterable[Card], among: Cards, values: Values, aces_high: bool) -> Card:
    """The card with the fewest neighbours `among`, and of those the one that counts most."""
    return min(cards, key=lambda card: (len(neighbours(card, aces_high).intersection(among)), -values.of_card(card)))
