"""One stream's part of a batch: the entries, answers and orders that have been decided but not yet stored.

None of it may leave the worker until the append has succeeded or, if there is nothing to append, until the state that
it was decided from is known to be the store's latest.
"""

from typing import Any

import structlog
from msgspec import Raw

from meldhall.log.canonical import jcs
from meldhall.log.entry import Signer, write_entry
from meldhall.reading.histories import CachedStream
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Row, StoreUnavailable
from meldhall.stream.command import Command, Decision, Moment, Order, Wake, wake
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import seal
from meldhall.worker import metrics
from meldhall.worker.messages import FAILED, Committed, OrderAnswer
from meldhall.worker.spec import WorkerSpec

MOST_STEPS = 32  # follow-up decisions after one command; any more wait for the next wake

log = structlog.get_logger()


class Draft:
    def __init__(self, spec: WorkerSpec[Any], signer: Signer, cached: CachedStream, now: int, outage_end: int) -> None:
        self._spec = spec
        self._signer = signer
        self._moment = Moment(cached.history.stream, max(now, cached.history.at), outage_end)
        self._before = cached.history
        self.cached = cached
        self.history = cached.history
        self.rows: list[Row] = []
        self.commands: dict[str, int] = {}
        self.answers: list[tuple[str, OrderAnswer]] = []  # each with its asker
        self.orders: list[Order[Command]] = []
        self.judged = False  # whether any outcome depends on the state; the answer to a repeated command does not

    async def take(self, order: Order[Command]) -> None:
        """Decide one order. A repeat gets its first answer, and a refusal or an error leaves no entry behind."""
        if order.id and (first := self.cached.commands.get(order.id) or self.commands.get(order.id)):
            self.answers.append((order.asker, OrderAnswer(order.id, first)))
            return
        self.judged = True
        kept = self.history, len(self.rows), len(self.orders)
        try:
            seq = self._carry_out(await self._prepared(order.command), order.id)
        except StoreUnavailable:
            raise
        except Exception as error:
            self.history = kept[0]
            del self.rows[kept[1] :], self.orders[kept[2] :]
            code, message = self._explain(order, error)
            if order.id:
                self.answers.append((order.asker, OrderAnswer(order.id, self.history.seq, code, message)))
            return
        if order.id:
            self.answers.append((order.asker, OrderAnswer(order.id, seq)))
            if seq > kept[0].seq:
                self.commands[order.id] = seq

    def append(self) -> Append:
        return Append(self._before.hash, self.rows, projection(self.history, self._before))

    def committed(self) -> Committed:
        return Committed(self.history.stream, [Raw(row.entry) for row in self.rows])

    def wake_next(self) -> Order[Command] | None:
        """A wake for the worker that must act next, if it must do so at once. The timekeeper sends later ones."""
        debt = self._spec.stream_type.owed(self.history.state)
        if debt is None or (debt.due or 0) > self._moment.now:
            return None
        return wake(debt.role, self.history.stream, self.history.seq)

    async def _prepared(self, command: Command) -> Command:
        spec = self._spec
        if self.history.tombstone:
            raise self.history.tombstone.refusal()
        if self.history.stream_type not in (None, spec.stream_type):
            raise unknown(spec.stream_type.noun)
        return await spec.prepare(self.history.state, command) if spec.prepare and self.history.seq else command

    def _carry_out(self, command: Command, command_id: str | None) -> int:
        """Decide the command, and return the seq of its last entry.

        Whatever it leaves this same worker to do at once, such as the moves that a time-out forces, is decided too, so
        that all of it is stored in one commit.
        """
        spec = self._spec
        went_on = self._add(spec.decide(self.history.state, command, self._moment), command_id)
        seq = self.history.seq
        for _ in range(MOST_STEPS):
            debt = spec.stream_type.owed(self.history.state) if went_on else None
            if debt is None or debt.role != spec.role or debt.due is not None:
                break
            went_on = self._add(spec.decide(self.history.state, Wake(), self._moment), None)
        return seq

    def _add(self, decision: Decision, command: str | None) -> bool:
        """Turn the decision's events into rows, and apply them to the history. False if it has none."""
        self.orders += decision.orders
        secret, last = decision.secret, self.history.seq + len(decision.events)
        for event in decision.events:
            history = self.history
            entry = seal(event, history.stream, history.seq + 1, self._moment.now, history.hash, self._signer)
            self.history = history.then(entry, secret, event)
            text, secret_text = write_entry(entry).decode(), secret and jcs(secret).decode()
            self.rows.append(Row(entry.seq, text, secret_text or None, command if entry.seq == last else None))
            secret = None
        return bool(decision.events)

    def _explain(self, order: Order[Command], error: Exception) -> tuple[str, str]:
        if isinstance(error, Refusal):
            return error.code, error.message
        metrics.FAULTS.labels(order.role).inc()
        log.error("A decision failed", role=order.role, stream=order.stream, command=order.id, exc_info=error)
        return FAILED, f"The {order.role} could not carry out this command"
