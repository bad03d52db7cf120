"""The tie-breaks, each as one term a round."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from meldhall.tournament.plan import TieBreak
from meldhall.tournament.scores import POINT, Outing


class Card(Struct, frozen=True, gc=False):
    """A player's rounds. `worth` is their score as opponents count it: rounds after withdrawing are half a point."""

    player: int
    outings: tuple[Outing, ...]
    score: int
    worth: int


class Tally(Struct, frozen=True, gc=False):
    """A term is null where a round adds nothing, and `dropped` is the index of the one left out.

    `total` is null where the tie-break does not apply.
    """

    total: int | None
    terms: tuple[int | None, ...]
    dropped: int | None = None


def tallies(name: TieBreak, tied: Sequence[Card], cards: Mapping[int, Card]) -> list[Tally]:
    """The tie-break for each of some players who are level so far."""
    match name:
        case "buchholz":
            return [_summed(_opposition(card, cards)) for card in tied]
        case "buchholz-cut1":
            return [_less_lowest(_opposition(card, cards)) for card in tied]
        case "sonneborn-berger":
            return [_summed(_weighted(card, _opposition(card, cards))) for card in tied]
        case "spread":
            return [_summed([each.spread if each.faced else None for each in card.outings]) for card in tied]
        case "head-to-head":
            return _among(tied)


def _opposition(card: Card, cards: Mapping[int, Card]) -> list[int | None]:
    terms: list[int | None] = []
    for outing in card.outings:
        if outing.faced:
            terms.append(sum([cards[opponent].worth for opponent, _ in outing.faced]) // len(outing.faced))
        else:
            terms.append(None if outing.how == "playing" else card.score)
    return terms


def _weighted(card: Card, terms: Sequence[int | None]) -> list[int | None]:
    return [term and term * outing.points // POINT for term, outing in zip(terms, card.outings, strict=True)]


def _among(tied: Sequence[Card]) -> list[Tally]:
    players = {card.player for card in tied}
    if len(tied) < 2 or any(len(players & _opponents(card)) < len(tied) - 1 for card in tied):
        return [Tally(None, (None,) * len(card.outings)) for card in tied]
    found = []
    for card in tied:
        results = ([won for opponent, won in outing.faced if opponent in players] for outing in card.outings)
        found.append(_summed([sum(won) if won else None for won in results]))
    return found


def _opponents(card: Card) -> set[int]:
    return {opponent for outing in card.outings for opponent, _ in outing.faced}


def _summed(terms: Sequence[int | None]) -> Tally:
    return Tally(sum(filter(None, terms)), tuple(terms))


def _less_lowest(terms: Sequence[int | None]) -> Tally:
    counted = [term for term in terms if term is not None]
    if not counted:
        return _summed(terms)
    return Tally(sum(counted) - min(counted), tuple(terms), terms.index(min(counted)))
