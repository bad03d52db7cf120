"""Melds with jokers, in the games where melds go on the table.

On the table a joker is a plain `X`, and its place in the meld tells what it stands for. In a move the cards may come in
any order, so there a joker of a run is *named*, as in `X=7h`.
"""

from functools import cache
from itertools import combinations

from msgspec import Struct

from meldhall.rules.cards import JOKER, RANKS, SUITS, Card, Cards, in_pack_order, joker_for, unnamed
from meldhall.rules.melds import BIT, SUIT_MASKS, as_meld, faces, is_set, mask_of, open_ends, suit_line
from meldhall.rules.plays import Groups, LaidOff
from meldhall.stream.refusal import Refusal

MOST_JOKERS = 4  # two for each of two packs

_ACES = mask_of("A" + suit for suit in SUITS)


class Pair(Struct, frozen=True, gc=False):
    """Two natural cards as a meld, with the fewest jokers that make one. In a run those stand for the `gap`."""

    cards: Cards  # with the jokers named
    mask: int
    gap: int
    jokers: int


def named(meld: Cards) -> Cards:
    """A meld of the table as a move would name it."""
    if JOKER not in meld:
        return meld
    return tuple([joker_for(face) if card != face else card for card, face in zip(meld, faces(meld), strict=True)])


def named_lay_off(play: LaidOff) -> Cards:
    """Its cards as a move would name them."""
    if not play.stands_for:
        return play.cards
    names = map(joker_for, play.stands_for)
    return tuple([next(names, card) if card == JOKER else card for card in play.cards])


def readings(cards: Cards, aces_high: bool) -> list[Cards]:
    """Each meld that the cards of a move could be, from the lowest: in its order, with the jokers of a run named."""
    naturals = [card for card in unnamed(cards) if card != JOKER]
    if len(naturals) == len(cards):
        meld = as_meld(cards, aces_high)
        return [meld] if meld else []
    known = [card[-2:] for card in cards if card != JOKER]
    if len(naturals) < 2 or len(cards) > len(RANKS) or len(set(known)) < len(known):
        return []
    if len({card[0] for card in known}) == 1:
        return [in_pack_order(unnamed(cards))] if len(cards) <= len(SUITS) else []
    line = suit_line(known[0][1], aces_high)
    runs = [line[start : start + len(cards)] for start in range(len(line) - len(cards) + 1)]
    # All 13 ranks are one reading, with the ace high.
    fitting = {mask_of(run): run for run in runs if all(card in run for card in known)}
    return [tuple([card if card in naturals else joker_for(card) for card in run]) for run in fitting.values()]


def only_reading(found: list[Cards], cards: Cards) -> Cards:
    """The one of the readings that the cards of a move allow."""
    if len(found) > 1:
        ways = " or ".join(map(" ".join, found))
        raise Refusal("ambiguous_joker", f"say what the joker in {' '.join(cards)} stands for: it could make {ways}")
    return found[0]


def require_joker_melds(groups: Groups, aces_high: bool) -> Groups:
    """The melds as they will lie on the table."""
    found = [readings(cards, aces_high) for cards in groups]
    for cards, ways in zip(groups, found, strict=True):
        if not ways:
            too_few = JOKER in (held := unnamed(cards)) and len(held) - held.count(JOKER) < 2
            why = "needs two natural cards to be a meld" if too_few else "is neither a set nor a run"
            raise Refusal("not_a_meld", f"{' '.join(cards)} {why}")
    return tuple(map(unnamed, map(only_reading, found, groups)))


@cache
def joker_ends(meld: Cards, aces_high: bool) -> Cards:
    """Each way of laying off one joker on a meld."""
    ends = open_ends(meld, aces_high)
    return (JOKER,) if ends and is_set(meld) else tuple(map(joker_for, ends))


def swaps(meld: Cards) -> Cards:
    """The cards that may take the place of a joker in a meld."""
    if JOKER not in meld:
        return ()
    if is_set(meld):
        return tuple([meld[0][0] + suit for suit in SUITS if meld[0][0] + suit not in meld])
    return tuple([face for face in faces(meld) if face not in meld])


def swapped(meld: Cards, card: Card) -> Cards:
    """The meld with one of its `swaps` in the place of a joker."""
    if is_set(meld):
        return in_pack_order((*meld[:-1], card))
    return tuple([card if face == card else own for own, face in zip(meld, faces(meld), strict=True)])


def pairs_within(mask: int, jokers: int, aces_high: bool) -> list[Pair]:
    """The runs, then the sets. Every meld with a joker is one of these or a natural meld, and some lay-offs."""
    found: list[Pair] = []
    for suit, suit_mask in zip(SUITS, SUIT_MASKS, strict=True):
        if (mask & suit_mask).bit_count() >= 2:
            found += _runs_of(suit, jokers, aces_high)
    for index, rank in enumerate(RANKS):
        if (mask >> index & _ACES).bit_count() >= 2:
            found += _sets_of(rank)
    return [pair for pair in found if pair.mask & mask == pair.mask] if jokers else []


@cache
def pairs_with(card: Card, jokers: int, aces_high: bool) -> tuple[Pair, ...]:
    """Those that a natural card can be in."""
    pairs = (*_runs_of(card[1], jokers, aces_high), *_sets_of(card[0]))
    return tuple(pair for pair in pairs if pair.mask & BIT[card])


@cache
def _runs_of(suit: str, jokers: int, aces_high: bool) -> tuple[Pair, ...]:
    line, pairs = suit_line(suit, aces_high), []
    for size in range(3, jokers + 3):
        for run in [line[start : start + size] for start in range(len(line) - size + 1)]:
            for two in combinations(run, 2) if size == 3 else [(run[0], run[-1])]:
                cards = tuple(card if card in two else joker_for(card) for card in run)
                pairs.append(Pair(cards, mask_of(two), mask_of(run) ^ mask_of(two), size - 2))
    return tuple(pairs)


@cache
def _sets_of(rank: str) -> tuple[Pair, ...]:
    return tuple(Pair((*two, JOKER), mask_of(two), 0, 1) for two in combinations([rank + suit for suit in SUITS], 2))
