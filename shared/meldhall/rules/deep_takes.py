"""The takes from a spread pile that are worth listing."""

from meldhall.rules.cards import JOKER, Card, Cards, joker_for
from meldhall.rules.jokers import joker_ends, pairs_with, pairs_within
from meldhall.rules.melding import cards_of
from meldhall.rules.melds import BIT, faces, lay_offs, mask_of, threes_with
from meldhall.rules.moves import LayOff, Meld, Take
from meldhall.rules.plays import Groups

MOST_MELDS_OF_A_JOKER = 8  # It melds with any two cards that are near each other, which in a long pile is hundreds.


def deep_takes(cards: Cards, pile: Cards, table: Groups, kept: int) -> list[Take]:
    """For each depth, the smallest plays of the deepest card: more can be laid off on them afterwards.

    Each leaves `kept` cards in the hand. A joker stands for a card that is at hand only if it is itself the deepest.
    """
    takes: list[Take] = []
    if len(pile) < 2:
        return takes
    within, jokers = mask_of(cards) | BIT[pile[-1]], cards.count(JOKER) + (pile[-1] == JOKER)
    firsts = [meld[0] if meld[0] != JOKER else faces(meld)[0] for meld in table]
    for depth, deepest in enumerate(reversed(pile[:-1]), 2):
        if deepest == JOKER:
            jokers += 1
            takes += [Take(depth, play) for play in _plays_of_a_joker(within, jokers, table, len(cards) + depth - kept)]
            continue
        within |= BIT[deepest]
        for shape in threes_with(deepest, True):
            if shape.mask & within == shape.mask:
                takes.append(Take(depth, Meld((shape.cards,))))
        if jokers:
            for pair in pairs_with(deepest, jokers, True):
                if pair.mask & within == pair.mask and not pair.gap & within:
                    takes.append(Take(depth, Meld((pair.cards,))))
        for on, first in enumerate(firsts, 1):
            is_near = first[1] == deepest[1] or first[0] == deepest[0]
            if is_near and (chain := _chain_to(deepest, table[on - 1], within, jokers)):
                takes.append(Take(depth, LayOff(chain, on)))
    if kept:
        return [take for take in takes if take.play and len(cards_of(take.play)) <= len(cards) + take.depth - kept]
    return takes


def _chain_to(deepest: Card, meld: Cards, within: int, jokers: int) -> Cards:
    """The shortest lay-off on a meld that holds the deepest card, or none."""
    for shape in lay_offs(meld, True):
        if shape.mask & BIT[deepest] and (shape.mask & ~within).bit_count() <= jokers:
            return tuple([card if BIT[card] & within else joker_for(card) for card in shape.cards])
    return ()


def _plays_of_a_joker(within: int, jokers: int, table: Groups, most_cards: int) -> list[Meld | LayOff]:
    """Of its melds, first those where it stands for a card that is not at hand, and then the shortest."""
    pairs = [pair for pair in pairs_within(within, jokers, True) if len(pair.cards) <= most_cards]
    pairs.sort(key=lambda pair: (bool(pair.gap & within), pair.jokers))
    melds = [Meld((pair.cards,)) for pair in pairs[:MOST_MELDS_OF_A_JOKER]]
    return [*melds, *[LayOff((end,), on) for on, meld in enumerate(table, 1) for end in joker_ends(meld, True)]]
