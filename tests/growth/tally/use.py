"""Counts to three in the installation that the environment names, and prints what a watcher and an export saw."""

import asyncio
import json
import os
from pathlib import Path

from meldhall.tally.stream_type import Begin, Count

from meldhall.reading.export import export_log
from meldhall.stream.command import command_id, order
from meldhall_services.gateway.feeds.audience import Viewer
from meldhall_services.runtime.keys import load_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES


class Watching(Viewer):
    def public_view(self, tally, now):
        return tally.notes

    def is_over(self, tally):
        return tally.closed


async def main():
    urls = (os.environ.get(f"MELDHALL_{name}_URL") for name in ("DATABASE", "BROKER"))
    installation, frames = Installation(Path(os.environ["MELDHALL_HOME"]), *urls), asyncio.Queue()
    keys = load_keys(installation.home)
    async with connected(installation) as (store, bus), Node(store, bus, keys, set(ROLES) - {"counter"}) as node:
        backend = node.backend
        while backend.timekeeper.silent():  # noqa: ASYNC110 - a gateway is ready without the new worker
            await asyncio.sleep(0.05)

        async def ask(command):
            await backend.caller.ask(order("k-one", command, command_id(command)))
            return await backend.histories.current("k-one")

        async with Node(store, bus, keys, ["counter"], gateway=False):
            watching = asyncio.create_task(backend.feeds.relay(await ask(Begin(3)), Watching(), 0, frames.put))
            midway = b"".join([each async for each in export_log(store, backend.histories, await ask(Count(1, "a")))])
            await ask(Count(2, "b"))
            await watching
    seen = [json.loads(frames.get_nowait().json) for _ in range(frames.qsize())]
    types = [entry["type"] for frame in seen for entry in frame["entries"]]
    print(json.dumps({"types": types, "notes": seen[-1]["view"], "midway": midway.decode()}))


if __name__ == "__main__":
    asyncio.run(main())
