"""Which moves of a match show luck, and how much."""

from statistics import median

from meldhall.analysis.draws import deadwood_values, pile_value
from meldhall.luck.evidence import Luck, Sums, luck_of_top
from meldhall.rules.cards import Cards
from meldhall.rules.match import Match
from meldhall.rules.turns import PileHand


class MoveLuck:
    """Give it the moves of one match in order.

    A *choice* is a take from the pile, which is the luckier the worse the card that it leaves on top of the stock; or
    a draw although the pile's card is better than most of the stock. Nothing here may depend on the stock's order
    in deciding what counts.
    """

    def __init__(self) -> None:
        self._weighed: Cards = ()  # the stock at the last choice: its top card is no longer a fresh chance

    def of(self, before: Match, after: Match) -> Luck | None:
        """None unless the move between them is a draw or a choice."""
        hand, then = before.hand, after.hand
        if not (isinstance(hand, PileHand) and isinstance(then, PileHand) and hand.stock):
            return None
        stock, is_fresh = hand.stock, hand.stock != self._weighed
        if len(then.stock) < len(stock):
            values, passed = deadwood_values(before), pile_value(before)
            drawn = luck_of_top(values, stock)
            is_choice = is_fresh and passed is not None and passed > median(values[card] for card in stock)
            return Luck(drawn, drawn if is_choice else Sums())
        if len(then.pile) < len(hand.pile) and is_fresh:
            self._weighed = stock
            return Luck(choices=luck_of_top({card: -value for card, value in deadwood_values(before).items()}, stock))
        return None
