"""How the strong bots weigh a hand: by what is likely to stay loose in it, and by what a discard may give away."""

from collections.abc import Iterable
from dataclasses import dataclass

from meldhall.bots.memory import Memory, chance_of_meld
from meldhall.bots.sorting import Sorter
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Card, Cards, less
from meldhall.rules.melds import open_ends


@dataclass(frozen=True, kw_only=True)
class Weights:
    """Found by playing against the greedy bot. All but `reach` are in the same arbitrary unit of cost."""

    reach: float  # the chance of coming by one particular unseen card in time
    card: float  # for each card that stays loose
    point: float  # for each point that stays loose
    open_end: float  # off for each unseen card that would lengthen a meld
    gift: float  # for a discard that the next player can meld
    draw: float  # what a draw is expected to gain, which a take must beat


class Appraisal:
    """One decision's view of `cards`: the seat's own, and any that it thinks of taking."""

    def __init__(self, turn: Turn, sorter: Sorter, weights: Weights) -> None:
        self.sorter, self.weights = sorter, weights
        self.memory = Memory(turn)
        self.coming = {card: copies * weights.reach for card, copies in self.memory.unseen.items()}
        self.within_their_reach = self.memory.next_holds
        if turn.board.spread:
            self.within_their_reach = self.memory.next_holds | dict.fromkeys(turn.board.pile, 1.0)

    def cost(self, cards: Cards) -> float:
        weights, sorter = self.weights, self.sorter
        groups = sorter.groups(cards)
        loose = less(cards, sum(groups, ()))
        chances = self.coming | dict.fromkeys(loose, 1.0)
        cost = 0.0
        for card in loose:
            stays = 1 - chance_of_meld(card, chances, sorter.aces_high)
            cost += stays * (weights.card + weights.point * sorter.values.of_card(card))
        ends = [end for group in groups if len(group) > 2 for end in open_ends(group, sorter.aces_high)]
        return cost - weights.open_end * sum([self.memory.unseen[end] for end in ends])

    def risk(self, discard: Card) -> float:
        return self.weights.gift * chance_of_meld(discard, self.within_their_reach, self.sorter.aces_high)

    def best_discard(self, cards: Cards, allowed: Iterable[Card]) -> Card:
        return min(allowed, key=lambda card: self.cost(less(cards, (card,))) + self.risk(card))

    def is_worth_taking(self, cards: Cards, top: Card) -> bool:
        after = min(self.cost(less((*cards, top), (card,))) for card in cards)
        return after < self.cost(cards) - self.weights.draw
