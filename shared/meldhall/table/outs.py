"""The cards that a hand is waiting for. They follow from that hand and the melds on the table, wherever they lie."""

from functools import lru_cache
from typing import NamedTuple

from meldhall.rules.cards import ACE_LOW, JOKER, PACK, Card, Cards, in_pack_order, less
from meldhall.rules.jokers import pairs_with, pairs_within
from meldhall.rules.melds import BIT, mask_of, open_ends, threes_with
from meldhall.rules.plays import Groups
from meldhall.rules.solver import arrange

MOST_HANDS = 1_024  # kept, since a hand is in every frame and changes only in its own turn


class GinOuts(NamedTuple):
    """`knock` and `gin` are among `cards`. The first is empty for a hand that is within the limit already."""

    cards: Cards
    knock: Cards
    gin: Cards


@lru_cache(maxsize=MOST_HANDS)
def gin_outs(ten: Cards, limit: int) -> GinOuts:
    """Each card that melds without adding to the deadwood, or that makes a knock or gin possible."""
    before, held = _deadwood(ten), mask_of(ten)
    nines = [less(ten, [gone]) for gone in ten]
    least_of_nine = min(map(_deadwood, nines))
    found, knock, gin = [], [], []
    for card in less(PACK, ten):
        if _makes_three(card, held, aces_high=False):
            count = _deadwood((*ten, card))
            melds = count <= before
            if count <= limit + 10:  # no discard sheds more than 10
                count = min(_deadwood((*nine, card)) for nine in nines)
        else:
            melds, count = False, ACE_LOW.of_card(card) + least_of_nine
        if count == 0:
            gin.append(card)
        elif count <= limit < before:
            knock.append(card)
        if melds or card in gin or card in knock:
            found.append(card)
    return GinOuts(tuple(found), tuple(knock), tuple(gin))


@lru_cache(maxsize=MOST_HANDS)
def likely_discard(eleven: Cards, barred: Card | None) -> Card:
    """In gin, the one that leaves the least deadwood, and of those the one that leaves the most cards that meld."""
    counts = {card: _deadwood(less(eleven, [card])) for card in in_pack_order(eleven) if card != barred}
    least, held, wanted = min(counts.values()), mask_of(eleven), less(PACK, eleven)
    return max(
        (card for card in counts if counts[card] == least),
        key=lambda card: sum(_makes_three(other, held ^ BIT[card], aces_high=False) for other in wanted),
    )


def laying_outs(cards: Cards, melds: Groups, aces_high: bool) -> Cards:
    """Where melds go on the table: each card that could be laid down at once, in a new meld or on an old one."""
    held, jokers = mask_of(cards), cards.count(JOKER)
    ends = {card for meld in melds for card in open_ends(meld, aces_high)}
    found = [
        card
        for card in PACK
        if card in ends
        or _makes_three(card, held, aces_high)
        or (jokers and any(not pair.mask & ~(held | BIT[card]) for pair in pairs_with(card, jokers, aces_high)))
    ]
    return (*found, JOKER) if ends or pairs_within(held, jokers + 1, aces_high) else tuple(found)


def _makes_three(card: Card, held: int, aces_high: bool) -> bool:
    return any(not shape.mask & ~(held | BIT[card]) for shape in threes_with(card, aces_high))


def _deadwood(cards: Cards) -> int:
    return arrange(cards, ACE_LOW, False).count
