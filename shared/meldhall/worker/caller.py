"""Sending an order and waiting for its answer."""

import asyncio

from meldhall.stream.command import NOT_YET, Command, Order
from meldhall.stream.refusal import Refusal
from meldhall.worker.messages import FAILED, OrderAnswer
from meldhall.worker.order_sender import OrderSender

PATIENCE = 5.0  # seconds to wait for an answer, over all attempts
RESEND_AFTER = 1.0  # seconds; the broker may have lost the order or its answer
LOOK_EVERY = 0.1  # seconds between checks for orders that are due to be sent again
NOT_YET_PAUSE = 0.02  # seconds before an order that was refused with `NOT_YET` is sent again
MOST_WAITING = 2_000  # unanswered orders; any more are refused, since they would only make every answer late

Waiter = asyncio.Future[OrderAnswer | None]  # None when the answer is overdue


class Unanswered(Exception):
    """No answer came, so the order may or may not have taken effect. Sending the same order again is safe."""


class WorkerFailed(Exception):
    """The worker could not carry out the order because of an unexpected error, which it has logged."""


class Caller:
    """Sends orders, and matches the answers that workers announce to the tasks that wait for them."""

    def __init__(self, sender: OrderSender) -> None:
        self._sender = sender
        self._waiting: dict[str, dict[Waiter, float]] = {}  # by command, each with the time to send it again
        self._timer: asyncio.TimerHandle | None = None

    async def ask(self, order: Order[Command]) -> int:
        """Send the order, again if need be, and return the seq of its last entry once that is stored.

        Raises `Refusal` if the worker refused it, `WorkerFailed` if the worker broke, and `Unanswered` on giving up.
        """
        assert order.id
        if len(self._waiting) >= MOST_WAITING:
            raise Unanswered("The server is too busy")
        loop = asyncio.get_running_loop()
        now = loop.time()
        give_up = now + PATIENCE
        while now < give_up:
            if not self._sender.ask(order):
                raise Unanswered("The server is too busy")
            waiter: Waiter = loop.create_future()
            waiters = self._waiting.setdefault(order.id, {})
            waiters[waiter] = now + RESEND_AFTER
            self._timer = self._timer or loop.call_later(RESEND_AFTER, self._time_out_waiters, loop)
            try:
                answer = await waiter
            finally:
                del waiters[waiter]
                if not waiters:
                    del self._waiting[order.id]
            if answer and answer.code is None:
                return answer.seq
            if answer:
                await _raise_unless_retryable(answer)
            now = loop.time()
        raise Unanswered(f"The {order.role} did not answer in time")

    def hear(self, answer: OrderAnswer) -> None:
        for waiter in self._waiting.get(answer.id, ()):
            if not waiter.done():
                waiter.set_result(answer)

    def _time_out_waiters(self, loop: asyncio.AbstractEventLoop) -> None:
        """Wake each `ask` whose answer is overdue, so that it sends its order again.

        One timer serves all orders, since a timer for each would cost as much as sending them.
        """
        now = loop.time()
        for waiters in self._waiting.values():
            for waiter, due in waiters.items():
                if due <= now and not waiter.done():
                    waiter.set_result(None)
        self._timer = loop.call_later(LOOK_EVERY, self._time_out_waiters, loop) if self._waiting else None


async def _raise_unless_retryable(answer: OrderAnswer) -> None:
    """Raise the error in this answer. If it is only `NOT_YET`, pause and return, so that the order is sent again."""
    assert answer.code
    if answer.code == FAILED:
        raise WorkerFailed(answer.message)
    if answer.code != NOT_YET:
        raise Refusal(answer.code, answer.message)
    await asyncio.sleep(NOT_YET_PAUSE)
