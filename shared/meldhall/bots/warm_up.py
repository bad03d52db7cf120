"""Calls all of the gin engine once, so that it is compiled. `python -m meldhall.bots.warm_up` does it ahead of need."""

from random import Random

from meldhall.bots.master import value_draws, value_moves
from meldhall.bots.turn import turn_of
from meldhall.engine.outlook import outlook
from meldhall.rules.cards import PACK
from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.rules.moves import Take


def warm_up() -> None:
    match = start(game("gin", {}), 2).dealt(1, PACK[::2] + PACK[1::2])
    turn, took = turn_of(match, 0, (), Random(0)), match.judge(0, Take())
    value_moves(turn)
    value_draws(turn, PACK[-1:])
    outlook(match.played(took), [took])


if __name__ == "__main__":
    warm_up()
