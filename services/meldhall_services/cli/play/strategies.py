"""A bot named on the command line: one of the house's, or `module:function`."""

import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from meldhall.bots import Strategy, strategy
from meldhall.bots.house import ENGINE_GAMES
from meldhall.stream.refusal import Refusal
from meldhall.worker.engine_loading import engine_loaded


def load_strategy(name: str) -> Strategy:
    """The module is looked for in the current folder too, as `python -m` would."""
    module, colon, function = name.partition(":")
    if not colon:
        try:
            return strategy(name)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{refusal}; give your own as module:function, such as mybot:choose") from None
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        found: Strategy | None = getattr(import_module(module.removesuffix(".py")), function, None)
    except (ImportError, ValueError, TypeError) as error:
        raise Refusal("unknown_bot", f"The bot {name} cannot be loaded: {error}") from None
    if not callable(found):
        raise Refusal("unknown_bot", f"The module {module} has no function {function!r}")
    return found


async def wait_for_engine(rules: str, bots: Collection[str]) -> None:
    """Or `master` would begin as `strong`, and a seed would not give the same games twice."""
    if rules in ENGINE_GAMES and "master" in bots:
        await engine_loaded()
