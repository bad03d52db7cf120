"""Which of openskill's models, and which parameters, foretell results best in games with much luck.

python -m tests.bench.rating_models
"""

from random import Random
from statistics import fmean

from openskill import models

from meldhall.ratings.model import BETA, FIRST_SIGMA, START, TAU
from tests.ratings.leagues import Coin, Elo, Ours, drawn, log_loss, played

MATCHES = 3_000
SEEDS = ("tuning 1", "tuning 2", "tuning 3")
# Players, the standard deviation of their strengths, the seats of a match, and the drift of a strength in each.
LEAGUES = {
    "much luck": (30, 60, (2,), 2),
    "club": (30, 150, (2,), 4),
    "newcomers": (300, 150, (2,), 4),
    "2 to 6 seats": (60, 150, (2, 3, 4, 5, 6), 4),
}


class Candidate:
    def __init__(self, model="BradleyTerryFull", **changes):
        chosen = {"mu": START, "sigma": FIRST_SIGMA, "beta": BETA, "tau": TAU, "gamma": whole} | changes
        self.model = getattr(models, model)(**{name: value for name, value in chosen.items() if value is not None})
        self.known = {}

    def rating(self, player):
        return self.known[player].mu if player in self.known else START

    def learn(self, result):
        players = [seat.player for seat in result.seats]
        teams = [[self.known.get(player) or self.model.rating()] for player in players]
        after = self.model.rate(teams, ranks=[seat.place for seat in result.seats])
        self.known |= {player: rating for player, [rating] in zip(players, after, strict=True)}


def whole(*_):
    return 1.0


RATERS = {
    "A coin": Coin,
    "Elo, K = 32": Elo,
    "**As chosen**": Ours,
    "The library's defaults, at this scale": lambda: Candidate(
        "PlackettLuce", sigma=2 * BETA, tau=BETA / 50, gamma=None
    ),
    "`PlackettLuce`": lambda: Candidate("PlackettLuce"),
    "`ThurstoneMostellerFull`": lambda: Candidate("ThurstoneMostellerFull", beta=1.6 * BETA),
    "The library's gamma": lambda: Candidate(gamma=None),
    **{f"sigma = {sigma}": lambda sigma=sigma: Candidate(sigma=sigma) for sigma in (75, 200, 350)},
    **{f"tau = {tau}": lambda tau=tau: Candidate(tau=tau) for tau in (1, 10)},
    **{f"beta = {beta}": lambda beta=beta: Candidate(beta=float(beta)) for beta in (90, 140)},
}


def league(seed, players, spread, seats, drift):
    random = Random(f"strengths {seed}")
    return list(drawn(seed, MATCHES, {f"p{n}": random.gauss(0, spread) for n in range(players)}, seats, drift))


def main():
    leagues = [[league(seed, *shape) for seed in SEEDS] for shape in LEAGUES.values()]
    leagues.append([list(played(SEEDS[0], MATCHES))])
    print(f"Log loss over the later half of {MATCHES:,} matches; where drawn, the mean of {len(SEEDS)} seeds\n")
    print(f"| | {' | '.join(LEAGUES)} | real gin |\n{'| --- ' * (len(leagues) + 1)}|")
    for name, rater in RATERS.items():
        losses = [fmean(log_loss(rater(), results) for results in seeded) for seeded in leagues]
        print(f"| {name} | {' | '.join(f'{loss:.4f}' for loss in losses)} |", flush=True)


if __name__ == "__main__":
    main()
