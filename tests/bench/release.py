"""Moves at 500 tables on today's program, against the release.

The machine's speed drifts by more than they differ. So both run at once, each with its own load, and share the cores.
"""

from functools import partial
from time import monotonic

from tests.bench.moves import WARM_UP
from tests.bench.rig import result_of
from tests.bench.sheet import each, line, repeated
from tests.release.deployment import SIX_SERVICES
from tests.release.released import released

SEATING = 16  # seconds


def _side_by_side(rig, today, release):
    with today() as new, release() as old:
        plan = {"seconds": 2 * rig.seconds, "tables": 500, "warm_up": WARM_UP, "begin_at": monotonic() + SEATING}
        now, then = map(result_of, [stack.start_load(**plan) for stack in (new, old)])
    for found in now, then:  # the two share the servers
        found["cpu"] = {name: spent for name, spent in found["cpu"].items() if name not in ("postgres", "rabbitmq")}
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
