"""The solver's worst case: `python -m tests.bench.solver`.

Each figure is the CPU time of the slowest hard hand, as the median of 21 runs that each start with no remembered
answers. Beside it stands the slow reference on the same hand.
"""

import time
from functools import partial
from statistics import median

from meldhall.rules import gin, joker_solver, melds, solver, wild_melds
from meldhall.rules.cards import ACE_LOW
from tests.rules import reference
from tests.rules.hard_hands import GIN, GIN_DEFENCES, INDIAN

CACHES = (
    joker_solver.arrange_with_jokers,
    solver.arrange,
    solver._best_melds,
    melds._runs_in_suit,
    wild_melds._arrange,
    wild_melds._gapped_runs_in_suit,
)


def milliseconds(work, runs=21):
    times = []
    for _ in range(runs):
        for cache in CACHES:
            cache.cache_clear()
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return median(times) * 1000


def each_discard(solve, cards, *rest):
    return [solve(reference.minus(cards, [card]), *rest) for card in set(cards)]


def thirteens():
    return [(reference.minus(cards, [card]), wild) for cards, wild in INDIAN for card in dict.fromkeys(cards)]


def main():
    tens = [(reference.minus(cards, [card]),) for cards in GIN for card in cards]
    jobs = [
        ("gin: least deadwood", 1, tens, lambda cards: solver.arrange(cards, ACE_LOW, False), reference.least_deadwood),
        ("gin: melds and lay-offs", 1, GIN_DEFENCES, partial(gin.defend, 0), reference.least_after_lay_offs),
        (
            "gin: every knock",
            1,
            [(cards,) for cards in GIN],
            partial(gin.knocking_discards, limit=10),
            partial(each_discard, reference.least_deadwood),
        ),
        ("indian: lowest count", 20, thirteens(), wild_melds.arrange, reference.indian),
        ("indian: every declaration", 20, INDIAN, wild_melds.winning_discards, partial(each_discard, reference.indian)),
    ]
    print(f"{'':28}{'worst, ms':>10}{'limit':>7}{'reference':>11}{'ratio':>8}  hand")
    for name, limit, hands, solve, slow in jobs:
        worst, hand = max((milliseconds(partial(solve, *hand)), hand) for hand in hands)
        obvious = milliseconds(partial(slow, *hand), runs=1)
        print(f"{name:28}{worst:10.2f}{limit:7}{obvious:11.1f}{obvious / worst:7.0f}×  {' '.join(hand[0])}")


if __name__ == "__main__":
    main()
