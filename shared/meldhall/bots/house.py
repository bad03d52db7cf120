"""The house bots by name, and which module plays which game."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Protocol

from meldhall.bots import basic, five_hundred, gin, indian, vegas
from meldhall.bots.turn import Strategy, Turn
from meldhall.names.spelling import HouseBot
from meldhall.rules.cards import quoted
from meldhall.stream.refusal import Refusal


class _Players(Protocol):
    def greedy(self, turn: Turn) -> str: ...
    def strong(self, turn: Turn) -> str: ...


_BY_GAME: dict[str, _Players] = {
    "basic": basic,
    "500": five_hundred,
    "vegas": vegas,
    "gin": gin,
    "indian": indian,
}
ENGINE_GAMES = ("gin",)


def at_random(turn: Turn) -> str:
    """Picks a kind of move and then one of that kind, so that a meld is not lost among eleven discards."""
    verbs = dict.fromkeys(move.partition(" ")[0] for move in turn.legal)
    verbs.pop("drop", None)  # or most hands of Indian Rummy would end before they began
    return turn.random.choice(turn.moves(turn.random.choice(list(verbs))))


def greedy(turn: Turn) -> str:
    """Does what looks best now, from its own cards and the table alone."""
    return _BY_GAME[turn.game.name].greedy(turn)


def strong(turn: Turn) -> str:
    """Remembers what has been discarded and taken, and weighs the risk of a discard."""
    return _BY_GAME[turn.game.name].strong(turn)


def master(turn: Turn) -> str:
    """Plays gin by the engine, and any other game as `strong`."""
    if turn.game.name not in ENGINE_GAMES:
        return strong(turn)
    from meldhall.bots.master import play  # only now, since it loads Numba

    return play(turn)


STRATEGIES: Mapping[str, Strategy] = MappingProxyType(
    {"random": at_random, "greedy": greedy, "strong": strong, "master": master}
)


def distinct_bots(rules: str) -> tuple[HouseBot, ...]:
    """Those worth choosing between in this game, the strongest first."""
    return ("master", "strong", "greedy", "random") if rules in ENGINE_GAMES else ("strong", "greedy", "random")


def strategy(name: str) -> Strategy:
    """The house bot of this name."""
    if name not in STRATEGIES:
        raise Refusal("unknown_bot", f"there is no bot {quoted(name)}; the house bots are {', '.join(STRATEGIES)}")
    return STRATEGIES[name]
