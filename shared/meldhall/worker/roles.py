"""What a process knows of a worker that it may not run itself."""

from typing import NamedTuple


class WorkerRole(NamedTuple):
    """`name` is that of the worker's package, its queues and its `meldhall service` command."""

    name: str
    # A gateway is ready only while this worker answers. It is never true of a worker that a later release adds, since
    # an installation that is upgraded does not run that one yet.
    essential: bool = False
    may_lag: bool = False  # it keeps streams waiting on purpose, so those that are late are woken a page at a time
    polls: bool = False  # its streams stay due while it watches them, so that they are late is no cause for alarm
