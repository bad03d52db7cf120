"""How often the check on luck marks honest bots, and how soon one that sees the stock. No seed was used for tuning.

python -m tests.bench.luck
"""

from itertools import accumulate, chain
from statistics import median

from meldhall.luck.evidence import Luck
from meldhall.luck.report import ONE_IN, USUAL_AMONG
from meldhall.rules.games import game
from tests.bench.sheet import each, line
from tests.luck.peeking import by_engine, choosy, honest, match_luck, peeking

# The game, the two bots, and their matches.
HONEST = [
    ("gin", "greedy", "greedy", 400),
    ("gin", "strong", "greedy", 100),
    ("basic", "strong", "greedy", 50),
    ("500", "strong", "greedy", 100),
    ("indian", "greedy", "greedy", 50),
]
CAREERS = (1, 10, 50)  # matches of one player
LEVELS = (2, 10, ONE_IN)
AMONG = (1, 32, USUAL_AMONG)


def main():
    _false_marks()
    _catching("gin", "strong that looks", peeking("strong"), 200)
    _catching("gin", "strong that draws only what helps", choosy("strong"), 50)
    _catching("500", "strong that looks", peeking("strong"), 100)
    _catching("gin", "master that looks", by_engine(), 150)


def _false_marks():
    seats = []  # each is one bot's matches
    for rules, *bots, matches in HONEST:
        players = [honest(name) for name in bots]
        played = [match_luck(game(rules, {}), players, f"honest {rules} {bots} {n}")[0] for n in range(matches)]
        seats += zip(*played, strict=True)
    total = sum(chain.from_iterable(chain.from_iterable(seats)), Luck())
    for name, sums in ("draws", total.draws), ("choices", total.choices):
        print(f"  {sums.count:,} honest {name}: luck {sums.mean_rank:.2%}, {sums.deviations:+.2f} deviations")
    for length in CAREERS:
        careers = [matches[start : start + length] for matches in seats for start in range(0, len(matches), length)]
        least = [min(map(Luck.chance, accumulate(chain(*career), initial=Luck()))) for career in careers]
        for level in LEVELS:
            marked = sum(chance <= 1 / level for chance in least)
            what = f"{marked} of {len(least):,} honest players of {length} matches ever reach 1 in {level}"
            line(what, 100 * marked / len(least), "%", most=100 / level)


def _catching(rules, name, cheat, matches):
    """The matches are one sequence, and a new player starts wherever the last was marked."""
    rules, players = game(rules, {}), [cheat, honest("strong")]
    played = [match_luck(rules, players, f"peeking {rules.name} {name} {n}", seats=(0,)) for n in range(matches)]
    lucks = [sum(moves, Luck()) for [moves], _ in played]
    total, won = sum(lucks, Luck()), sum(match.winners == (0,) for _, match in played)
    print(f"  {rules.name}, {name}: won {won} of {matches}; {total.draws.count / matches:.0f} draws a match,", end=" ")
    print(f"luck {total.draws.mean_rank:.1%} in draws and {total.choices.mean_rank:.1%} in choices")
    for among in AMONG:
        needed, luck, since = [], Luck(), 0
        for more in lucks:
            luck, since = luck + more, since + 1
            if luck.chance(among) <= 1 / ONE_IN:
                needed.append(since)
                luck, since = Luck(), 0
        found = {"median": median(needed), "least": min(needed), "most": max(needed)} if needed else {}
        each(f"matches to be marked among {among:,}", found | {"times marked": len(needed), "left over": since})


if __name__ == "__main__":
    main()
