"""What the bots share in the games where melds go on the table."""

from typing import cast

from meldhall.bots.sorting import Sorter, loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import JOKER, Card, Cards
from meldhall.rules.jokers import readings, swaps
from meldhall.rules.melding import MeldingGame


def game_of(turn: Turn) -> MeldingGame:
    return cast(MeldingGame, turn.game)


def sorter_for(turn: Turn, cards: Cards) -> Sorter:
    game = game_of(turn)
    return Sorter(cards, turn.board.melds, game.card_values, game.aces_high)


def best_laying(turn: Turn, sorter: Sorter) -> str | None:
    """The next legal step towards putting down all that can be. A joker is worth any card, so a swap comes first."""
    if swapping := turn.moves("swap"):
        return swapping[0]
    melds, lay_offs = turn.moves("meld"), turn.moves("layoff")
    if not melds and not lay_offs:
        return None
    groups = sorter.groups(turn.cards)
    at_once = [move for move in melds if "," in move]  # listed only where melds are rationed, to go rummy
    planned = [move for move in melds if tuple(move.split()[1:]) in groups]
    fitting = [move for move in lay_offs if not any(len(group) > 2 and move.split()[1] in group for group in groups)]
    if JOKER not in turn.cards:
        return (at_once + planned + fitting + melds + lay_offs)[0]
    # Of a long meld with jokers only parts are listed. A joker goes where it is planned before it goes anywhere.
    parts = [move for move in melds if any(set(move.split()[1:]) <= set(group) for group in groups)]
    natural = [move for move in fitting if JOKER not in move]
    bridging = [move for move in lay_offs if any(move.split()[1] in group for group in groups)]
    return (at_once + planned + parts + natural + bridging + lay_offs + melds)[0]


def lay_and_discard(turn: Turn) -> str:
    """Puts down all that it can, and then discards its loneliest card."""
    game = game_of(turn)
    if len(turn.discardable) < len(turn.legal) and (laying := best_laying(turn, sorter_for(turn, turn.cards))):
        return laying
    return "discard " + loneliest(dispensable(turn), turn.cards, game.card_values, game.aces_high)


def dispensable(turn: Turn) -> list[Card]:
    """What may be discarded: a joker only for want of any other card."""
    allowed = turn.discardable
    return [card for card in allowed if card != JOKER] or allowed


def top_wins_a_joker(turn: Turn) -> bool:
    """Is the pile's top card a joker, or one that can be swapped for a joker?"""
    return turn.top == JOKER or (game_of(turn).swap_jokers and any(turn.top in swaps(m) for m in turn.board.melds))


def top_leaves_no_discard(turn: Turn) -> bool:
    """Where the last card must be discarded, a card that melds with the last two is of no use."""
    game, cards = game_of(turn), turn.cards + turn.board.pile[-1:]
    return game.last_discard == "required" and len(cards) == 3 and bool(readings(cards, game.aces_high))


def fewest_held_by_others(turn: Turn) -> int:
    return min(spot.holds for seat, spot in enumerate(turn.board.spots) if seat != turn.seat and not spot.out)
