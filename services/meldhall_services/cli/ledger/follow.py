"""`meldhall follow`: the ledger's leaves as JSON Lines."""

import json

from meldhall.client import follow
from meldhall_services.cli.play.watch import show_notice


async def run(url: str, start: int, origin: str | None, once: bool) -> None:
    async for each in follow(url, start, origin=origin, wait=not once, on_notice=show_notice):
        print(json.dumps({"index": each.index, "leaf": each.leaf, "origin": each.origin}), flush=True)
