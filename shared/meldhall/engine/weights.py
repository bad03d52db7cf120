"""The networks' weights, which `python -m training` makes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from meldhall.engine.network import Network

FILE = Path(__file__).with_name("weights.npz")


class Weights(NamedTuple):
    believer: Network
    onlooker: Network
    valuers: Sequence[Network]  # which have learnt apart. Their mean is used, and their spread is its error

    def save(self) -> None:
        networks = self.believer, self.onlooker, *self.valuers
        np.savez(FILE, *(layer for network in networks for layer in network))


@cache
def weights() -> Weights:
    with np.load(FILE) as stored:
        layers = [stored[f"arr_{number}"] for number in range(len(stored.files))]
    believer, onlooker, *valuers = zip(layers[::3], layers[1::3], layers[2::3], strict=True)
    return Weights(believer, onlooker, valuers)
