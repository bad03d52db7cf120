"""Loading the gin engine into a server's process without holding up its event loop, or its shutdown.

Loading takes a second or two, and the first time on a machine much longer, since Numba must compile it. That would
hold the interpreter, so a child process does it, and leaves the compiled code on disk.
"""

import asyncio
import atexit
import math
import os
import shutil
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from threading import Thread, main_thread
from time import monotonic

import structlog

from meldhall.system.processes import call_aside

WARM_UP = "meldhall.bots.warm_up"
USUAL_LOADING = 5  # seconds: enough to load it, though not to compile it
NICENESS = 10
RETRY_AFTER = 60  # seconds from the start of a loading that failed
NO_CACHE_FOLDER = "no locator available"  # Numba's words when it can write in none of its usual places

log = structlog.get_logger()


class _Loading:
    """One try, in a daemon thread, so that a process can end while its child is compiling."""

    def __init__(self) -> None:
        self.began = monotonic()
        self.fault: Future[Exception | None] = Future()
        self.fault.set_running_or_notify_cancel()
        Thread(target=self._run, daemon=True).start()

    @property
    def has_failed(self) -> bool:
        return self.fault.done() and self.fault.result() is not None

    def _run(self) -> None:
        try:
            if WARM_UP not in sys.modules:
                _compile()
            with ThreadPoolExecutor(1) as thread:  # an exit waits for this one, since LLVM must not be cut off
                thread.submit(_warm_up).result()
        except Exception as error:
            if main_thread().is_alive():
                log.error("The gin engine could not be loaded", cause=str(error))
            self.fault.set_result(error)
        else:
            self.fault.set_result(None)


_latest: _Loading | None = None


async def engine_loaded(patience: float | None = None) -> bool:
    """False if it has failed, or takes more than so many seconds, though the loading then goes on.

    Without a `patience` the caller cannot do without it, so this raises whatever made it fail.
    """
    global _latest
    if _latest is None or (_latest.has_failed and monotonic() - _latest.began > RETRY_AFTER):
        _latest = _Loading()
    fault = _latest.fault
    if not fault.done() and patience != 0:
        await asyncio.wait([asyncio.wrap_future(fault)], timeout=patience)
    if patience is None and (error := fault.result()):
        raise error.with_traceback(None)
    return fault.done() and fault.result() is None


def engine_is_ready() -> bool:
    """Whether it has been loaded. Asking does not start that."""
    return _latest is not None and _latest.fault.done() and not _latest.has_failed


def seconds_loading() -> float:
    """How long the loading that is under way has taken. Infinite if none is."""
    return monotonic() - _latest.began if _latest and not _latest.fault.done() else math.inf


def _compile() -> None:
    try:
        call_aside(_warm_up, NICENESS)
    except ChildProcessError as error:
        if NO_CACHE_FOLDER not in str(error):
            raise
        folder = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="meldhall-engine-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        call_aside(_warm_up, NICENESS)


def _warm_up() -> None:
    import_module(WARM_UP).warm_up()
