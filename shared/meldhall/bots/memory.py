"""What a seat can work out about the cards that it cannot see, from all that has been discarded and taken."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import chain

from meldhall.bots.turn import Turn
from meldhall.rules.cards import JOKER, PACK, Card
from meldhall.rules.melds import threes_with
from meldhall.rules.plays import Declared, Discarded, Drew, LaidOff, Melded, Swapped, Took
from meldhall.rules.ruleset import left_of

# How much likelier a player is to hold a card, once seen to take, pass over or discard one that melds with it.
AFTER_A_TAKE = 2.5
AFTER_A_PASS = 0.8
AFTER_A_DISCARD = 0.6
STILL_WANTED = 0.15  # how often a player who has let a card go has a use for its twin, or for it again


class Memory:
    """`unseen` counts each card's copies that may still be drawn. `next_holds` is the chance that the player who is
    offered this seat's discard holds the card."""

    def __init__(self, turn: Turn) -> None:
        board = turn.board
        known, hints = _watched(turn)
        seen = Counter(chain(turn.cards, board.pile, *board.melds, *known, [board.wild] if board.wild else []))
        packs = len(turn.game.pack(sum(spot.out != "not_dealt" for spot in board.spots))) // len(PACK)
        self.unseen = {card: packs - seen.get(card, 0) for card in PACK}

        after = left_of(turn.seat, tuple([seat for seat, spot in enumerate(board.spots) if not spot.out]))
        odds: dict[Card, float] = dict(self.unseen)
        for card, factor in hints[after].items():
            for neighbour in neighbours(card, aces_high=False):
                odds[neighbour] *= factor
        share = (board.spots[after].holds - len(known[after])) / (sum(odds.values()) or 1)
        self.next_holds = {card: min(odd * share, 0.9) for card, odd in odds.items()} | dict.fromkeys(known[after], 1.0)
        self._let_go = {card for card, factor in hints[after].items() if factor < 1}
        self._to_hand = self.next_holds | dict.fromkeys(board.pile, 1.0) if board.spread else self.next_holds

    def risk(self, discard: Card, aces_high: bool) -> float:
        """The chance that the next player can meld a discard, with cards of a spread pile if need be."""
        return chance_of_meld(discard, self._to_hand, aces_high) * (STILL_WANTED if discard in self._let_go else 1)


def _watched(turn: Turn) -> tuple[list[list[Card]], list[dict[Card, float]]]:
    """For each other seat: the cards that it took and still holds, and the hint that it last gave about each card."""
    known: list[list[Card]] = [[] for _ in turn.board.spots]
    hints: list[dict[Card, float]] = [{} for _ in turn.board.spots]
    for before, play in zip((None, *turn.plays), turn.plays, strict=False):
        held, hinted = known[play.seat], hints[play.seat]
        if play.seat == turn.seat:
            continue
        if isinstance(play, Took):
            held.append(play.card)
            hinted[play.card] = AFTER_A_TAKE
        elif isinstance(play, Drew) and isinstance(before, Discarded):
            hinted[before.card] = AFTER_A_PASS
        elif isinstance(play, Discarded | Declared):
            hinted[play.card] = AFTER_A_DISCARD
            if play.card in held:
                held.remove(play.card)
        elif isinstance(play, Melded | LaidOff):
            held += play.took
            for card in chain(*play.melds) if isinstance(play, Melded) else play.cards:
                hinted.pop(card, None)  # All can now see what it was for.
                if card in held:
                    held.remove(card)
        elif isinstance(play, Swapped):
            held.append(JOKER)
            hinted.pop(play.card, None)
            if play.card in held:
                held.remove(play.card)
    return known, hints


@cache
def partners(card: Card, aces_high: bool) -> tuple[tuple[Card, Card], ...]:
    """The pairs of cards that make a meld with this one."""
    others = [[other for other in three.cards if other != card] for three in threes_with(card, aces_high)]
    return tuple((first, second) for first, second in others)


@cache
def neighbours(card: Card, aces_high: bool) -> frozenset[Card]:
    """The cards that can be in a meld of three with this one."""
    return frozenset(other for pair in partners(card, aces_high) for other in pair)


def chance_of_meld(card: Card, chances: Mapping[Card, float], aces_high: bool) -> float:
    """The chance that a card finds two partners, given the chance of having each other card."""
    none = 1.0
    for first, second in partners(card, aces_high):
        none *= 1 - chances[first] * chances[second]
    return 1 - none
