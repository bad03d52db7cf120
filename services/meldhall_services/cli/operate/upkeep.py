"""Commands that work on the store directly: `export`, `rebuild` and `shards`."""

import sys

from meldhall.reading.damaged import Damaged, stored_stream
from meldhall.reading.export import export_log
from meldhall.reading.histories import Histories
from meldhall.reading.projection import rebuild as rebuild_projections
from meldhall.reading.records import export_record
from meldhall.record import write_record
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall.worker.order_sender import MOST_SHARDS
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored


async def export(installation: Installation, stream: str, as_record: bool) -> None:
    async with stored(installation) as store:
        histories = Histories(store, wall_clock)
        history = await stored_stream(store, histories, stream)
        if not history.seq:
            raise Refusal("unknown_stream", f"This store has no table or tournament {stream}")
        if as_record:
            sys.stdout.buffer.write(write_record(await export_record(store, await histories.current(stream))).encode())
        else:
            async for chunk in export_log(store, histories, history):
                sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
        if isinstance(history, Damaged):
            warn(f"{stream} cannot be replayed, and is exported as it is stored. `meldhall verify --store` says why")


async def rebuild(installation: Installation) -> None:
    done, unreadable = 0, set[str]()
    async with stored(installation) as store:
        with progress("Rebuilding streams:") as advance:
            async for count, failed in rebuild_projections(store, wall_clock):
                done += count - len(failed)
                unreadable |= failed
                advance(count)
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
