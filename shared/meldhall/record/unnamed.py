"""Cards that were drawn though no line of the record names them, so that pack order stands in for the truth."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from msgspec import Struct
from msgspec.structs import replace

from meldhall.rules.board import Score
from meldhall.rules.cards import Card
from meldhall.rules.plays import Seat

MOST_NAMED = 6  # in one warning


class UnnamedCard(Struct, frozen=True):
    """`card` stands for what was drawn at `line`. It is `counted` in its hand's score, or held in the hand in play."""

    hand: int
    line: int
    seat: Seat
    card: Card
    counted: bool = False


def still_unnamed(drawn: Iterable[UnnamedCard], seat: Seat, held: Iterable[Card]) -> list[UnnamedCard]:
    """Without those of the seat's that are not among `held`: the move that played one has named it."""
    left, kept = Counter(held), []
    for each in drawn:
        if each.seat == seat:
            left[each.card] -= 1
        if each.seat != seat or left[each.card] >= 0:
            kept.append(each)
    return kept


def counted_in(score: Score, drawn: Iterable[UnnamedCard]) -> list[UnnamedCard]:
    on_sheet = {(line.seat, card) for line in score.sheet for card in chain(*line.melds, line.laid_off, line.deadwood)}
    return [replace(each, counted=True) for each in drawn if (each.seat, each.card) in on_sheet]


def warnings_of(unnamed: Iterable[UnnamedCard], players: Sequence[str]) -> Iterator[tuple[int, str]]:
    """One for each hand, with the line of its first such draw."""
    for hand, group in groupby(unnamed, lambda each: each.hand):
        drawn = list(group)
        told = [f"{each.card} for {players[each.seat]}'s draw at line {each.line}" for each in drawn[:MOST_NAMED]]
        if more := len(drawn) - len(told):
            told.append(f"and {more} more")
        subject = f"The score of hand {hand} counts" if drawn[0].counted else f"Hand {hand} shows"
        cards = "a card" if len(drawn) == 1 else f"{len(drawn)} cards"
        guess = f"{subject} {cards} that no line names, taken in pack order: {', '.join(told)}"
        yield drawn[0].line, f'{guess}. Name what was drawn in a "stock:" or "reshuffle:" line'
