"""An event loop on which time passes only when nothing is left to do, and whose every run is the same."""

import asyncio
from contextvars import ContextVar
from itertools import count
from selectors import SelectSelector

# The unfinished tasks of the simulated process that is running, oldest first. A task inherits it from its maker.
OWNER = ContextVar("owner", default=None)


class _Waiting(SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits for another"
        self.now += timeout
        return []


class _Task(asyncio.Task):
    """Hashed by its number. asyncio keeps tasks in sets, which would otherwise order them by their addresses."""

    def __init__(self, number, coroutine, **options):
        self._number = number
        super().__init__(coroutine, **options)

    def __hash__(self):
        return self._number


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._waiting = _Waiting()
        self._numbers = count(1)
        super().__init__(self._waiting)
        self.set_task_factory(VirtualLoop._make_task)

    def time(self):
        return self._waiting.now

    def _make_task(self, coroutine, context=None, **options):
        task = _Task(next(self._numbers), coroutine, loop=self, context=context, **options)
        if (tasks := OWNER.get() if context is None else context.get(OWNER)) is not None:
            tasks[task] = None
            task.add_done_callback(tasks.pop)
        return task
