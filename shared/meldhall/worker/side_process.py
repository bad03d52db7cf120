"""A side process of the lowest priority for one kind of work, started when first needed and again if it stops."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import TypeVar

from meldhall.system.processes import side_processes
from meldhall.worker.caller import Unanswered

NICENESS = 19

Result = TypeVar("Result")


class SideProcess:
    def __init__(self, does: str) -> None:
        self._does = does
        self._pool: Executor | None = None

    async def run(self, work: Callable[[], Result]) -> Result:
        self._pool = self._pool or side_processes(1, NICENESS)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except BrokenExecutor:
            self._pool = None
            raise Unanswered(f"The process that {self._does} has stopped") from None
