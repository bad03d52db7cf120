"""Moves at 500 tables on today's program, against the release."""

from functools import partial
from statistics import mean

from tests.bench.moves import WARM_UP
from tests.bench.sheet import each, line, repeated
from tests.release.deployment import SIX_SERVICES
from tests.release.released import released


def _compared(rig, today, release):
    """The machine's speed drifts, so the ratio is to a run of the release just before and one just after."""

    def load(stack):
        with stack() as running:
            return running.load(seconds=rig.seconds, tables=500, warm_up=WARM_UP)

    before, now, after = map(load, (release, today, release))
    rate = mean((before["rate"], after["rate"]))
    return {"today": now, "the release": after | {"rate": rate}, "ratio": now["rate"] / rate}


def run(rig):
    program = released().command()
    for name, today, release in [
        ("full", rig.full_stack, partial(rig.full_stack, program=program, kinds=SIX_SERVICES)),
        ("embedded", rig.embedded, partial(rig.embedded, program=program)),
    ]:
        found = repeated(rig, partial(_compared, rig, today, release))
        for kind in "the release", "today":
            line(f"{name} 500 tables, {kind}", found[kind]["rate"], "/s")
            each("µs of CPU a move", found[kind]["cpu"])
        line("  today against the release", found["ratio"], "×", least=1)
