"""The tie-breaks, each as one term a round."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from meldhall.tournament.plan import TieBreak
from meldhall.tournament.scores import POINT, Outing


class Card(Struct, frozen=True, gc=False):
    """A player's rounds, and for each the strength of the opposition: null while the match is in play."""

    player: int
    outings: tuple[Outing, ...]
    score: int
    opposition: tuple[int | None, ...]


class Tally(Struct, frozen=True, gc=False):
    """A term is null where a round adds nothing, and `dropped` is the index of the one left out.

    `total` is null where the tie-break does not apply.
    """

    total: int | None
    terms: tuple[int | None, ...]
    dropped: int | None = None


def card(player: int, outings: tuple[Outing, ...], score: int, worth: Mapping[int, int]) -> Card:
    """`worth` is each player's score as their opponents count it. A round that was not played counts one's own."""
    opposition: list[int | None] = []
    for outing in outings:
        if outing.faced:
            total = 0
            for opponent, _ in outing.faced:
                total += worth[opponent]
            opposition.append(total // len(outing.faced))
        else:
            opposition.append(None if outing.how == "playing" else score)
    return Card(player, outings, score, tuple(opposition))


def tallies(name: TieBreak, tied: Sequence[Card], lowest_wins: bool) -> list[Tally]:
    """The tie-break for each of some players who are level so far."""
    match name:
        case "buchholz":
            return [_summed(each.opposition) for each in tied]
        case "buchholz-cut1":
            return [_less_lowest(each.opposition) for each in tied]
        case "sonneborn-berger":
            return [_summed(_weighted(each)) for each in tied]
        case "spread":
            sign = -1 if lowest_wins else 1
            return [_summed([sign * one.spread if one.faced else None for one in each.outings]) for each in tied]
        case "head-to-head":
            return _among(tied)


def _weighted(each: Card) -> list[int | None]:
    return [term and term * outing.points // POINT for term, outing in zip(each.opposition, each.outings, strict=True)]


def _among(tied: Sequence[Card]) -> list[Tally]:
    players = {each.player for each in tied}
    if len(tied) < 2 or any(len(players & _opponents(each)) < len(tied) - 1 for each in tied):
        return [Tally(None, (None,) * len(each.outings)) for each in tied]
    found = []
    for each in tied:
        results = ([won for opponent, won in outing.faced if opponent in players] for outing in each.outings)
        found.append(_summed([sum(won) if won else None for won in results]))
    return found


def _opponents(each: Card) -> set[int]:
    return {opponent for outing in each.outings for opponent, _ in outing.faced}


def _summed(terms: Sequence[int | None]) -> Tally:
    return Tally(sum(filter(None, terms)), tuple(terms))


def _less_lowest(terms: tuple[int | None, ...]) -> Tally:
    counted = [term for term in terms if term is not None]
    if not counted:
        return _summed(terms)
    lowest = min(counted)
    return Tally(sum(counted) - lowest, terms, terms.index(lowest))
