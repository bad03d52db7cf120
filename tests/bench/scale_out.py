"""What more gateways and more shards cost."""

from statistics import mean
from time import sleep

from meldhall.worker.order_sender import MOST_SHARDS
from tests.bench.moves import WARM_UP
from tests.bench.sheet import each, line, repeated


def _with_spare_gateways(rig):
    with rig.full_stack() as stack:
        for _ in range(3):
            (spare := stack.services.add("gateway")).start()
            stack.processes[spare.name] = spare.pid
        stack.services.wait_until_ready()
        cpu = stack.load(seconds=rig.seconds, tables=500, warm_up=WARM_UP)["cpu"]
    return 100 * max(cpu[f"gateway{number}"] for number in (1, 2, 3)) / cpu["gateway"]


def gateways(rig):
    share = repeated(rig, lambda: _with_spare_gateways(rig))
    line("Four gateways, all the load on one: the busiest other's CPU", share, "%", most=5)


def _on_shards(rig, count):
    with rig.full_stack() as stack:
        stack.services.meldhall("shards", str(count))
        sleep(2)  # for every process to read that
        stack.services.wait_until_ready()
        found = stack.load(seconds=rig.seconds, tables=500, warm_up=WARM_UP)
    del found["cpu"]["load"]
    return {"rate": found["rate"], "cpu": found["cpu"], "cost": sum(found["cpu"].values())}


def _beside_one_shard(rig):
    before, many, after = (_on_shards(rig, count) for count in (1, MOST_SHARDS, 1))
    return {"one": before, "many": many, "ratio": many["cost"] / mean([before["cost"], after["cost"]])}


def shards(rig):
    found = repeated(rig, lambda: _beside_one_shard(rig))
    line(f"A move's CPU at {MOST_SHARDS} shards, against one", found["ratio"], "×", most=1.3)
    for name in "one", "many":
        each(f"{name}: {found[name]['rate']:,.0f} moves a second, µs of CPU a move", found[name]["cpu"])
