"""Sorting a hand into what can be put down and what is loose."""

from collections.abc import Iterable

from meldhall.bots.memory import neighbours
from meldhall.rules.cards import JOKER, RANKS, SUITS, Card, Cards, Values, joker_for, less, unnamed
from meldhall.rules.joker_solver import JokerSearch, shed
from meldhall.rules.melds import BIT, Shape, is_set, lay_offs, mask_of, melds_within
from meldhall.rules.plays import Groups
from meldhall.rules.solver import MeldSearch, masks_of

MOST_CARDS_SEARCHED = 14  # A bigger hand first sheds some melds, to keep every decision quick.


class Sorter:
    """Sorts these cards, or any part of them, with lay-offs on the melds of `table`."""

    def __init__(self, cards: Cards, table: Groups, values: Values, aces_high: bool) -> None:
        self.values, self.aces_high = values, aces_high
        self._shed, cards = shed(cards, MOST_CARDS_SEARCHED, values, aces_high)
        held, jokers = mask_of(cards), cards.count(JOKER)
        chains = [chain for meld in table for chain in lay_offs(meld, aces_high)]
        self._search: MeldSearch
        if jokers:
            bridged = [_bridged(chain, held) for chain in chains if chain.mask & held]
            room = sum([len(SUITS if is_set(meld) else RANKS) - len(meld) for meld in table])
            self._search = JokerSearch(cards, values, aces_high, [c for c in bridged if c.wilds <= jokers], room)
        else:
            whole = [chain for chain in chains if chain.mask & held == chain.mask]
            self._search = MeldSearch([*melds_within(held, aces_high), *whole], values)

    def groups(self, cards: Cards) -> list[Cards]:
        """The melds and the lay-offs that leave the least, as moves name their cards."""
        aside = []
        for meld in self._shed:
            if all(card in cards for card in unnamed(meld)):
                aside.append(meld)
                cards = less(cards, unnamed(meld))
        if isinstance(self._search, JokerSearch):
            return aside + self._search.groups(cards)
        _, shapes = self._search.least(*masks_of(cards))
        return aside + [shape.cards for shape in shapes]

    def loose(self, cards: Cards) -> Cards:
        return less(cards, unnamed(sum(self.groups(cards), ())))


def _bridged(chain: Shape, held: int) -> Shape:
    """A lay-off with a joker for each card of it that is not held."""
    cards = tuple([card if BIT[card] & held else joker_for(card) for card in chain.cards])
    return Shape(cards, chain.mask & held, False, (chain.mask & ~held).bit_count())


def loneliest(cards: Iterable[Card], among: Cards, values: Values, aces_high: bool) -> Card:
    """The card with the fewest neighbours `among`, and of those the one that counts most."""
    return min(cards, key=lambda card: (len(neighbours(card, aces_high).intersection(among)), -values.of_card(card)))
