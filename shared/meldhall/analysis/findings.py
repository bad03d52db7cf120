"""What an analysis says. It holds no name, and its figures are in the game's points or chips."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from meldhall.rules.cards import Card
from meldhall.rules.plays import Seat

Method = Literal["engine", "exact", "strong"]


class GradedMove(Struct, frozen=True):
    """A move for which there was another. `loss` is what it is expected to lose to `best`, give or take `error`.

    With the method `strong`, `best` is only what that bot would have played, and those two are null.
    """

    seq: int
    seat: Seat
    move: str
    best: str
    loss: float | None
    error: float | None
    mistake: bool


class UngradedMove(Struct, frozen=True):
    """The clock made it, or the seat had drawn a card that the record does not name."""

    seq: int
    seat: Seat
    why: Literal["timed_out", "unnamed_card"]


class CardLuck(Struct, frozen=True):
    """How much better than the mean the seat's deal was, or its draw of `card`, or the house's cards for it."""

    seq: int
    seat: Seat
    kind: Literal["deal", "draw", "house"]
    card: Card | None
    luck: float


class WinChance(Struct, frozen=True):
    """That seat 0 wins the match, after this entry."""

    seq: int
    win: float


class SkillAndLuck(Struct, frozen=True):
    """One seat's sums. `agreed` counts the decisions at which it made the best move."""

    decisions: int
    agreed: int
    mistakes: int
    loss: float | None
    deal_luck: float | None
    later_luck: float


class HandAnalysis(Struct, frozen=True):
    """From the deal at `first_seq` to the score at `last_seq`. Of a hand that is `too_long` nothing is said."""

    hand: int
    first_seq: int
    last_seq: int
    method: Method
    decisions: tuple[GradedMove, ...]
    ungraded: tuple[UngradedMove, ...]
    luck: tuple[CardLuck, ...]
    chances: tuple[WinChance, ...]
    seats: tuple[SkillAndLuck, ...]
    too_long: bool


class Analysis(Struct, frozen=True):
    """Some of the `scored` hands. If there are more, or some are not ready yet, ask again from `next`."""

    scored: int
    hands: list[HandAnalysis]
    next: int | None


def rounded(figure: float, places: int = 2) -> float:
    return round(figure, places) + 0.0  # which makes -0.0 into 0.0


def skill_and_luck(
    method: Method, seat: Seat, decisions: Sequence[GradedMove], luck: Sequence[CardLuck]
) -> SkillAndLuck:
    own = [each for each in decisions if each.seat == seat]
    loss = rounded(sum(each.loss or 0 for each in own))
    deal = rounded(sum(each.luck for each in luck if each.seat == seat and each.kind == "deal"))
    return SkillAndLuck(
        decisions=len(own),
        agreed=sum(each.move == each.best for each in own),
        mistakes=sum(each.mistake for each in own),
        loss=None if method == "strong" else loss,
        deal_luck=None if method == "strong" else deal,
        later_luck=rounded(sum(each.luck for each in luck if each.seat == seat and each.kind != "deal")),
    )
