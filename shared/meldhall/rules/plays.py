"""A play is a move as the referee resolved it: the event that goes in the log.

A play names no hidden card, and it records what the referee found to follow from it, so that replay judges nothing.
"""

from typing import ClassVar, Literal, TypeVar

from msgspec import field
from msgspec.structs import replace

from meldhall.log.seat_keys import Rekey, Signed
from meldhall.rules.cards import Card, Cards
from meldhall.stream.event import Event, Role

Seat = int
Groups = tuple[Cards, ...]
Outcome = Literal[
    "out", "rummy", "stock_out", "knock", "gin", "big_gin", "undercut", "declared", "last_standing", "settled", "void"
]
Sequel = Literal["reshuffle", "score", "void"]


class RefereeEvent(Event, frozen=True):
    """The server does not sign it, since that would cost more than judging the move."""

    by: ClassVar[Role] = "referee"
    signed: ClassVar[bool] = False
    always_given: ClassVar[tuple[str, ...]] = ("seat",)


class Play(RefereeEvent, frozen=True, kw_only=True, omit_defaults=True):
    """`then` is set when play does not simply go on: a reshuffle is due, or the hand is over, to be scored or void.

    `signed_move` and `rekey` are for the log alone. The rules, bots and records deal in plays that are `bare`.
    """

    seat: Seat
    then: Sequel | None = None
    signed_move: Signed | None = field(default=None, name="signed")
    rekey: Rekey | None = None


P = TypeVar("P", bound=Play)


def bare(play: P) -> P:
    return replace(play, signed_move=None, rekey=None) if play.signed_move or play.rekey else play


class Drew(Play, frozen=True, kw_only=True, tag="drew"):
    pass


class Took(Play, frozen=True, kw_only=True, tag="took"):
    card: Card


class Melded(Play, frozen=True, kw_only=True, tag="melded"):
    """`took` is the cards of a `take N` made in the same move, deepest first. A joker lies in its card's place."""

    melds: Groups
    took: Cards = ()


class LaidOff(Play, frozen=True, kw_only=True, tag="laid_off"):
    """`on` counts melds from 1; `took` is as in `Melded`. On a run, `stands_for` has a card for each joker."""

    cards: Cards
    on: int
    took: Cards = ()
    stands_for: Cards = ()


class Swapped(Play, frozen=True, kw_only=True, tag="swapped"):
    """The card took the place of a joker in meld `on`, and the joker went into the hand."""

    card: Card
    on: int


class Discarded(Play, frozen=True, kw_only=True, tag="discarded"):
    card: Card


class Passed(Play, frozen=True, kw_only=True, tag="passed"):
    pass


class Knocked(Play, frozen=True, kw_only=True, tag="knocked"):
    """`card` is null for big gin."""

    card: Card | None
    melds: Groups


class Declared(Play, frozen=True, kw_only=True, tag="declared"):
    """`groups` is empty when none were named and the referee found no valid grouping."""

    card: Card
    groups: Groups
    valid: bool


class Dropped(Play, frozen=True, kw_only=True, tag="dropped"):
    pass


class Staked(Play, frozen=True, kw_only=True, tag="bet"):
    ante: int
    bonus: int


class Raised(Play, frozen=True, kw_only=True, tag="raised"):
    pass


class Folded(Play, frozen=True, kw_only=True, tag="folded"):
    pass


class Resigned(Play, frozen=True, kw_only=True, tag="resigned"):
    pass


PLAYS: tuple[type[Play], ...] = (
    Drew, Took, Melded, LaidOff, Discarded, Passed, Knocked, Declared, Dropped, Staked, Raised, Folded, Resigned,
    Swapped,
)  # fmt: skip
