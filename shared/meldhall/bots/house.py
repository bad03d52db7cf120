"""The house bots by name."""

from collections.abc import Mapping

from meldhall.bots import basic
from meldhall.bots.turn import Strategy, Turn
from meldhall.refusal import Refusal


def at_random(turn: Turn) -> str:
    """Picks a kind of move and then a move of that kind, so that one meld is not lost among eleven discards."""
    verbs = list(dict.fromkeys(move.partition(" ")[0] for move in turn.legal))
    return turn.random.choice(turn.moves(turn.random.choice(verbs)))


def greedy(turn: Turn) -> str:
    return basic.greedy(turn) if turn.game.name == "basic" else at_random(turn)


STRATEGIES: Mapping[str, Strategy] = {"random": at_random, "greedy": greedy, "strong": greedy}


def strategy(name: str) -> Strategy:
    """The house bot of this name."""
    if name not in STRATEGIES:
        raise Refusal("unknown_bot", f"there is no bot called {name[:40]!r}; the house has {', '.join(STRATEGIES)}")
    return STRATEGIES[name]
