"""Child processes for work that would hold the interpreter too long, or that can use more than one core."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from threading import Thread

MOST_ON_WINDOWS = 61  # Python refuses a larger pool there


def side_processes(count: int, niceness: int = 0) -> ProcessPoolExecutor:
    """They are started afresh, so they inherit no socket, lock or key, and they end when their parent does."""
    return ProcessPoolExecutor(pool_size(count), multiprocessing.get_context("spawn"), _settle_in, (niceness,))


def pool_size(wanted: int, platform: str = sys.platform) -> int:
    return min(wanted, MOST_ON_WINDOWS) if platform == "win32" else wanted


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _settle_in(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to answer
    if sys.platform != "win32":
        os.nice(niceness)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
