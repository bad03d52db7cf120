"""`meldhall pack`: packs finished streams now, as fast as it can."""

from meldhall.reading.packing import MOST_ENTRIES, Packer
from meldhall.stream.refusal import Refusal
from meldhall.throttle.cpu_share import CpuShare
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.settings import Installation, age_in_days
from meldhall_services.runtime.wiring import stored


async def pack(installation: Installation, older_than: str, shrink: bool) -> None:
    if (age := age_in_days(older_than, "--older-than")) is None:
        raise Refusal("bad_setting", "--older-than takes a number of days, such as 7")
    streams, entries, failed = 0, 0, []
    async with stored(installation) as store:
        wall, setting = await store.clock()
        with progress("Packing streams:") as advance:
            async for candidate, outcome in Packer(store, CpuShare()).pack(wall + setting.offset - age):
                advance(1)
                if outcome == "packed":
                    streams, entries = streams + 1, entries + candidate.seq
                elif outcome == "too_long":
                    warn(f"{candidate.stream} has over {MOST_ENTRIES:,} entries, and stays as it is")
                elif outcome == "failed":
                    failed.append(candidate.stream)
        say(f"Packed {counted(streams, 'stream')} with {counted(entries, 'entry', 'entries')}")
        with progress("Freeing the space"):
            await store.reclaim(rewrite=shrink)
    if failed:
        raise Refusal("not_packed", f"These cannot be packed, and stay as they are: {', '.join(failed)}")
