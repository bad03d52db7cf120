"""The declaration that a hand of Indian Rummy is nearest to.

The referee's search asks what a hand counts now. This one asks how many of its cards could stay until it is declared.
"""

from functools import cache
from typing import NamedTuple

from meldhall.bots.memory import Memory, neighbours
from meldhall.rules.cards import Cards, less
from meldhall.rules.melds import Shape, as_meld, mask_of, open_ends, runs_within
from meldhall.rules.solver import masks_of, without
from meldhall.rules.wild_melds import LONGEST_PIECE, gapped_shapes, naturals_of

DECLARED = 13
MOST_POSITIONS = 500  # Past this many the search follows only its first choices, to keep a tangled hand quick.

# A plan is worth 1 for each card that it keeps, wild ones aside, and besides:
PURE_RUN = 1.3
RUN_STILL_DUE = -0.25
GAP = -0.35
OUT = 0.045  # for each unseen card that would fill a gap or lengthen a meld
OUT_TO_A_PURE_RUN = 0.2  # the same, while the hand has no pure run


class HandPlan(NamedTuple):
    worth: float
    cards: Cards


class Planner:
    """Plans for these cards, or for any part of them."""

    def __init__(self, cards: Cards, wild_rank: str, memory: Memory) -> None:
        self.wild_rank, self._unseen = wild_rank, memory.unseen
        self._known: dict[tuple[int, int, int, int], HandPlan] = {}
        self._starting_at: dict[int, list[tuple[Shape, float]]] = {}
        has_pure_run = bool(runs_within(mask_of(cards), aces_high=True))
        for shape in sorted(gapped_shapes(mask_of(self.naturals(cards))), key=lambda shape: shape.wilds):
            if shape.wilds <= 1:
                worth = self._worth(shape, OUT_TO_A_PURE_RUN if shape.is_run and not has_pure_run else OUT)
                self._starting_at.setdefault(shape.mask & -shape.mask, []).append((shape, worth))

    def naturals(self, cards: Cards) -> Cards:
        return naturals_of(cards, self.wild_rank)

    def plan(self, cards: Cards) -> HandPlan:
        held, twins = masks_of(self.naturals(cards))
        plans = []
        for run in runs_within(mask_of(cards), aces_high=True):
            if len(run.cards) <= LONGEST_PIECE:
                rest = self._best(*without(held, twins, run.mask), DECLARED - len(run.cards), runs_due=1)
                plans.append(
                    HandPlan(PURE_RUN + self._worth(run, OUT) + rest.worth, self.naturals(run.cards) + rest.cards)
                )
        return max(plans) if plans else self._best(held, twins, DECLARED, runs_due=2)

    def spare(self, cards: Cards) -> Cards:
        """The cards, wild ones aside, that the best plan has no place for."""
        return less(self.naturals(cards), self.plan(cards).cards)

    def _worth(self, shape: Shape, per_out: float) -> float:
        outs = sum([self._unseen[card] for card in self.naturals(_wanted_by(shape))])
        return len(self.naturals(shape.cards)) + per_out * outs + GAP * shape.wilds

    def _best(self, held: int, twins: int, room: int, runs_due: int) -> HandPlan:
        """`room` is how many of the 13 places are free; a gap takes one too."""
        while held and (lowest := held & -held) not in self._starting_at:
            held ^= lowest
        if not held or room < 3:
            unstarted = room // 3  # Any one card can start each of these melds.
            return HandPlan(unstarted + RUN_STILL_DUE * runs_due - (runs_due > unstarted), ())
        key = held, twins & held, room, runs_due
        if key not in self._known:
            plans = []
            for shape, worth in self._starting_at[lowest]:
                if shape.mask & held == shape.mask and (left := room - len(shape.cards) - shape.wilds) >= 0:
                    rest = self._best(*without(held, twins, shape.mask), left, max(runs_due - shape.is_run, 0))
                    plans.append(HandPlan(worth + rest.worth, shape.cards + rest.cards))
                    if len(self._known) > MOST_POSITIONS:
                        break
            else:
                plans.append(self._best(*without(held, twins, lowest), room, runs_due))
            self._known[key] = max(plans)
        return self._known[key]


@cache
def _wanted_by(shape: Shape) -> Cards:
    """The cards that would fill a shape's one gap, or lengthen it if it has none."""
    if not shape.wilds:
        return open_ends(shape.cards, aces_high=True)
    near = frozenset().union(*[neighbours(card, aces_high=True) for card in shape.cards])
    return tuple(card for card in near if as_meld((*shape.cards, card), aces_high=True))
