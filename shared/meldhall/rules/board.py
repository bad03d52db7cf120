"""How a hand looks from outside: the same shapes for every game, so that no viewer needs the rules."""

from typing import Literal

from msgspec import Struct

from meldhall.rules.cards import Card, Cards
from meldhall.rules.plays import Groups, Outcome, Seat

Phase = Literal["offer", "draw", "play", "wall", "knock", "bet", "raise", "over"]

Terms = tuple[tuple[str, int], ...]  # (why, points)


class Spot(Struct, frozen=True, gc=False, omit_defaults=True):
    """What all can see of one seat in a hand."""

    holds: int
    out: Literal["not_dealt", "dropped", "wrong_declaration", "folded"] | None = None
    played: int | None = None  # 500: the points laid down so far
    ante: int | None = None
    bonus: int | None = None
    raised: bool = False


class Board(Struct, frozen=True, gc=False, omit_defaults=True):
    """What all can see of a hand. Nothing here depends on a hidden card."""

    phase: Phase
    spots: tuple[Spot, ...]  # one for each seat at the table
    dealer: Seat | None
    stock: int
    pile: Cards  # bottom first; every card in it was discarded face up
    melds: Groups  # as laid, each in its natural order; a joker lies in its card's place in a run, and last in a set
    spread: bool = False  # the pile is spread, and may be taken from in depth
    taken: Card | None = None  # taken from the pile in this turn
    wild: Card | None = None  # the card turned up to name the wild rank
    knock_limit: int | None = None
    doubled: bool = False  # the upcard has doubled this hand's points
    house: int | None = None  # how many cards the house holds
    drop_cost: int | None = None  # to the seat to move, while it may drop


class Exposed(Struct, frozen=True, gc=False):
    """The hidden cards of a hand, for when it has been scored."""

    hands: Groups  # one for each seat at the table
    house: Cards
    stock: Cards  # top first


class Arrangement(Struct, frozen=True, gc=False):
    """A seat's cards at their best, and what the deadwood among them counts."""

    melds: Groups
    deadwood: Cards
    count: int


class Line(Struct, frozen=True, gc=False):
    """One seat's part of a score sheet; the house has no seat."""

    seat: Seat | None
    melds: Groups
    laid_off: Cards
    deadwood: Cards
    count: int
    terms: Terms  # adding up to the seat's points


class WrongDeclaration(Struct, frozen=True, gc=False):
    """The cards as they were declared, or at their best if no groups were named, and what was wrong with them."""

    seat: Seat
    melds: Groups
    unmelded: Groups  # each group that is no meld, then the cards in no group
    reason: str


class Score(Struct, frozen=True, gc=False):
    """`wild` and `wrong_declarations` explain the sheet. They follow from the hand, so no log holds them."""

    outcome: Outcome
    winner: Seat | None
    points: tuple[int, ...]
    sheet: tuple[Line, ...]
    wild: Card | None = None
    wrong_declarations: tuple[WrongDeclaration, ...] = ()
