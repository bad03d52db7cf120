"""Loading the gin engine into a server's process without holding up its event loop.

Loading takes a second or two, and the first time on a machine much longer, since Numba must compile it. That would
hold the interpreter, so a child process does it, and leaves the compiled code on disk.
"""

import asyncio
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module

WARM_UP = "meldhall.bots.warm_up"


async def engine_loaded(patience: float | None = None) -> bool:
    """False if it takes more than so many seconds, though the loading goes on. Raises whatever made it fail."""
    loading = _loading()
    if not loading.done():
        await asyncio.wait([asyncio.wrap_future(loading)], timeout=patience)
    if loading.done():
        loading.result()
    return loading.done()


@cache
def _loading() -> Future[None]:
    return ThreadPoolExecutor(1).submit(_load)


def _load() -> None:
    if WARM_UP not in sys.modules:
        subprocess.run([sys.executable, "-P", "-m", WARM_UP], check=False, capture_output=True)  # a fault recurs below
    import_module(WARM_UP).warm_up()
