"""Letting many requests share one call to the store."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from meldhall.reading.histories import Histories, Unreadable
from meldhall.stream.history import History

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_AT_ONCE = 500


class Batched(Generic[Item, Result]):
    """One call runs at a time, and the next takes all that has been asked meanwhile. So a lone request never waits.

    `work` returns a result, or an exception to raise, for each item. It begins after each was asked for.
    """

    def __init__(self, work: Callable[[list[Item]], Awaitable[Sequence[Result | Exception]]]) -> None:
        self._work = work
        self._asked: list[tuple[Item, asyncio.Future[Result]]] = []
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        outcome: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._asked.append((item, outcome))
        self._running = self._running or asyncio.create_task(self._run())
        return await outcome

    async def _run(self) -> None:
        try:
            while batch := self._asked[:MOST_AT_ONCE]:
                del self._asked[:MOST_AT_ONCE]
                results: Sequence[Result | Exception]
                try:
                    results = await self._work([item for item, _ in batch])
                except Exception as error:  # those behind would wait as long again for the same fault
                    batch, self._asked = batch + self._asked, []
                    results = [error] * len(batch)
                for (_, outcome), result in zip(batch, results, strict=True):
                    if outcome.done():
                        continue
                    if isinstance(result, Exception):
                        outcome.set_exception(result)
                    else:
                        outcome.set_result(result)
        finally:
            self._running = None


def batched_histories(histories: Histories) -> Batched[str, History]:
    """`Histories.current`, for streams that are short."""

    async def read(streams: list[str]) -> list[History | Exception]:
        held = {stream: histories.get(stream) for stream in streams if not histories.is_set_aside(stream)}
        unreadable = await histories.catch_up(list(held.values()))
        return [held[each].history if each in held and each not in unreadable else Unreadable(each) for each in streams]

    return Batched(read)
