"""Moves at 500 tables on today's program, against the release.

The machine's speed drifts by more than they differ. So both run at once, each with its own load, and share the cores.
The cores differ too, so a process is held on the same core as its counterpart.
"""

import os
from functools import partial

from tests.bench.moves import WARM_UP
from tests.bench.rig import result_of
from tests.bench.sheet import each, line, repeated
from tests.release.deployment import SIX_SERVICES
from tests.release.released import released

SHARED = ("postgres", "rabbitmq")


def _hold_on_cores(stack, load):
    """The process that serves the sockets has the first core, and the workers and the load have the last."""
    cores = sorted(os.sched_getaffinity(0))
    for name, pid in (stack.processes | {"load": load.pid}).items():
        if name not in SHARED:
            os.sched_setaffinity(pid, {cores[0 if name in ("gateway", "serve") else -1]})


def _side_by_side(rig, today, release):
    with today() as new, release() as old:
        plan = {"seconds": 2 * rig.seconds, "tables": 500, "warm_up": WARM_UP, "in_step": True}
        loads = [stack.start_load(**plan) for stack in (new, old)]
        for stack, load in zip((new, old), loads, strict=True):
            load.stdout.readline()
            _hold_on_cores(stack, load)
        for load in loads:
            print(file=load.stdin, flush=True)
        now, then = map(result_of, loads)
    for found in now, then:
        found["cpu"] = {name: spent for name, spent in found["cpu"].items() if name not in SHARED}
    return {"today": now, "the release": then, "ratio": now["rate"] / then["rate"]}


def run(rig):
    program = released().command()
    for name, today, release in [
        ("full", rig.full_stack, partial(rig.full_stack, program=program, kinds=SIX_SERVICES)),
        ("embedded", rig.embedded, partial(rig.embedded, program=program)),
    ]:
        found = repeated(rig, partial(_side_by_side, rig, today, release))
        for kind in "the release", "today":
            line(f"{name} 500 tables, {kind}", found[kind]["rate"], "/s")
            each("µs of CPU a move", found[kind]["cpu"])
        line("  today against the release", found["ratio"], "×", least=1)
