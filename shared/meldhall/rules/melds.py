"""Sets and runs of cards that stand for themselves, and what can be laid off on a meld of the table.

A mask is a set of cards as an integer, with one bit for each card in pack order.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations

from msgspec import Struct

from meldhall.rules.cards import JOKER, PACK, RANKS, SUITS, Card, Cards
from meldhall.rules.plays import Groups
from meldhall.stream.refusal import Refusal

BIT = {card: 1 << index for index, card in enumerate(PACK)} | {JOKER: 0}
ONE_SUIT = (1 << 13) - 1
SUIT_MASKS = tuple(ONE_SUIT << 13 * suit for suit in range(4))
WHOLE_PACK = sum(SUIT_MASKS)


class Shape(Struct, frozen=True, gc=False):
    """Cards that can be put down together, in their natural order, if `wilds` wild cards fill the gaps."""

    cards: Cards
    mask: int
    is_run: bool
    wilds: int = 0


def mask_of(cards: Iterable[Card]) -> int:
    mask = 0
    for card in cards:
        mask |= BIT[card]
    return mask


def as_meld(cards: Cards, aces_high: bool) -> Cards | None:
    """The cards in their natural order, if they are a set or a run. An ace that could be at either end is high."""
    shape = _every_meld(aces_high).get(mask_of(cards))
    return shape.cards if shape and len(shape.cards) == len(cards) else None


def require_melds(groups: Groups, aces_high: bool) -> Groups:
    melds = []
    for group in groups:
        meld = as_meld(group, aces_high)
        if meld is None:
            raise Refusal("not_a_meld", f"{' '.join(group)} is neither a set nor a run")
        melds.append(meld)
    return tuple(melds)


def melds_within(mask: int, aces_high: bool) -> list[Shape]:
    """Every meld among these cards: the runs, then the sets, and of each kind the longer before its parts."""
    found = runs_within(mask, aces_high)
    clubs, diamonds, hearts, spades = mask, mask >> 13, mask >> 26, mask >> 39
    ranks = (clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)) & ONE_SUIT
    while ranks:
        rank = ranks.bit_length() - 1
        ranks ^= 1 << rank
        found += [shape for shape in _sets_of(RANKS[rank]) if shape.mask & mask == shape.mask]
    return found


def runs_within(mask: int, aces_high: bool) -> list[Shape]:
    found: list[Shape] = []
    for suit in SUIT_MASKS:
        if (mask & suit).bit_count() >= 3:
            found += _runs_in_suit(mask & suit, aces_high)
    return found


@cache
def threes_with(card: Card, aces_high: bool) -> tuple[Shape, ...]:
    """The melds of three that a card can be in."""
    return tuple(shape for shape in _every_meld(aces_high).values() if len(shape.cards) == 3 and card in shape.cards)


@cache
def lay_offs(meld: Cards, aces_high: bool) -> tuple[Shape, ...]:
    """Whatever natural cards can be added at one end of a meld, shortest first."""
    mask = mask_of(meld)
    if is_set(meld):
        lacking = [meld[0][0] + suit for suit in SUITS if meld[0][0] + suit not in meld]
        chains: list[Cards] = [(card,) for card in lacking if len(meld) < len(SUITS)]
    elif JOKER in meld:
        return lay_offs(faces(meld), aces_high)
    else:
        line = suit_line(meld[0][1], aces_high)
        start = line.index(meld[0])
        end = start + len(meld)
        chains = [line[low:start] for low in range(start)]
        chains += [line[end : high + 1] for high in range(end, len(line))]
    shapes = {chain: Shape(chain, mask_of(chain), False) for chain in sorted(chains, key=len)}
    return tuple(shape for shape in shapes.values() if not shape.mask & mask)


@cache
def open_ends(meld: Cards, aces_high: bool) -> Cards:
    """The cards that can be laid off on a meld singly."""
    return tuple(shape.cards[0] for shape in lay_offs(meld, aces_high) if len(shape.cards) == 1)


def is_set(meld: Cards) -> bool:
    """Of a meld in its order, in which a set's jokers come last."""
    return meld[0][0] == meld[1][0] != JOKER


def faces(meld: Cards) -> Cards:
    """A meld in its order, with each joker of a run replaced by the card that it stands for.

    Cards that are no such run come back as they are, for an audit asks this of whatever a log holds.
    """
    if JOKER not in meld:
        return meld
    for place, card in enumerate(meld):
        if BIT.get(card) and card[0] != "A":  # an ace could be at either end
            start = RANKS.index(card[0]) - place
            run = suit_line(card[1], aces_high=True)[max(start, 0) : start + len(meld)]
            fits = len(run) == len(meld) and all(own in (JOKER, face) for own, face in zip(meld, run, strict=True))
            return run if fits else meld
    return meld


@cache
def suit_line(suit: str, aces_high: bool) -> Cards:
    """A suit in the order that runs follow: from the ace, and if it may be high, up to the ace again."""
    return tuple(rank + suit for rank in (RANKS + "A" if aces_high else RANKS))


@cache
def _sets_of(rank: str) -> tuple[Shape, ...]:
    cards = [rank + suit for suit in SUITS]
    return tuple(Shape(some, mask_of(some), False) for size in (4, 3) for some in combinations(cards, size))


@cache
def _runs_of(suit: str, aces_high: bool) -> tuple[Shape, ...]:
    line = suit_line(suit, aces_high)
    runs = [line[start : start + size] for size in range(13, 2, -1) for start in range(len(line) - size + 1)]
    # All 13 ranks can be read in two ways, of which the later, with the ace high, is kept.
    return tuple({mask_of(run): Shape(run, mask_of(run), True) for run in runs}.values())


@lru_cache(maxsize=1 << 14)
def _runs_in_suit(mask: int, aces_high: bool) -> tuple[Shape, ...]:
    suit = PACK[mask.bit_length() - 1][1]
    return tuple([shape for shape in _runs_of(suit, aces_high) if shape.mask & mask == shape.mask])


@cache
def _every_meld(aces_high: bool) -> dict[int, Shape]:
    return {shape.mask: shape for shape in melds_within(WHOLE_PACK, aces_high)}
