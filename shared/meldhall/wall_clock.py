"""This machine's wall clock. It can be set back or forward at any moment, so no rate or wait is measured by it."""

import time


def wall_clock() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000
