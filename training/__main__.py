"""`python -m training` writes the engine's weights anew. It takes about a quarter of an hour of one core."""

import numpy as np

from meldhall.engine.weights import Weights
from training.onlookers_network import learn_onlooker
from training.players_network import SelfPlay

ROUNDS, ONLOOKERS_ROUNDS = 400, 120


def main() -> None:
    random = np.random.default_rng(1)
    self_play = SelfPlay(random)
    for done in self_play.rounds(ROUNDS):
        print(f"\rRound {done} of {ROUNDS}", end="", flush=True)
    believer, valuers = self_play.believer.network, list(self_play.students())
    Weights(believer, learn_onlooker(ONLOOKERS_ROUNDS, believer, valuers[0], random), valuers).save()
    print("\nWritten")


if __name__ == "__main__":
    main()
