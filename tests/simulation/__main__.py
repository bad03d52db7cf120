"""`python -m tests.simulation SEED` tells one run in full; `FIRST LAST` runs a range and tells the failures."""

import sys
from collections import Counter

from tests.simulation.run import simulate
from tests.simulation.world import EPOCH


def main(first, last=None):
    failures, tally = 0, Counter()
    for seed in range(first, (first if last is None else last) + 1):
        outcome = simulate(seed)
        failures += bool(outcome.violations)
        tally += outcome.tally
        if last is None:
            for entry in (entry for log in outcome.logs.values() for entry in log.entries):
                data = bytes(entry.data)[:70].decode(errors="replace")
                print(f"{(entry.at - EPOCH) / 1000:7.3f} {entry.stream} {entry.seq} {entry.type} {data}")
            print(f"Trace {outcome.trace}")
        if last is None or outcome.violations:
            print(outcome, end="\n\n", flush=True)
    print(", ".join(f"{name}: {count:,}" for name, count in sorted(tally.items())))
    print(f"{failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
