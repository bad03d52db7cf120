"""What jokers cost: `python -m tests.bench.jokers`.

A view is a seat's whole view as JSON, in CPU time, as the median of 5 runs that each start with no remembered answers.
Games without jokers are timed on today's program and on the release, in turn.
"""

from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from msgspec import json
from msgspec.structs import replace

from meldhall.rules.cards import JOKER, PACK, less
from meldhall.rules.melds import mask_of, melds_within
from meldhall.table.view import view
from tests.bench.solver import milliseconds
from tests.release.released import TODAY, released
from tests.rules.hard_hands import JOKERS
from tests.table.felt import Felt

LIMIT_MS = 5
SAMPLES = 40
ROUNDS = 7
PLAIN_PLAY = Path(__file__).with_name("plain_play.py")


def seated(table, cards, pile, melds, phase):
    """The table with these cards in the hand of the seat to move."""
    hand = table.match.hand
    held = tuple(cards if seat == hand.to_move else other for seat, other in enumerate(hand.held))
    return replace(
        table, match=replace(table.match, hand=replace(hand, held=held, pile=pile, melds=melds, phase=phase))
    )


def dealt(chance, size, pile_size):
    """A hand and a pile that share one to four jokers, and up to eight melds of the other cards."""
    pack, jokers, melds = chance.sample(PACK * 2, 104), chance.randint(1, 4), ()
    mine = [JOKER] * jokers + pack[: size + pile_size - jokers]
    rest = tuple(pack[size + pile_size - jokers :])
    while len(melds) < 8 and (shapes := melds_within(mask_of(rest), aces_high=True)):
        melds += (chance.choice([shape.cards for shape in shapes if len(shape.cards) == 3]),)
        rest = less(rest, melds[-1])
    if pile_size > 1:
        chance.shuffle(mine)
    return tuple(mine[:size]), tuple(mine[size:]), melds


def seen(table):
    return json.encode(view(table, table.match.to_move, now=0))


def views():
    felt = Felt("500", list("ABCDE"), {"jokers": 2, "swap_jokers": True}).dealt()
    chance, table = Random(1), felt.table
    kinds = {"the hardest hands of 14": [seated(table, cards, ("Kh",), (), "play") for cards in JOKERS]}
    for size in (20, 30, 45, 70):
        kinds[f"{size} cards in hand"] = [seated(table, *dealt(chance, size, 1), "play") for _ in range(SAMPLES)]
    for size, pile in ((13, 30), (30, 40), (7, 65)):
        tables = [seated(table, *dealt(chance, size, pile), "draw") for _ in range(SAMPLES)]
        kinds[f"{size} in hand, {pile} in the pile"] = tables
    print(f"{'a view with jokers':30}{'median, ms':>11}{'worst, ms':>11}{'limit':>7}")
    for name, tables in kinds.items():
        times = [milliseconds(partial(seen, each), runs=5) for each in tables]
        print(f"{name:30}{median(times):11.2f}{max(times):11.2f}{LIMIT_MS:7}", flush=True)


def plain_games():
    programs = released(), TODAY
    rounds = [[json.decode(program.run_script(PLAIN_PLAY)) for program in programs] for _ in range(ROUNDS)]
    print(f"\n{'a move without jokers':30}{'release, µs':>12}{'today, µs':>11}{'ratio':>7}")
    for name in rounds[0][0]:
        before, now = (min(times[which][name] for times in rounds) for which in range(2))
        print(f"{name:30}{before:12.1f}{now:11.1f}{now / before:7.2f}")


def main():
    views()
    plain_games()


if __name__ == "__main__":
    main()
