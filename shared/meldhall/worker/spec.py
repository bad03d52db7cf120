"""All that tells one kind of worker from another."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic

from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.event import Role
from meldhall.stream.stream_type import State, StreamType


@dataclass(frozen=True)
class WorkerSpec(Generic[State]):
    """`decide` is pure, and raises `Refusal` to say no. Every duty takes `Wake` besides its `commands`.

    `prepare` may look at the world before a decision, and returns the command with what it found. With `on_wake`, the
    worker decides no wake itself, and only passes on the id of the stream. One that `keeps_clocks` is woken after an
    outage for each stream whose time is running, though none is due.
    """

    role: Role
    stream_type: StreamType[State]
    commands: tuple[type[Command], ...]
    decide: Callable[[State | None, Command, Moment], Decision]
    prepare: Callable[[State, Command], Awaitable[Command]] | None = None
    on_wake: Callable[[str], None] | None = None
    keeps_clocks: bool = False
