"""The five games as immutable values, with no I/O and no randomness.

Of `Game` and `Match` only the members that the manual lists are promised; the others are how a game is written and
ruled on. A `Move` is only to be passed on: `parse_move` makes one, and `write_move` tells what it is.
"""

from meldhall.rules.board import Arrangement, Board, Exposed, Line, Score, Spot
from meldhall.rules.games import GAMES, game, options_from_text
from meldhall.rules.match import Match, start
from meldhall.rules.moves import Move
from meldhall.rules.notation import move_of, parse_move, write_move
from meldhall.rules.plays import (
    Declared,
    Discarded,
    Drew,
    Dropped,
    Folded,
    Knocked,
    LaidOff,
    Melded,
    Passed,
    Play,
    Raised,
    Resigned,
    Staked,
    Swapped,
    Took,
)
from meldhall.rules.ruleset import Game
from meldhall.stream.refusal import Refusal

__all__ = [
    "GAMES",
    "Arrangement",
    "Board",
    "Declared",
    "Discarded",
    "Drew",
    "Dropped",
    "Exposed",
    "Folded",
    "Game",
    "Knocked",
    "LaidOff",
    "Line",
    "Match",
    "Melded",
    "Move",
    "Passed",
    "Play",
    "Raised",
    "Refusal",
    "Resigned",
    "Score",
    "Spot",
    "Staked",
    "Swapped",
    "Took",
    "game",
    "move_of",
    "options_from_text",
    "parse_move",
    "start",
    "write_move",
]
