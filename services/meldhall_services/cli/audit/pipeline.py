"""Running a long series of jobs on every core, with their results in order and only a few in hand."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Generic, TypeVar

from meldhall.stream.refusal import Refusal
from meldhall.system.processes import cores, side_processes

WORTH_SHARING = 2 * 1024 * 1024  # bytes of a log that take about as long to audit as processes take to start

Label = TypeVar("Label")
Result = TypeVar("Result")


class Pipeline(Generic[Label, Result]):
    """The first jobs are run here and at once, so that a short series starts no process."""

    def __init__(self) -> None:
        self._cores = cores()
        self._pool: Executor | None = None
        self._running: deque[tuple[Label, Future[Result]]] = deque()
        self._size = 0

    def __enter__(self) -> "Pipeline[Label, Result]":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise Refusal("interrupted", "One of the processes that share the work was killed") from None

    def push(self, label: Label, job: Callable[[], Result], size: int) -> Iterator[tuple[Label, Result]]:
        """Yields as many of the earlier results as must be taken to make room."""
        self._size += size
        if self._cores == 1 or self._size <= WORTH_SHARING:
            yield label, job()
            return
        self._pool = self._pool or side_processes(self._cores)
        self._running.append((label, self._pool.submit(job)))
        yield from self.drain(leaving=4 * self._cores)

    def drain(self, leaving: int = 0) -> Iterator[tuple[Label, Result]]:
        while len(self._running) > leaving:
            label, running = self._running.popleft()
            yield label, running.result()
