"""Signed play against unsigned. The players' own signing shares the cores, and so counts against it."""

from statistics import mean

from tests.bench.moves import WARM_UP
from tests.bench.sheet import each, line, repeated

TABLES = 500


def _compared(rig, stack):
    """The machine's speed drifts, so the ratio is to an unsigned run just before and one just after."""

    def load(signed):
        with stack() as running:  # a new one, so that no run meets the tables of the last
            return running.load(seconds=rig.seconds, tables=TABLES, warm_up=min(WARM_UP, rig.seconds), signed=signed)

    before, signed, after = map(load, (False, True, False))
    rate = mean((before["rate"], after["rate"]))
    return {"signed": signed, "unsigned": after | {"rate": rate}, "ratio": signed["rate"] / rate}


def run(rig):
    for name, stack in [("full", rig.full_stack), ("embedded", rig.embedded)]:
        found = repeated(rig, lambda stack=stack: _compared(rig, stack))
        for kind in ("unsigned", "signed"):
            line(f"{name} {TABLES} tables, {kind}", found[kind]["rate"], "/s")
            each("µs of CPU a move", found[kind]["cpu"])
        line("  signed against unsigned", found["ratio"], "×", least=0.7)
