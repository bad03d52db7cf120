"""The house's players of Indian Rummy."""

from meldhall.bots.memory import Memory, chance_of_meld, neighbours, partners
from meldhall.bots.sorting import loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import JOKER, Card, Cards, less
from meldhall.rules.melds import mask_of, runs_within
from meldhall.rules.wild_melds import VALUES, arrange, is_wild

REACH = 0.12
RUN_FIRST = 0.15
RUN_SECOND = 0.6
POINT = 0.01
GIFT = 0.15
DROP = 0
TAKE = 0.3


def greedy(turn: Turn) -> str:
    """Takes a wild card or one that lowers its count, discards its loneliest card, and declares as soon as it may."""
    if declarations := turn.moves("declare"):
        return declarations[0]
    wild = _wild_rank(turn)
    if turn.board.phase == "draw":
        return "take" if "take" in turn.legal and _helps(turn.cards, turn.board.pile[-1], wild) else "draw"
    best = arrange(turn.cards, wild)
    choices = _choices(turn, best.deadwood, wild)
    if len(best.melds) >= 2:
        return "discard " + loneliest(choices, best.deadwood, VALUES, aces_high=True)
    # Sets count for nothing until there are two runs.
    suit_mates = {
        card: sum(o[1:] == card[1:] for o in neighbours(card, True).intersection(best.deadwood)) for card in choices
    }
    fewest = min(suit_mates.values())
    return "discard " + loneliest([card for card in choices if suit_mates[card] == fewest], best.deadwood, VALUES, True)


def strong(turn: Turn) -> str:
    if declarations := turn.moves("declare"):
        return declarations[0]
    wild = _wild_rank(turn)
    if turn.board.phase == "draw":
        if DROP and not any(play.seat == turn.seat for play in turn.plays):
            if not runs_within(mask_of(turn.cards), True) and sum(is_wild(c, wild) for c in turn.cards) < DROP:
                return "drop"
        return "take" if "take" in turn.legal and _helps(turn.cards, turn.board.pile[-1], wild) else "draw"
    memory = Memory(turn)
    best = arrange(turn.cards, wild)
    choices = _choices(turn, best.deadwood, wild)
    sets = (RUN_FIRST, RUN_SECOND, 1)[min(len(best.melds), 2)]
    coming = {card: copies * REACH for card, copies in memory.unseen.items()}

    def cost(discard):
        loose = less(best.deadwood, (discard,)) if discard in best.deadwood else best.deadwood
        chances = coming | dict.fromkeys(loose, 1.0)
        total = 0.0
        for card in loose:
            if not is_wild(card, wild):
                stays = 1.0
                for a, b in partners(card, True):
                    stays *= 1 - chances[a] * chances[b] * (sets if a[0] == b[0] else 1)
                total += stays * (1 + POINT * VALUES.of_card(card)) + (
                    TAKE * (1 - stays) if loose.count(card) > 1 else 0
                )
        return total + GIFT * chance_of_meld(discard, memory.next_holds, True)

    return "discard " + min(choices, key=cost)


def _helps(cards: Cards, top: Card, wild: str) -> bool:
    if is_wild(top, wild):
        return True
    before, after = arrange(cards, wild), arrange((*cards, top), wild)
    return len(after.deadwood) <= len(before.deadwood) and after.count <= before.count


def _choices(turn: Turn, deadwood: Cards, wild: str) -> list[Card]:
    """What may sensibly be discarded: never a wild card, and a melded one only if nothing else is left."""
    naturals = [card for card in turn.discardable if not is_wild(card, wild)]
    return [card for card in naturals if card in deadwood] or naturals or turn.discardable


def _wild_rank(turn: Turn) -> str:
    return "A" if turn.board.wild in (JOKER, None) else turn.board.wild[0]
