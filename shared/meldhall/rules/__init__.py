"""The five games as immutable values, with no I/O and no randomness."""

from meldhall.rules.games import GAMES, catalogue, game, options_from_text
from meldhall.rules.match import Match, start
from meldhall.rules.notation import move_of, parse_move, write_move
from meldhall.rules.ruleset import Game

__all__ = [
    "GAMES",
    "Game",
    "Match",
    "catalogue",
    "game",
    "move_of",
    "options_from_text",
    "parse_move",
    "start",
    "write_move",
]
