"""Melds with wild cards, and the count of a hand that needs two runs, one of them pure."""

from functools import cache, lru_cache
from itertools import combinations

from meldhall.rules.board import Arrangement, WrongDeclaration
from meldhall.rules.cards import JOKER, PACK, RANKS, SUITS, Card, Cards, Values, in_pack_order, less
from meldhall.rules.melds import ONE_SUIT, SUIT_MASKS, Shape, as_meld, mask_of, runs_within, suit_line
from meldhall.rules.plays import Groups, Seat
from meldhall.rules.solver import IMPOSSIBLE, MeldSearch, Solution, masks_of, without

VALUES = Values(ace=10)
LONGEST_PIECE = 5  # Any longer run is two shorter ones, so the search needs no others.


def wild_rank(turned: Card) -> str:
    """The rank that is wild once this card is turned up."""
    return "A" if turned == JOKER else turned[0]


def is_wild(card: Card, wild_rank: str) -> bool:
    return card[0] == wild_rank or card == JOKER


def naturals_of(cards: Cards, wild_rank: str) -> Cards:
    """The cards that are not wild."""
    return tuple([card for card in cards if card[0] != wild_rank and card != JOKER])


def is_valid(groups: Groups, wild_rank: str, long_sets: bool = False) -> bool:
    """Are all of these melds, with at least two runs, one of them pure?"""
    runs = [group for group in groups if _is_run(group, wild_rank)]
    all_melds = all(group in runs or _is_set(group, wild_rank, long_sets) for group in groups)
    return all_melds and len(runs) >= 2 and any(map(_is_pure_run, runs))


def arrange(cards: Cards, wild_rank: str) -> Arrangement:
    """The lowest count, with no cap, of 13 or 14 cards. It is 0 exactly when the melds are a valid declaration.

    Long sets would lower no count, since the wild cards that make a set long can lengthen the second run instead.
    """
    return _arrange(in_pack_order(cards), wild_rank)


def wrong_declaration(
    seat: Seat, cards: Cards, named: Groups, wild_rank: str, long_sets: bool = False
) -> WrongDeclaration:
    """Why 13 cards, declared in the `named` groups or in none, were not valid."""
    best = arrange(cards, wild_rank)
    groups = named or best.melds
    melds = tuple(group for group in groups if _is_run(group, wild_rank) or _is_set(group, wild_rank, long_sets))
    failed = tuple(group for group in groups if group not in melds)
    loose = less(cards, sum(groups, ()))
    runs = [meld for meld in melds if _is_run(meld, wild_rank)]
    if failed:
        reason = f"{len(failed)} groups are" if len(failed) > 1 else "One group is"
        reason += " neither a set nor a run."
    elif named and loose:
        reason = f"{_cards_are(loose)} left out of the groups."
    elif not any(map(_is_pure_run, runs)):
        reason = "There is no pure run: one in which no wild card stands in."
    elif len(runs) < 2 and (named or _with_two_runs(cards, wild_rank, _search_for(cards, wild_rank)) == IMPOSSIBLE):
        reason = "There is only one run, and two are needed."
    else:
        reason = f"{_cards_are(loose)} in no set or run."
    if named and best.count == 0:
        reason += " Grouped another way, the cards would have won."
    return WrongDeclaration(seat, melds, (*failed, loose) if loose else failed, reason)


def _cards_are(cards: Cards) -> str:
    return f"{len(cards)} cards are" if len(cards) > 1 else "One card is"


def winning_discards(cards: Cards, wild_rank: str) -> list[Card]:
    """The cards, of 14, that leave a valid declaration."""
    if arrange(cards, wild_rank).count > 10:  # more than any one card counts
        return []
    search = _search_for(cards, wild_rank)
    return [card for card in dict.fromkeys(cards) if _with_two_runs(less(cards, (card,)), wild_rank, search)[0] == 0]


def gapped_shapes(held: int) -> list[Shape]:
    """The runs and sets that these cards, none of them wild, would make with enough wild cards."""
    shapes = [shape for suit in SUIT_MASKS if held & suit for shape in _gapped_runs_in_suit(held & suit)]
    clubs, diamonds, hearts, spades = held, held >> 13, held >> 26, held >> 39
    paired = (clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)) & ONE_SUIT
    for index, rank in enumerate(RANKS):
        if paired >> index & 1:
            shapes += [shape for shape in _gapped_sets_of(rank) if shape.mask & held == shape.mask]
    return shapes


@lru_cache(maxsize=1 << 13)  # A hand is looked at in every frame, and changes only in its own turn.
def _arrange(cards: Cards, wild_rank: str) -> Arrangement:
    melds: Groups = ()
    if pure_runs := runs_within(mask_of(cards), aces_high=True):
        melds = (max((run.cards for run in pure_runs), key=lambda run: _count(run, wild_rank)),)
        count, shapes = _with_two_runs(cards, wild_rank, _search_for(cards, wild_rank))
        if count <= _count(less(cards, melds[0]), wild_rank):
            melds = _filled(shapes, cards, wild_rank)
    deadwood = less(cards, sum(melds, ()))
    return Arrangement(melds, deadwood, _count(deadwood, wild_rank))


def _with_two_runs(cards: Cards, wild_rank: str, search: MeldSearch) -> Solution:
    """The best melds that start with a pure run and have another run."""
    naturals = naturals_of(cards, wild_rank)
    held, twins = masks_of(naturals)
    best = IMPOSSIBLE
    for pure in runs_within(mask_of(cards), aces_high=True):
        if len(pure.cards) <= LONGEST_PIECE:
            wilds = len(cards) - len(naturals) - (pure.mask & ~held).bit_count()  # less one that stands for itself
            count, shapes = search.least(*without(held, twins, pure.mask), wilds, needs_run=True)
            if count < best[0]:
                best = count, (pure, *shapes)
                if count == 0:
                    break
    return best


def _search_for(cards: Cards, wild_rank: str) -> MeldSearch:
    naturals = naturals_of(cards, wild_rank)
    shapes = [shape for shape in gapped_shapes(mask_of(naturals)) if shape.wilds <= len(cards) - len(naturals)]
    return MeldSearch(sorted(shapes, key=lambda shape: shape.wilds), VALUES)


def _filled(shapes: tuple[Shape, ...], cards: Cards, wild_rank: str) -> Groups:
    """The shapes as melds, with the wild cards in their places. Those to spare lengthen the second run."""
    pure, *others = shapes
    wilds = [card for card in less(cards, pure.cards) if is_wild(card, wild_rank)]
    spare = len(wilds) - sum(shape.wilds for shape in others)
    melds = [pure.cards]
    for shape in others:
        if shape.is_run:
            places = _run_places(shape.cards, len(shape.cards) + shape.wilds + spare) or ()
            melds.append(tuple(card if card in shape.cards else wilds.pop() for card in places))
            spare = 0
        else:
            melds.append(shape.cards + tuple(wilds.pop() for _ in range(shape.wilds)))
    return tuple(melds)


def _count(cards: Cards, wild_rank: str) -> int:
    return VALUES.of(naturals_of(cards, wild_rank))


def _run_places(naturals: Cards, size: int) -> Cards | None:
    """The highest run of this size that has a place for each of these cards."""
    wanted = set(naturals)
    if len(wanted) < len(naturals):
        return None
    return next(filter(wanted.issubset, _runs_of_size(naturals[0][1] if naturals else SUITS[0], size)), None)


@cache
def _runs_of_size(suit: str, size: int) -> Groups:
    """The highest first."""
    line = suit_line(suit, aces_high=True)
    return tuple(line[start : start + size] for start in range(len(line) - size, -1, -1))


def _is_run(group: Cards, wild_rank: str) -> bool:
    return 3 <= len(group) <= 13 and _run_places(naturals_of(group, wild_rank), len(group)) is not None


def _is_pure_run(group: Cards) -> bool:
    return as_meld(group, aces_high=True) is not None and group[0][1] == group[1][1]


def _is_set(group: Cards, wild_rank: str, long_sets: bool) -> bool:
    naturals = naturals_of(group, wild_rank)
    fits = len(group) >= 3 and (long_sets or len(group) <= 4)
    return fits and len({card[0] for card in naturals}) == 1 and len(set(naturals)) == len(naturals)


@cache
def _gapped_sets_of(rank: str) -> tuple[Shape, ...]:
    cards = [rank + suit for suit in SUITS]
    sets = [some for size in (4, 3, 2) for some in combinations(cards, size)]
    return tuple(Shape(some, mask_of(some), False, max(3 - len(some), 0)) for some in sets)


@cache
def _gapped_runs_of(suit: str) -> tuple[Shape, ...]:
    line = suit_line(suit, aces_high=True)
    shapes = {}
    for size in range(LONGEST_PIECE, 0, -1):
        for start, first in enumerate(line):
            for others in combinations(range(start + 1, min(start + LONGEST_PIECE, len(line))), size - 1):
                cards = (first, *[line[place] for place in others])
                span = others[-1] - start + 1 if others else 1
                shapes[cards] = Shape(cards, mask_of(cards), True, max(span, 3) - size)
    return tuple(shapes.values())


@lru_cache(maxsize=1 << 13)
def _gapped_runs_in_suit(mask: int) -> tuple[Shape, ...]:
    suit = PACK[mask.bit_length() - 1][1]
    return tuple([shape for shape in _gapped_runs_of(suit) if shape.mask & mask == shape.mask])
