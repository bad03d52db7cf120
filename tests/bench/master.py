"""How good the gin engine is: its matches, its chances of winning, and its grades. No seed here was used for tuning.

python -m tests.bench.master [--matches N] [duels] [chances] [grades]
"""

import argparse
from collections import defaultdict
from random import Random
from statistics import fmean, stdev

from meldhall.bots import STRATEGIES, turn_of
from meldhall.bots.master import grade, value_moves
from meldhall.bots.warm_up import warm_up
from meldhall.engine.outlook import outlook
from meldhall.record import Deal
from meldhall.rules.cards import ACE_LOW, PACK, less
from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.rules.melds import threes_with
from meldhall.rules.notation import parse_move
from meldhall.rules.solver import arrange
from tests.bench.bots import Timed, wilson
from tests.bench.sheet import each, line
from tests.bots.arena import play

GIN = game("gin", {})


def baseline(turn):
    """That of the EAAI-21 contest: take a card that melds, discard at random for the least deadwood, knock at once."""
    if knocks := turn.moves("knock"):
        return knocks[0]
    if turn.discardable:
        counts = {card: _arranged(less(turn.cards, [card])).count for card in turn.discardable}
        return "discard " + turn.random.choice([card for card in counts if counts[card] == min(counts.values())])
    if "take" in turn.legal and (turn.board.phase == "wall" or _melds(turn.top, turn.cards)):
        return "take"
    return "draw" if "draw" in turn.legal else "pass"


def _arranged(cards):
    return arrange(cards, ACE_LOW, aces_high=False)


def _melds(card, cards):
    return any(card in three.cards and set(three.cards) <= {card, *cards} for three in threes_with(card, False))


def _positions(record):
    """Each point at which somebody is to move: the match, the hand's plays so far, and the play that followed."""
    match, plays = start(record.game, 2), []
    for step in record.steps:
        if isinstance(step, Deal):
            match, plays = match.dealt(step.dealer, step.cards), []
            continue
        yield match, tuple(plays), step
        plays.append(step)
        match = match.played(step)
        match = match.scored(match.score()) if match.stage == "score" else match


def duels(matches):
    """Each set of deals is played from both sides."""
    for name, opponent, least in ("strong", STRATEGIES["strong"], 58), ("the EAAI baseline", baseline, 78):
        master, wins = Timed("master"), 0
        for number in range(matches):
            seat = number % 2
            wins += play(GIN, [master, opponent][:: 1 - 2 * seat], f"duel {number // 2}")[0].winners == (seat,)
        line(f"Wins in {matches:,} matches against {name}", 100 * wins / matches, "%", least=least)
        each("95% interval", dict(zip(("from", "to"), (100 * end for end in wilson(wins, matches)), strict=True)))
        line("CPU a decision, mean", 1000 * fmean(master.times), "ms", most=20)


def chances(matches):
    """Every fifth position counts, for both seats. Those of one match go together, so a tenth is out by chance too."""
    for name in "master", "strong":
        tenths = defaultdict(list)
        for number in range(matches):
            match, record, _ = play(GIN, [STRATEGIES[name]] * 2, f"chances {number}")
            for position, plays, _ in list(_positions(record))[number % 5 :: 5]:
                win = outlook(position, plays).win
                for seat, chance in enumerate((win, 1 - win)):
                    tenths[min(9, int(chance * 10))].append((seat in match.winners) - chance)
        out = {f"{10 * tenth}%": 100 * fmean(tenths[tenth]) for tenth in sorted(tenths)}
        line(
            f"Win chances between two of {name}: the worst tenth is out by",
            max(map(abs, out.values())),
            "points",
            most=5,
        )
        each("won less said, from", out)


def _played_out(match, plays, move, bots, random):
    """The mover's points less the other's."""
    seat, plays = match.to_move, list(plays)
    while match.stage == "move":
        mover = match.to_move
        plays.append(match.judge(mover, parse_move(move or bots[mover != seat](turn_of(match, mover, plays, random)))))
        match, move = match.played(plays[-1]), None
    points = match.score().points
    return points[seat] - points[1 - seat]


def grades(hands):
    """Each bot plays `strong`. From one of a hand's mistakes, `master` plays on after that move and after the best."""
    bots, random = (STRATEGIES["master"], STRATEGIES["strong"]), Random(0)
    for name in "random", "greedy", "strong":
        losses, marked, claimed, gained = [], 0, [], []
        for number in range(hands // (10 if name == "random" else 1)):
            match = start(GIN, 2).dealt(number % 2, Random(f"grades {number}").sample(PACK, len(PACK)))
            plays, mistakes = (), []
            while (seat := match.to_move) is not None:
                turn = turn_of(match, seat, plays, random)
                move = STRATEGIES["strong" if seat else name](turn)
                if seat == 0 and len(turn.legal) > 1:
                    loss, is_mistake = grade(values := value_moves(turn), move)
                    losses.append(loss)
                    mistakes += [(match, plays, move, values[0].move, loss)] * is_mistake
                plays += (match.judge(seat, parse_move(move)),)
                match = match.played(plays[-1])
            marked += len(mistakes)
            for match, plays, move, best, loss in random.sample(mistakes, min(len(mistakes), 2)):
                claimed.append(loss)
                gained.append(
                    _played_out(match, plays, best, bots, random) - _played_out(match, plays, move, bots, random)
                )
        line(f"Mean loss of {name}", fmean(losses), "points")
        each(
            f"its {len(claimed):,} mistakes played again",
            {
                "% of moves marked": 100 * marked / len(losses),
                "claimed": fmean(claimed),
                "gained": fmean(gained),
                "give or take": 2 * stdev(gained) / len(gained) ** 0.5,
            },
        )


PARTS = {"duels": duels, "chances": chances, "grades": grades}


def main(parts=tuple(PARTS), matches=2_000):
    warm_up()
    for part in parts:
        PARTS[part](matches)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--matches", type=int, default=2_000)
    asked = parser.parse_args()
    main(asked.parts or PARTS, asked.matches)
