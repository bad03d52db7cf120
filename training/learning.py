"""A network that learns by Adam. Three layers need no framework, and a framework would be the largest dependency."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from meldhall.engine.compiling import Floats
from meldhall.engine.network import FORECAST, Network

BATCH = 512
BANDS_WEIGHT = 0.3  # of the bands' cross-entropy, beside the points' squared error

Gradient = Callable[[Floats, Floats], Floats]  # of the loss, from outputs and targets


class Learner:
    def __init__(self, sizes: Sequence[int], gradient: Gradient, random: np.random.Generator) -> None:
        self._gradient, self._random, self._steps = gradient, random, 0
        self.layers = [np.zeros((rows + 1, width), np.float32) for rows, width in pairwise(sizes)]
        for layer, size in zip(self.layers, (1.4, 1.4, 0.1), strict=True):
            layer[:-1] = random.normal(0, size / np.sqrt(len(layer)), layer[:-1].shape)
        self._means = [np.zeros_like(layer) for layer in self.layers]
        self._squares = [np.zeros_like(layer) for layer in self.layers]

    @property
    def network(self) -> Network:
        return self.layers[0], self.layers[1], self.layers[2]

    def learn(self, features: Floats, targets: Floats, rate: float) -> None:
        order = self._random.permutation(len(features))
        for start in range(0, len(order) - BATCH + 1, BATCH):
            self._step(features[order[start : start + BATCH]], targets[order[start : start + BATCH]], rate)

    def _step(self, features: Floats, targets: Floats, rate: float) -> None:
        given = [features]
        for layer in self.layers[:-1]:
            given.append(np.maximum(given[-1] @ layer[:-1] + layer[-1], 0))
        slope = self._gradient(given[-1] @ self.layers[-1][:-1] + self.layers[-1][-1], targets) / BATCH
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for index in (2, 1, 0):
            layer, mean, square = self.layers[index], self._means[index], self._squares[index]
            change = np.vstack([given[index].T @ slope, slope.sum(axis=0)])
            if index:
                slope = (slope @ layer[:-1].T) * (given[index] > 0)
            mean += 0.1 * (change - mean) + 1e-20  # so that a dead unit's numbers never grow so small as to be slow
            square += 0.001 * (change * change - square) + 1e-20
            layer -= rate * mean / (np.sqrt(square) + 1e-8)


def of_chances(outputs: Floats, targets: Floats) -> Floats:
    slope: Floats = 1 / (1 + np.exp(-np.clip(outputs, -30, 30))) - targets
    return slope


def of_forecasts(outputs: Floats, targets: Floats) -> Floats:
    """A row may have several forecasts, and one whose chances are all 0 is not known."""
    made, wanted = outputs.reshape(-1, FORECAST), targets.reshape(-1, FORECAST)
    odds = np.exp(np.clip(made[:, 1:], -30, 30))
    slope = np.hstack([made[:, :1], odds / odds.sum(axis=1, keepdims=True)]) - wanted
    slope[:, 1:] *= BANDS_WEIGHT
    found: Floats = (slope * (wanted[:, 1:].sum(axis=1, keepdims=True) > 0.5)).reshape(outputs.shape)
    return found
