"""What runs in each of an arena's processes: it loads the bots, and plays the matches that it is sent."""

import os
import random
import sys
from collections.abc import MutableSequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection

from meldhall.arena.refereeing import described, referee
from meldhall.arena.schedule import Fixture, Plan
from meldhall.bots import Strategy, Turn
from meldhall.bots.house import ENGINE_GAMES
from meldhall.stream.refusal import Refusal
from meldhall.system.garbage import collect_less_often
from meldhall.worker.engine_loading import WARM_UP
from meldhall_services.cli.play.strategies import load_strategy

# The two numbers that a process shares with its parent: the bot whose code is running, and a count of such calls.
BOT, CALLS = 0, 1
NOBODY = -1


def needs_engine(plan: Plan) -> bool:
    return plan.rules in ENGINE_GAMES and "master" in plan.bots


def serve(plan: Plan, pipe: Connection, running: MutableSequence[int]) -> None:
    """It first sends None, or why a bot cannot be loaded. Then it answers each fixture with its outcome."""
    os.dup2(2, 1)  # what a bot prints must not get among the results
    sys.stdout = sys.stderr
    collect_less_often()
    if needs_engine(plan):
        import_module(WARM_UP).warm_up()
    rules, strategies = plan.game, list[Strategy]()
    for bot, name in enumerate(plan.bots):
        running[BOT], running[CALLS] = bot, running[CALLS] + 1
        _seed(f"loading {plan.seed}")
        try:
            strategies.append(load_strategy(name))
        except BaseException as error:
            unexpected = f"The bot {name} cannot be loaded: {described(error)}"
            pipe.send(str(error) if isinstance(error, Refusal) else unexpected)
            return
    running[BOT] = NOBODY

    def ask(fixture: Fixture, turn: Turn) -> object:
        running[CALLS] += 1
        running[BOT] = bot = fixture.bots[turn.seat]
        try:
            return strategies[bot](turn)
        finally:
            running[BOT] = NOBODY

    with suppress(EOFError, ConnectionError):  # the parent has gone
        pipe.send(None)
        while fixture := pipe.recv():
            _seed(plan.seed_of(fixture))
            pipe.send(referee(rules, plan.seats, partial(ask, fixture), plan.seed_of(fixture)))


def _seed(seed: str) -> None:
    """For bots that use a module's own generator and not their turn's."""
    random.seed(seed)
    number = random.getrandbits(32)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(number)
