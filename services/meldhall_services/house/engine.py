"""What `master` does until the gin engine is loaded. Nothing waits here, or other tables would wait too."""

from meldhall.bots.house import ENGINE_GAMES
from meldhall.stream.command import Command
from meldhall.table.decide.house import WithoutEngine
from meldhall.table.state import Table
from meldhall.worker.engine_loading import USUAL_LOADING, engine_loaded, seconds_loading


async def waking(table: Table, wake: Command) -> Command:
    needs_engine = table.opened.rules in ENGINE_GAMES and any(each.bot == "master" for each in table.opened.seats)
    if not needs_engine or await engine_loaded(0):
        return wake
    has_time = not table.opened.clock or table.opened.clock.turn >= 2 * USUAL_LOADING
    return WithoutEngine(waits=has_time and seconds_loading() < USUAL_LOADING)
