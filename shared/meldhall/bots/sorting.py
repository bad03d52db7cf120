"""Sorting a hand into what can be put down and what is loose, and the plain choices that follow from it."""

from collections.abc import Iterable

from meldhall.bots.memory import neighbours
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Card, Cards, Values, less
from meldhall.rules.melds import Shape, lay_offs, mask_of, melds_within
from meldhall.rules.plays import Groups
from meldhall.rules.solver import Search, masks_of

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
        self._search = Search([*melds, *chains], values)

    def groups(self, cards: Cards) -> list[Cards]:
        """The melds and the lay-offs that leave the least."""
        shed = []
        for meld in self._shed:
            if all(card in cards for card in meld):
                shed.append(meld)
                cards = less(cards, meld)
        shapes: Iterable[Shape] = self._search.least(*masks_of(cards))[1]
        return shed + [shape.cards for shape in shapes]

    def loose(self, cards: Cards) -> Cards:
        return less(cards, sum(self.groups(cards), ()))


def best_laying(turn: Turn, sorter: Sorter) -> str | None:
    """The next legal step towards putting down all that can be."""
    melds, lay_offs = turn.moves("meld"), turn.moves("layoff")
    if not melds and not lay_offs:
        return None
    groups = sorter.groups(turn.cards)
    at_once = [move for move in melds if "," in move]  # listed only where melds are rationed, to go rummy
    planned = [move for move in melds if tuple(move.split()[1:]) in groups]
    fitting = [move for move in lay_offs if not any(len(group) > 2 and move.split()[1] in group for group in groups)]
    return next(iter(at_once + planned + fitting + melds + lay_offs))


def loneliest(cards: Iterable[Card], among: Cards, values: Values, aces_high: bool) -> Card:
    """The card with the fewest neighbours `among`, and of those the one that counts most."""
    return min(cards, key=lambda card: (len(neighbours(card, aces_high).intersection(among)), -values.of_card(card)))
