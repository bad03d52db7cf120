"""This machine's two clocks, in milliseconds."""

import time


def wall_clock() -> int:
    """Since 1970. It can be set back or forward at any moment, so no rate or wait is measured by it."""
    return time.time_ns() // 1_000_000


def monotonic_clock() -> int:
    """Since some moment of no meaning. Nobody can set it."""
    return time.monotonic_ns() // 1_000_000
