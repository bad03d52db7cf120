"""What a seat can work out about the cards that it cannot see, from all that has been discarded and taken."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from meldhall.bots.turn import Turn
from meldhall.rules.cards import PACK, Card
from meldhall.rules.melds import threes_with
from meldhall.rules.plays import Discarded, LaidOff, Melded, Seat, Took
from meldhall.rules.ruleset import left_of

# How much likelier a player is to hold a card, once seen to take or to discard one that melds with it.
AFTER_A_TAKE = 2.0
AFTER_A_DISCARD = 0.5


class Memory:
    """`unseen` counts each card's copies that may still be drawn. `next_holds` is the chance that the player who is
    offered this seat's discard holds the card."""

    def __init__(self, turn: Turn) -> None:
        board = turn.board
        known, hints = _watched(turn)
        seen = Counter([*turn.cards, *board.pile, *sum(board.melds, ()), *[card for held in known for card in held]])
        seen.update([board.wild] if board.wild else [])
        copies = len(turn.game.pack(sum(spot.out != "not_dealt" for spot in board.spots))) // len(PACK)
        self.unseen = {card: copies - seen.get(card, 0) for card in PACK}

        after = left_of(turn.seat, tuple([seat for seat, spot in enumerate(board.spots) if not spot.out]))
        odds = dict[Card, float](self.unseen)
        for card, factor in hints[after]:
            for neighbour in neighbours(card):
                odds[neighbour] *= factor
        share = (board.spots[after].holds - len(known[after])) / (sum(odds.values()) or 1)
        self.next_holds = {card: min(odd * share, 0.9) for card, odd in odds.items()} | dict.fromkeys(known[after], 1.0)


def _watched(turn: Turn) -> tuple[list[list[Card]], list[list[tuple[Card, float]]]]:
    """For each other seat: the cards that it took and still holds, and the hints that it gave."""
    seats: range = range(len(turn.board.spots))
    known: list[list[Card]] = [[] for _ in seats]
    hints: list[list[tuple[Card, float]]] = [[] for _ in seats]
    for play in turn.plays:
        seat: Seat = play.seat
        if seat == turn.seat:
            continue
        if isinstance(play, Took):
            known[seat].append(play.card)
            hints[seat].append((play.card, AFTER_A_TAKE))
        elif isinstance(play, Discarded):
            hints[seat].append((play.card, AFTER_A_DISCARD))
            if play.card in known[seat]:
                known[seat].remove(play.card)
        elif isinstance(play, Melded | LaidOff):
            known[seat] += play.took
            for card in sum(play.melds, ()) if isinstance(play, Melded) else play.cards:
                if card in known[seat]:
                    known[seat].remove(card)
                    hints[seat] = [hint for hint in hints[seat] if hint[0] != card]  # now we know what it was for
    return known, hints


@cache
def partners(card: Card, aces_high: bool) -> tuple[tuple[Card, Card], ...]:
    """The pairs of cards that make a meld with this one."""
    others = [[other for other in three.cards if other != card] for three in threes_with(card, aces_high)]
    return tuple((first, second) for first, second in others)


@cache
def neighbours(card: Card, aces_high: bool = False) -> frozenset[Card]:
    """The cards that can be in a meld of three with this one."""
    return frozenset(other for pair in partners(card, aces_high) for other in pair)


def chance_of_meld(card: Card, chances: Mapping[Card, float], aces_high: bool) -> float:
    """The chance that a card finds two partners, given the chance of having each other card."""
    none = 1.0
    for first, second in partners(card, aces_high):
        none *= 1 - chances[first] * chances[second]
    return 1 - none
