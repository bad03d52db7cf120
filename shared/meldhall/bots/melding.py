"""What the bots share in the games where melds go on the table."""

from typing import cast

from meldhall.bots.sorting import Sorter, loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import Cards
from meldhall.rules.melding import MeldingGame


def sorter_for(turn: Turn, cards: Cards) -> Sorter:
    game = cast(MeldingGame, turn.game)
    return Sorter(cards, turn.board.melds, game.values, game.aces_high)


def best_laying(turn: Turn, sorter: Sorter) -> str | None:
    """The next legal step towards putting down all that can be."""
    melds, lay_offs = turn.moves("meld"), turn.moves("layoff")
    if not melds and not lay_offs:
        return None
    groups = sorter.groups(turn.cards)
    at_once = [move for move in melds if "," in move]  # listed only where melds are rationed, to go rummy
    planned = [move for move in melds if tuple(move.split()[1:]) in groups]
    fitting = [move for move in lay_offs if not any(len(group) > 2 and move.split()[1] in group for group in groups)]
    return (at_once + planned + fitting + melds + lay_offs)[0]


def lay_and_discard(turn: Turn) -> str:
    """Puts down all that it can, and then discards its loneliest card."""
    game, allowed = cast(MeldingGame, turn.game), turn.discardable
    if len(allowed) < len(turn.legal) and (laying := best_laying(turn, sorter_for(turn, turn.cards))):
        return laying
    return "discard " + loneliest(allowed, turn.cards, game.values, game.aces_high)


def fewest_held_by_others(turn: Turn) -> int:
    return min(spot.holds for seat, spot in enumerate(turn.board.spots) if seat != turn.seat and not spot.out)
