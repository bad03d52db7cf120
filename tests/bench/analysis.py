"""How long a whole match takes to analyse on one core. python -m tests.bench.analysis"""

import resource
import subprocess
import sys
from statistics import median
from time import process_time

from meldhall.analysis.hands import analyse
from meldhall.analysis.scored_hands import scored_hands
from meldhall.bots import STRATEGIES
from meldhall.bots.warm_up import warm_up
from meldhall.record import write_record
from meldhall.rules.games import game
from meldhall.table.records import entries_of
from tests.bench.sheet import each, line
from tests.bots.arena import GAME_NAMES, play

MATCHES = 20


def _records(name, count):
    return [play(game(name, {}), [STRATEGIES["strong"]] * 2, f"analysis {seed}")[1] for seed in range(count)]


def _seconds(record):
    began = process_time()
    for hand in scored_hands(entries_of(record)):
        analyse(hand)
    return process_time() - began


def _command_seconds(record):
    command = [sys.executable, "-m", "meldhall_services.cli", "analyse", "-", "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=write_record(record), text=True, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    warm_up()
    for name in GAME_NAMES:
        records = _records(name, MATCHES if name == "gin" else 5)
        seconds = list(map(_seconds, records))
        line(f"CPU for a match of {name}, the median of {len(records)}", median(seconds), "s")
        each("the slowest", {"seconds": max(seconds)})
        if name == "gin":
            longest = max(records, key=lambda record: len(record.steps))
            what = f"`meldhall analyse` on the longest, of {len(longest.steps):,} steps"
            line(what, _command_seconds(longest), "s", most=10)


if __name__ == "__main__":
    main()
