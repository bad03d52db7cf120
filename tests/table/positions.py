"""The positions of a hand that bots play."""

from random import Random

from meldhall.bots import strategy, turn_of
from tests.table.felt import Felt


def positions(rules, seed, choose=None, seats=2, **options):
    """The table before each move of its one hand."""
    felt = Felt(rules, [f"Player {seat}" for seat in range(seats)], {"max_hands": 1, **options}, seed).dealt()
    while felt.table.stage == "move":
        yield felt.table
        move = (choose or strategy("greedy"))(turn_of(felt.table.match, felt.mover, felt.table.plays, Random(seed)))
        felt.move(move)
