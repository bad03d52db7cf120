"""Answered moves a second and their latency, beside the peers."""

from tests.bench import peer
from tests.bench.sheet import each, line, repeated


def _once(rig):
    found = {"eventsourcing": peer.event_sourcing(rig)["saves"], "boardgame.io": peer.boardgame(rig, 50)}
    with rig.full_stack() as stack:
        found |= {f"full {tables}": stack.load(tables=tables, seconds=rig.seconds) for tables in (1, 50, 500)}
    with rig.embedded() as stack:
        found |= {f"embedded {tables}": stack.load(tables=tables, seconds=rig.seconds) for tables in (1, 500)}
    return found


def run(rig):
    found = repeated(rig, lambda: _once(rig))
    line("eventsourcing, bare saves, 8 threads", found["eventsourcing"], "/s")
    line("boardgame.io on Postgres, 50 tables", found["boardgame.io"], "/s")
    for name, rival, ratio, p99 in [
        ("full 500", "eventsourcing", 5, 150),
        ("full 50", "boardgame.io", 4, 30),
        ("embedded 500", "eventsourcing", 4, None),
    ]:
        line(f"{name} tables", found[name]["rate"], "/s")
        line(f"  against {rival}", found[name]["rate"] / found[rival], "×", least=ratio)
        line("  p99", found[name]["p99"], "ms", most=p99)
        each("µs of CPU a move", found[name]["cpu"])
    for name, p50 in [("full 1", 4), ("embedded 1", 1.5)]:
        line(f"{name} table, p50", found[name]["p50"], "ms", most=p50)
        each("µs of CPU a move", found[name]["cpu"])
