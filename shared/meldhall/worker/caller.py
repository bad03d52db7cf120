"""Sending an order and waiting for its answer."""

import asyncio

from meldhall.commands import NOT_YET, Command, Order
from meldhall.refusal import Refusal
from meldhall.worker.messages import FAILED, Answer
from meldhall.worker.post import Post

PATIENCE = 5.0  # seconds
RESEND_AFTER = 1.0  # the order or its answer may have been lost with the broker
MOMENT = 0.02  # before asking again after "not yet"
MOST_WAITING = 2_000  # past this, more orders would only make every answer late


class Unanswered(Exception):
    """The outcome is unknown. Sending the same order again is safe."""


class WorkerFailed(Exception):
    """The worker met a fault of its own, and has logged it."""


class Caller:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._waiting: dict[str, list[asyncio.Future[Answer | None]]] = {}

    async def ask(self, order: Order[Command]) -> int:
        """The seq of the command's last entry, once it is stored. Raises the refusal if it was refused."""
        if len(self._waiting) >= MOST_WAITING:
            raise Unanswered("The server is too busy")
        loop = asyncio.get_running_loop()
        give_up = loop.time() + PATIENCE
        while loop.time() < give_up:
            answer = await self._ask_once(order, loop)
            if answer is None:
                continue
            if answer.code is None:
                return answer.seq
            if answer.code == FAILED:
                raise WorkerFailed(answer.message)
            if answer.code != NOT_YET:
                raise Refusal(answer.code, answer.message)
            await asyncio.sleep(MOMENT)
        raise Unanswered(f"The {order.role} did not answer in time")

    def hear(self, answer: Answer) -> None:
        for waiter in self._waiting.get(answer.id, ()):
            _settle(waiter, answer)

    async def _ask_once(self, order: Order[Command], loop: asyncio.AbstractEventLoop) -> Answer | None:
        assert order.id
        if not self._post.send(order):
            raise Unanswered("The server is too busy")
        waiter: asyncio.Future[Answer | None] = loop.create_future()
        waiters = self._waiting.setdefault(order.id, [])
        waiters.append(waiter)
        timer = loop.call_later(RESEND_AFTER, _settle, waiter, None)
        try:
            return await waiter
        finally:
            timer.cancel()
            waiters.remove(waiter)
            if not waiters:
                del self._waiting[order.id]


def _settle(waiter: asyncio.Future[Answer | None], answer: Answer | None) -> None:
    if not waiter.done():
        waiter.set_result(answer)
