"""Answered moves a second and their latency, beside the peers."""

from statistics import mean

from tests.bench import peer
from tests.bench.sheet import each, line, repeated

WARM_UP = 10  # seconds, by which 500 tables have begun to end hands, so that scoring and dealing are in the figures


def _once(rig):
    """The machine's speed drifts, so each ratio is to a run of its peer just before and one just after."""
    with rig.full_stack() as stack:
        found = {"full 1": stack.load(seconds=rig.seconds / 2, tables=1)}
        boardgame = [peer.boardgame(rig, 50)]
        found["full 50"] = stack.load(seconds=rig.seconds, tables=50)
        boardgame.append(peer.boardgame(rig, 50))
        saves = [peer.event_sourcing(rig)["saves"]]
        found["full 500"] = stack.load(seconds=rig.seconds, tables=500, warm_up=WARM_UP)
    saves.append(peer.event_sourcing(rig)["saves"])
    with rig.embedded() as stack:
        found["embedded 1"] = stack.load(seconds=rig.seconds / 2, tables=1)
        found["embedded 500"] = stack.load(seconds=rig.seconds, tables=500, warm_up=WARM_UP)
    saves.append(peer.event_sourcing(rig)["saves"])
    for name, rates in [("full 50", boardgame), ("full 500", saves[:2]), ("embedded 500", saves[1:])]:
        found[name] |= {"peer": mean(rates), "ratio": found[name]["rate"] / mean(rates)}
    return found


def run(rig):
    found = repeated(rig, lambda: _once(rig))
    for name, rival, ratio, p99 in [
        ("full 500", "eventsourcing's bare saves, 8 threads", 5, 150),
        ("full 50", "boardgame.io on Postgres", 4, 30),
        ("embedded 500", "eventsourcing's bare saves, 8 threads", 4, None),
    ]:
        line(f"{name} tables", found[name]["rate"], "/s")
        line(f"  {rival}", found[name]["peer"], "/s")
        line("  against that", found[name]["ratio"], "×", least=ratio)
        line("  p50", found[name]["p50"], "ms")
        line("  p99", found[name]["p99"], "ms", most=p99)
        each("µs of CPU a move", found[name]["cpu"])
    for name, p50 in [("full 1", 4), ("embedded 1", 1.5)]:
        line(f"{name} table, p50", found[name]["p50"], "ms", most=p50)
        each("µs of CPU a move", found[name]["cpu"])
