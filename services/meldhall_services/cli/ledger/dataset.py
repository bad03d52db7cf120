"""`meldhall dataset`: adds the newly finished games to a folder of Parquet files, and says what it did."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from meldhall.client.server import PATIENCE, Server
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.dataset.folder import open_folder
from meldhall_services.dataset.sources import ServerSource, Source, StoreSource
from meldhall_services.dataset.updating import Update
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored


async def run(path: Path, where: str | Installation) -> int:
    """Returns the exit code."""
    async with _source(where) as source:
        with open_folder(path) as folder:
            update = Update(folder, source, warn)
            with progress("Reading the games", await update.begin()) as advance:
                await update.run(advance)
    counts, position = update.counts, folder.position
    matches, hands = counted(counts["matches"], "match", "matches"), counted(counts["hands"], "hand")
    say(f"Added {matches}, {hands} and {counted(counts['moves'], 'move')} to {path}")
    if counts["hidden"]:
        say(f"Left out {counted(counts['hidden'], 'match', 'matches')} that the operator has hidden")
    if counts["removed"]:
        say(f"Removed {counted(counts['removed'], 'match', 'matches')} that the operator has erased")
    if position.skipped:
        warn(f"{counted(len(position.skipped), 'table')} could not be read. The next run tries again")
    return 2 if position.skipped else 0


@asynccontextmanager
async def _source(where: str | Installation) -> AsyncIterator[Source]:
    if isinstance(where, str):
        async with aclosing(Server(where, PATIENCE, show_notice)) as server:
            yield ServerSource(server)
    else:
        async with stored(where) as store:
            yield StoreSource(store)
