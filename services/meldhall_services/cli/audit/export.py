"""`meldhall export`: a stored table's or tournament's log, or a table's record."""

import sys

from meldhall.reading.damaged import Damaged, stored_stream, tombstone_of
from meldhall.reading.export import export_log
from meldhall.reading.histories import Histories
from meldhall.reading.records import export_record
from meldhall.record import write_record
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall_services.cli.terminal.output import warn
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored


async def export(installation: Installation, stream: str, as_record: bool) -> None:
    async with stored(installation) as store:
        histories = Histories(store, wall_clock)
        history = await stored_stream(store, histories, stream)
        if tombstone := tombstone_of(history):
            raise tombstone.refusal()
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
