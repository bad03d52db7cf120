"""How the strong bots weigh a hand: by what is likely to stay loose in it, and by what a discard may give away."""

from collections.abc import Iterable
from dataclasses import dataclass

from meldhall.bots.memory import Memory, chance_of_meld
from meldhall.bots.sorting import Sorter
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Card, Cards, less, unnamed
from meldhall.rules.melds import open_ends


@dataclass(frozen=True, kw_only=True)
class Weights:
    """Found by playing against the greedy bot. All but `reach` are in the same arbitrary unit of cost."""

    reach: float  # the chance of coming by one particular unseen card in time
    card: float  # for each card that stays loose
    point: float  # for each point that stays loose
    open_end: float  # off for each unseen card that would lengthen a meld
    gift: float  # for a discard that the next player can meld
    draw: float = 0  # what a draw is expected to gain, which a take must beat


class Appraisal:
    """Weighs, for one decision, hands made of the sorter's cards."""

    def __init__(self, turn: Turn, sorter: Sorter, weights: Weights) -> None:
        self.sorter, self.weights = sorter, weights
        self.memory = Memory(turn)
        self.coming = {card: copies * weights.reach for card, copies in self.memory.unseen.items()}

    def cost(self, cards: Cards) -> float:
        weights, sorter = self.weights, self.sorter
        groups = [unnamed(group) for group in sorter.groups(cards)]
        loose = less(cards, sum(groups, ()))
        chances = self.coming | dict.fromkeys(loose, 1.0)
        cost = 0.0
        for card in loose:
            stays = 1 - chance_of_meld(card, chances, sorter.aces_high)
            cost += stays * (weights.card + weights.point * sorter.values.of_card(card))
        ends = [end for group in groups if len(group) > 2 for end in open_ends(group, sorter.aces_high)]
        return cost - weights.open_end * sum([self.memory.unseen[end] for end in ends])

    def best_discard(self, cards: Cards, allowed: Iterable[Card]) -> Card:
        def regret(card: Card) -> float:
            return self.cost(less(cards, (card,))) + self.weights.gift * self.memory.risk(card, self.sorter.aces_high)

        return min(allowed, key=regret)

    def is_worth_taking(self, cards: Cards, top: Card) -> bool:
        after = min(self.cost(less((*cards, top), (card,))) for card in cards)
        return after < self.cost(cards) - self.weights.draw
