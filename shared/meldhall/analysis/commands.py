"""What the analyst is asked."""

from hashlib import sha256
from typing import ClassVar

from msgspec import json

from meldhall.analysis.scored_hands import ScoredHand
from meldhall.stream.command import Command, Order
from meldhall.stream.event import Role


class Analyse(Command, frozen=True, tag="analyse"):
    role: ClassVar[Role] = "analyst"
    hand: ScoredHand


def order_for(hand: ScoredHand) -> Order[Command]:
    """It is for no stream. In place of an id it has a hash of the hand, by which its analysis is announced and kept."""
    return Order(Analyse.role, sha256(json.encode(hand)).hexdigest()[:32], Analyse(hand))
