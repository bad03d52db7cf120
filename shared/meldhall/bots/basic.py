"""The house's players of Rummy."""

from meldhall.bots.turn import Turn
from meldhall.rules.cards import RANKS, Card, Cards


def greedy(turn: Turn) -> str:
    """Plays all it can, and throws the card with the fewest partners."""
    if plays := turn.moves("meld") or turn.moves("layoff"):
        return max(plays, key=len)
    if cards := turn.discardable:
        return "discard " + min(cards, key=lambda card: (_partners(card, turn.cards), -RANKS.index(card[0])))
    if "take" in turn.legal and turn.top and sum(card[0] == turn.top[0] for card in turn.cards) >= 2:
        return "take"
    return "draw" if "draw" in turn.legal else turn.legal[0]


def _partners(card: Card, cards: Cards) -> int:
    rank = RANKS.index(card[0])
    return sum(o[0] == card[0] or (o[1] == card[1] and abs(RANKS.index(o[0]) - rank) <= 2) for o in cards)
