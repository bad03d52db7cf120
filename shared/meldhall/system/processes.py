"""Child processes for work that would hold the interpreter too long, or that can use more than one core."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread

MOST_ON_WINDOWS = 61  # Python refuses a larger pool there


def side_processes(count: int, niceness: int = 0) -> ProcessPoolExecutor:
    """They are started afresh, so they inherit no socket, lock or key, and they end when their parent does."""
    return ProcessPoolExecutor(pool_size(count), multiprocessing.get_context("spawn"), _settle_in, (niceness,))


def repeatable_process(work: Callable[..., None], *arguments: object) -> BaseProcess:
    """A side process by itself, already started, in which a set of strings has the same order in every run."""
    process = multiprocessing.get_context("spawn").Process(target=_settle_and_do, args=(work, arguments))
    before, os.environ["PYTHONHASHSEED"] = os.environ.get("PYTHONHASHSEED", ""), "0"  # an empty one counts as none
    try:
        with _interrupts_held():
            process.start()
    except KeyboardInterrupt:  # the caller will never have it, and Python would wait for it before exiting
        if process.pid:
            process.kill()
        raise
    finally:
        os.environ["PYTHONHASHSEED"] = before
    return process


def call_aside(function: Callable[[], None], niceness: int = 0) -> None:
    """Wait for one call in a side process. Unlike a pool's, it does not hold up its parent's exit.

    Raises `ChildProcessError` if the call fails or the process is killed.
    """
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with receiver:
        with sender, _interrupts_held():
            context.Process(target=_call, args=(function, niceness, sender), daemon=True).start()
        try:
            fault = receiver.recv()
        except EOFError:
            fault = "Its process was ended"
    if fault:
        raise ChildProcessError(fault)


def pool_size(wanted: int, platform: str = sys.platform) -> int:
    return min(wanted, MOST_ON_WINDOWS) if platform == "win32" else wanted


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot reach it before it has begun to ignore that."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # whose start would let them through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_and_do(work: Callable[..., None], arguments: tuple[object, ...]) -> None:
    _settle_in(0)
    work(*arguments)


def _call(function: Callable[[], None], niceness: int, sender: Connection) -> None:
    _settle_in(niceness)
    try:
        function()
    except Exception as error:
        sender.send(f"{type(error).__name__}: {error}")
    else:
        sender.send(None)


def _settle_in(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to answer
    if sys.platform != "win32":
        os.nice(niceness)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
