"""Waiting for the gin engine before `master` is to move."""

from meldhall.bots.house import ENGINE_GAMES
from meldhall.stream.command import Command
from meldhall.table.decide.house import WithoutEngine
from meldhall.table.state import Table
from meldhall.worker.engine_loading import engine_loaded

PATIENCE = 3.0  # seconds: enough to load it, though not to compile it


async def waking(table: Table, wake: Command) -> Command:
    needs_engine = table.opened.rules in ENGINE_GAMES and any(each.bot == "master" for each in table.opened.seats)
    patience = min(PATIENCE, table.opened.clock.turn / 2) if table.opened.clock else PATIENCE
    return WithoutEngine() if needs_engine and not await engine_loaded(patience) else wake
