"""Slow and obvious answers to what the solver works out. Nothing here is shared with it."""

import re
from functools import cache
from itertools import combinations

RANKS = "A23456789TJQK"


def value(card, ace=1, fives=False):
    if card[0] in "AX":
        return ace if card[0] == "A" else 15
    return 10 if card[0] in "TJQK" else 5 if fives else RANKS.index(card[0]) + 1


def is_set(cards):
    return len(cards) in (3, 4) and len({card[0] for card in cards}) == 1 and len(set(cards)) == len(cards)


def is_run(cards, aces_high):
    if "X" in cards or not 3 <= len(cards) <= 13 or len({card[1] for card in cards}) != 1:
        return False
    orders = [RANKS, RANKS[1:] + "A"] if aces_high else [RANKS]
    return any("".join(sorted((card[0] for card in cards), key=order.index)) in order for order in orders)


def is_meld(cards, aces_high=False):
    return is_set(cards) or is_run(cards, aces_high)


def subsets(cards, sizes):
    for size in sizes:
        yield from combinations(cards, size)


def minus(cards, gone):
    rest = list(cards)
    for card in gone:
        rest.remove(card)
    return tuple(rest)


def leftovers(cards, aces_high=False):
    """What is left by every way of choosing melds, none included."""
    melds = {some for some in subsets(cards, range(3, len(cards) + 1)) if is_meld(some, aces_high)}
    found = {tuple(cards)}
    for _ in range(len(cards) // 3):
        found |= {minus(rest, meld) for rest in found for meld in melds if set(meld) <= set(rest)}
    return found


def least_deadwood(cards, ace=1, aces_high=False):
    return min(sum(value(card, ace) for card in rest) for rest in leftovers(cards, aces_high))


def least_after_lay_offs(cards, melds):
    def after(rest, melds):
        """Lays off one card at a time, in every order and on every meld."""
        counts = [sum(map(value, rest))]
        for card in rest:
            for meld in melds:
                if is_meld((*meld, card)):
                    counts.append(after(minus(rest, [card]), melds - {meld} | {(*meld, card)}))
        return min(counts)

    return min(after(rest, frozenset(melds)) for rest in leftovers(cards))


def is_joker_meld(cards, aces_high):
    """Could the jokers, beside two natural cards or more, be replaced by cards so as to make a meld?"""
    own = [card for card in cards if card != "X"]
    if len(own) < 2 or len(cards) < 3:
        return False
    same_rank, same_suit = [own[0][0] + suit for suit in "cdhs"], [rank + own[0][1] for rank in RANKS]
    pools = [pool for pool in (same_rank, same_suit) if set(own) <= set(pool)]
    return any(is_meld((*own, *some), aces_high) for pool in pools for some in combinations(pool, cards.count("X")))


def lies_as_a_meld(cards, aces_high):
    """A set with its jokers last, or a run with each card in its place."""
    own = [card for card in cards if card != "X"]
    if not is_joker_meld(cards, aces_high):
        return False
    if own[0][0] == own[1][0]:
        return list(cards[: len(own)]) == own
    return bool(re.search("".join(card[0] for card in cards).replace("X", "."), RANKS + "A" * aces_high))


def least_with_jokers(cards, ace, aces_high, fives):
    """Tries every subset as a meld."""
    own = [place for place, card in enumerate(cards) if card != "X"]
    alike = [[place for place in own if cards[place][side] == cards[one][side]] for one in own for side in (0, 1)]
    melds = {
        (frozenset(places), jokers)
        for kin in set(map(tuple, alike))
        for places in subsets(kin, range(2, len(kin) + 1))
        for jokers in range(cards.count("X") + 1)
        if is_joker_meld([cards[place] for place in places] + ["X"] * jokers, aces_high)
    }

    @cache
    def left(rest, jokers):
        if not rest:
            return jokers * value("X")
        first = min(rest)
        ways = [
            left(rest - meld, jokers - used)
            for meld, used in melds
            if first in meld and meld <= rest and used <= jokers
        ]
        return min([value(cards[first], ace, fives) + left(rest - {first}, jokers), *ways])

    return left(frozenset(own), cards.count("X"))


def naturals(cards, wild_rank):
    return [card for card in cards if card != "X" and card[0] != wild_rank]


def is_wild_run(cards, wild_rank):
    """Is there a real run of this length that holds every card that is not wild?"""
    own = naturals(cards, wild_rank)
    ranks = {card[0] for card in own}
    if not 3 <= len(cards) <= 13 or len({card[1] for card in own}) > 1 or len(ranks) < len(own):
        return False
    return any(ranks <= set((RANKS + "A")[start : start + len(cards)]) for start in range(15 - len(cards)))


def is_wild_set(cards, wild_rank, longest=4):
    own = naturals(cards, wild_rank)
    return 3 <= len(cards) <= longest and len({card[0] for card in own}) <= 1 and len(set(own)) == len(own)


def indian(cards, wild_rank, longest_set=4):
    """The lowest count, with no bounds, and whether the cards are a valid declaration. Tries every subset."""
    melds = []
    for places in subsets(range(len(cards)), range(3, len(cards) + 1)):
        group = [cards[place] for place in places]
        run = is_wild_run(group, wild_rank)
        if run or (len(group) <= longest_set and is_wild_set(group, wild_rank, longest_set)):
            melds.append((frozenset(places), run, run and is_run(group, aces_high=True)))
    starting_at = {first: [meld for meld in melds if min(meld[0]) == first] for first in range(len(cards))}

    def count(places):
        return sum(value(card, 10) for card in naturals([cards[place] for place in places], wild_rank))

    @cache
    def outside(rest, runs, pure):
        """The least count, and then the fewest cards, outside melds that hold two runs, one pure."""
        if not rest:
            return (0, 0) if runs == 2 and pure else (1000, 0)
        first = min(rest)
        left, number = outside(rest - {first}, runs, pure)
        ways = [(left + count([first]), number + 1)]
        for meld, run, pure_run in starting_at[first]:
            if meld <= rest:
                ways.append(outside(rest - meld, min(runs + run, 2), pure or pure_run))
        return min(ways)

    everything = frozenset(range(len(cards)))
    two_runs = outside(everything, 0, False)
    pure_only = [count(everything - meld) for meld, _, pure in melds if pure]
    return min(two_runs[0], *pure_only, count(everything)), two_runs == (0, 0)
