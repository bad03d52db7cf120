"""All that the loop needs to know of one worker (`WorkerSpec`), and what that is built from (`WorkerContext`)."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from meldhall.reading.histories import Histories
from meldhall.store.interface import Store
from meldhall.stream.command import Command, Decision, Moment, Order
from meldhall.stream.event import Role
from meldhall.stream.stream_type import Now, State, StreamType
from meldhall.system.clocks import Machine
from meldhall.throttle.cpu_share import CpuShare
from meldhall.throttle.limits import Limits
from meldhall.worker.order_sender import OrderSender


@dataclass(frozen=True)
class WorkerContext:
    store: Store
    sender: OrderSender
    now: Now  # the server's time
    machine: Machine
    limits: Limits | None  # None if the operator has lifted them
    share: CpuShare  # for work that can wait
    cache: Histories  # which the workers of one process have in common, so that none replays what another has read
    new_cache: Callable[[], Histories]
    derive_secret: Callable[[str], bytes]  # the same for a purpose in every process of the installation
    draw_secret: Callable[[str], bytes]  # 32 bytes for a new stream, which nobody can predict
    pack_after: int | None = None  # milliseconds from a stream's end until it is packed, or None for never


@dataclass(frozen=True)
class WorkerSpec(Generic[State]):
    role: Role
    stream_type: StreamType[State]
    commands: tuple[type[Command], ...]  # besides `Wake`, which every worker takes
    decide: Callable[[State | None, Command, Moment], Decision]  # pure; it raises `Refusal` to say no
    # May read the store before a decision, and returns the command with what it found.
    prepare: Callable[[State, Command], Awaitable[Command]] | None = None
    on_wake: Callable[[str], None] | None = None  # is given the id of each woken stream, in place of a decision
    on_order: Callable[[Order[Command]], None] | None = None  # is given each other order, in the same way
    keeps_clocks: bool = False  # after an outage it is woken for each stream whose time is running, though none is due
    cache: Histories | None = None  # in place of the context's
    background: Callable[[], Coroutine[None, None, None]] | None = None  # runs for as long as the worker does
    # The same role's specs for other types of stream, by what their ids start with. Only their `stream_type`,
    # `commands`, `decide` and `prepare` count.
    others: Mapping[str, "WorkerSpec[Any]"] = field(default_factory=dict)

    @property
    def all_commands(self) -> tuple[type[Command], ...]:
        return tuple(command for spec in (self, *self.others.values()) for command in spec.commands)

    def for_stream(self, stream: str) -> "WorkerSpec[Any]":
        for start, other in self.others.items():
            if stream.startswith(start):
                return other
        return self
