"""This machine's clocks."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass


def wall_clock() -> int:
    """Milliseconds since 1970. It can be set back or forward at any moment, so no rate or wait is measured by it."""
    return time.time_ns() // 1_000_000


def monotonic_clock() -> int:
    """Milliseconds since some moment of no meaning. Nobody can set it."""
    return time.monotonic_ns() // 1_000_000


def loop_clock() -> float:
    """Seconds on the running event loop's clock, by which its sleeps are timed."""
    return asyncio.get_running_loop().time()


@dataclass(frozen=True)
class Machine:
    """The clocks that a process reads: two in milliseconds, and one in seconds with which it times its own work."""

    wall: Callable[[], int] = wall_clock
    monotonic: Callable[[], int] = monotonic_clock
    stopwatch: Callable[[], float] = time.perf_counter
