"""The house's players of Vegas Three Card Rummy."""

from meldhall.bots.turn import Turn
from meldhall.rules.vegas import count_of

RAISE_ON = 20  # A raise beats a fold on every hand that counts this or less, and on no other.
BETTER_HALF = 17  # About half of all hands count this or less.


def greedy(turn: Turn) -> str:
    """Bets a twentieth of its chips or so, and raises on the better half of its hands."""
    if turn.board.phase == "raise":
        return "raise" if count_of(turn.cards).count <= BETTER_HALF else "fold"
    plain = [bet for bet in turn.legal if "bonus" not in bet]
    return min(plain, key=lambda bet: abs(20 * int(bet.split()[1]) - turn.totals[turn.seat]))


def strong(turn: Turn) -> str:
    """Loses the least that can be expected: every bet favours the house, so it makes the smallest."""
    if turn.board.phase == "raise":
        return "raise" if count_of(turn.cards).count <= RAISE_ON else "fold"
    return f"bet {turn.game.options['min_bet']}"
