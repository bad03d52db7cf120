"""The house's players of Indian Rummy."""

from typing import cast

from meldhall.bots.indian_plan import Planner
from meldhall.bots.memory import Memory, chance_of_meld, neighbours
from meldhall.bots.sorting import loneliest
from meldhall.bots.turn import Turn
from meldhall.rules.cards import JOKER, Card, Cards, less
from meldhall.rules.indian import FULL_COUNT, PRICES, Indian
from meldhall.rules.plays import Took
from meldhall.rules.wild_melds import VALUES, arrange, is_wild, wild_rank, winning_discards

# Worths, in the unit of a plan: one card kept.
POINT = -0.04  # for each point that the hand would count now
WILD_CARD = 2.3
DRAW = 0.65  # what a draw is expected to gain, which a take must beat
FALLBACK = 0.5  # a spare card that may yet find partners
GIFT = 0.4  # a discard that the next player can meld
RIVALS_TAKE = -2.5  # another player has opened the hand with a take
PLAYABLE = 6.5  # A hand worth less loses more, on average, than a first drop costs.

MOST_DISCARDS_WEIGHED = 6

# The chance of having a card for a spare one to meld with.
UNSEEN = 0.07
IN_THE_PLAN = 0.4


def greedy(turn: Turn) -> str:
    """Takes a wild card or one that melds, discards its loneliest card, and declares as soon as it may."""
    if declarations := turn.moves("declare"):
        return declarations[0]
    wild = wild_rank(turn.board.wild or JOKER)
    if turn.board.phase == "draw":
        return "take" if "take" in turn.legal and _melds_at_once(turn.cards, turn.board.pile[-1], wild) else "draw"
    best = arrange(turn.cards, wild)
    choices = _choices(turn, best.deadwood, wild)
    if len(best.melds) < 2:  # Sets count for nothing until there are two runs.
        suit_mates = {card: _suit_mates(card, best.deadwood) for card in choices}
        choices = [card for card in choices if suit_mates[card] == min(suit_mates.values())]
    return "discard " + loneliest(choices, best.deadwood, VALUES, aces_high=True)


def strong(turn: Turn) -> str:
    """Works towards the nearest declaration while keeping its count low, and in a pool drops a hopeless hand."""
    if declarations := turn.moves("declare"):
        return declarations[0]
    wild, memory = wild_rank(turn.board.wild or JOKER), Memory(turn)
    return _opening(turn, wild, memory) if turn.board.phase == "draw" else "discard " + _discard(turn, wild, memory)


def _opening(turn: Turn, wild: str, memory: Memory) -> str:
    offered = turn.board.pile[-1:] if "take" in turn.legal else ()
    cards = turn.cards + offered
    if offered and (is_wild(offered[0], wild) or winning_discards(cards, wild)):
        return "take"
    planner = Planner(cards, wild, memory)
    move, worth = "draw", _worth(planner, turn.cards)
    if offered:
        shed = [card for card in _dispensable(planner, cards) if card not in offered]
        after = max([_worth(planner, less(cards, (card,))) for card in shed], default=worth) - DRAW
        if after > worth:
            move, worth = "take", after
    return "drop" if _should_drop(turn, worth, wild) else move


def _should_drop(turn: Turn, worth: float, wild: str) -> bool:
    """Only at the lower price, and only in a pool that the price does not put it out of."""
    game = cast(Indian, turn.game)
    if game.format != "pool" or any(play.seat == turn.seat for play in turn.plays):
        return False
    worth += WILD_CARD * sum(is_wild(card, wild) for card in turn.cards)
    worth += RIVALS_TAKE * any(isinstance(play, Took) for play in turn.plays)
    return worth < PLAYABLE and not game.is_out(turn.totals[turn.seat] + PRICES[game.target]["first drop"])


def _discard(turn: Turn, wild: str, memory: Memory) -> Card:
    cards = turn.cards
    planner = Planner(cards, wild, memory)
    chances = {card: copies * UNSEEN for card, copies in memory.unseen.items()}
    chances |= dict.fromkeys(cards, IN_THE_PLAN) | dict.fromkeys(planner.spare(cards), 1.0)

    def regret(card: Card) -> float:
        fallback = chance_of_meld(card, chances, aces_high=True) / cards.count(card)
        return FALLBACK * fallback + GIFT * memory.risk(card, aces_high=True) - _worth(planner, less(cards, (card,)))

    choices = _choices(turn, _dispensable(planner, cards), wild)
    return choices[0] if is_wild(choices[0], wild) else min(choices[:MOST_DISCARDS_WEIGHED], key=regret)


def _worth(planner: Planner, cards: Cards) -> float:
    return planner.plan(cards).worth + POINT * min(arrange(cards, planner.wild_rank).count, FULL_COUNT)


def _dispensable(planner: Planner, cards: Cards) -> Cards:
    """The loneliest of the cards that either the plan or the lowest count can do without."""
    either = dict.fromkeys(planner.spare(cards) + planner.naturals(arrange(cards, planner.wild_rank).deadwood))
    ranked = sorted(either, key=lambda card: (_suit_mates(card, cards), -VALUES.of_card(card)))
    return tuple(ranked[:MOST_DISCARDS_WEIGHED])


def _choices(turn: Turn, dispensable: Cards, wild: str) -> list[Card]:
    """What may sensibly be discarded: a card that is needed, or last of all a wild one, only for want of any other."""
    naturals = [card for card in turn.discardable if not is_wild(card, wild)]
    return [card for card in naturals if card in dispensable] or naturals or turn.discardable


def _melds_at_once(cards: Cards, top: Card, wild: str) -> bool:
    if is_wild(top, wild):
        return True
    before, after = arrange(cards, wild), arrange((*cards, top), wild)
    return len(after.deadwood) <= len(before.deadwood) and after.count <= before.count


def _suit_mates(card: Card, cards: Cards) -> int:
    return sum(other[1] == card[1] for other in neighbours(card, aces_high=True).intersection(cards))
