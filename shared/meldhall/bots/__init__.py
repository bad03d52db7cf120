"""Strategies over a seat's view. A bot is a function from a `Turn` to one move in notation."""

from meldhall.bots.house import STRATEGIES, strategy
from meldhall.bots.turn import Strategy, Turn, turn_of

__all__ = ["STRATEGIES", "Strategy", "Turn", "strategy", "turn_of"]
