"""Running several jobs until the first of them ends."""

import asyncio
from collections.abc import Awaitable

from litestar.types import Receive


async def until_first(*jobs: Awaitable[object]) -> None:
    """Run these until one ends, and raise what it raised."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    done.pop().result()


async def disconnected(receive: Receive) -> None:
    """Returns when the client of a request has gone."""
    while (await receive())["type"] != "http.disconnect":
        pass
