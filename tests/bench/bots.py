"""How much better the strong bot is than the greedy one, and how long each takes to decide.

python -m tests.bench.bots [--matches N] [GAME[:PRESET] ...]
"""

import argparse
import gc
import time
from math import sqrt
from statistics import fmean

from meldhall.arena.match import play
from meldhall.arena.results import Z_95
from meldhall.bots import STRATEGIES
from meldhall.rules.games import GAMES, game

TARGETS = {"gin": 0.6, "basic": 0.5, "500": 0.5, "indian": 0.5}
PRESETS = {f"{name}:{preset.name}": preset.options for name, rules in GAMES.items() for preset in rules.presets}
TARGETS |= dict.fromkeys(PRESETS, 0.5)


class Timed:
    def __init__(self, name):
        self.strategy, self.times = STRATEGIES[name], []

    def __call__(self, turn):
        gc.disable()  # as timeit does: a collection sweeps the whole process, whoever happens to set it off
        began = time.thread_time()
        move = self.strategy(turn)
        self.times.append(time.thread_time() - began)
        gc.enable()
        return move


def duel(name, matches):
    """Strong's wins, with a shared first place counted as a loss, and the two bots. They take turns to deal first."""
    strong, greedy, wins = Timed("strong"), Timed("greedy"), 0
    rules = game(name.partition(":")[0], PRESETS.get(name, {}))
    for seed in range(matches):
        match, _, _ = play(rules, [strong, greedy], f"bench {seed}", first=seed % 2)
        wins += match.winners == (0,)
    return wins, strong, greedy


def wilson(wins, matches):
    """The 95% confidence interval of a share."""
    middle = wins + Z_95**2 / 2
    margin = Z_95 * sqrt(wins * (matches - wins) / matches + Z_95**2 / 4)
    return (middle - margin) / (matches + Z_95**2), (middle + margin) / (matches + Z_95**2)


def main(games=tuple(TARGETS), matches=1000):
    print(f"strong against greedy, {matches:,} two-player matches a game; CPU time a decision\n")
    print("| game | strong wins | 95% interval | target | strong, mean | strong, slowest | greedy, mean |")
    print("| --- " * 7 + "|")
    for name in games:
        wins, strong, greedy = duel(name, matches)
        low, high = wilson(wins, matches)
        verdict = f"over {TARGETS[name]:.0%}: {'met' if low > TARGETS[name] else 'not shown'}"
        mean, slowest, plain = fmean(strong.times) * 1e6, max(strong.times) * 1e3, fmean(greedy.times) * 1e6
        times = f"{mean:,.0f} µs | {slowest:.1f} ms | {plain:,.0f} µs"
        print(f"| `{name}` | {wins / matches:.1%} | {low:.1%} to {high:.1%} | {verdict} | {times} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=list(TARGETS), metavar="GAME", help=", ".join(TARGETS))
    parser.add_argument("--matches", type=int, default=1000)
    main(**vars(parser.parse_args()))
