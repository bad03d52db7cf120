"""Commands that work on the store directly: `rebuild` and `shards`."""

from meldhall.catalogue.projections import LEDGER_PROJECTIONS
from meldhall.reading.folding import refold
from meldhall.reading.projection import rebuild as rebuild_projections
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall.worker.order_sender import MOST_SHARDS
from meldhall_services.cli.terminal.output import counted, say
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored


async def rebuild(installation: Installation) -> None:
    done, unreadable = 0, set[str]()
    async with stored(installation) as store:
        with progress("Rebuilding streams:") as advance:
            async for count, failed in rebuild_projections(store, wall_clock):
                done += count - len(failed)
                unreadable |= failed
                advance(count)
        with progress("Rebuilding from the ledger"):
            for projection in LEDGER_PROJECTIONS:
                await refold(store, projection)
    say(f"Rebuilt the projections of {counted(done, 'stream')}")
    if unreadable:
        raise Refusal("unreadable", f"These streams cannot be replayed: {', '.join(sorted(unreadable))}")


async def shards(installation: Installation, count: int | None) -> None:
    if count is not None and not 1 <= count <= MOST_SHARDS:
        raise Refusal("bad_setting", f"The number of shards must be from 1 to {MOST_SHARDS}")
    async with stored(installation) as store:
        if count is not None:
            await store.set_shards(count)
        print(await store.shards())
