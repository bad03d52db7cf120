"""A small network, and the outcome of a hand as one predicts it.

A *forecast* has the expected points, as a share of `SCALE`, and then the chance of each band of points.
"""

import numpy as np

from meldhall.engine.compiling import Floats, compiled

Network = tuple[Floats, Floats, Floats]  # three layers, each with its biases as the last row

SCALE = 25.0
BANDS = np.array([1, 6, 13, 25, 32, 41, 56, 81])  # the least points of each, won or lost
VOID = 1 + len(BANDS)  # where a forecast has the chance of no points. Wins follow it, and losses go before it
FORECAST = 2 * VOID
ROOM = 256  # that `run` needs for its work


@compiled
def _layer(weights: Floats, given: Floats, made: Floats) -> None:
    rows, width = weights.shape
    for column in range(width):
        made[column] = weights[rows - 1, column]
    for row in range(rows - 1):
        value = given[row]
        if value != 0:
            for column in range(width):
                made[column] += value * weights[row, column]


@compiled
def run(network: Network, features: Floats, room: Floats) -> Floats:
    """The outputs, which are a part of `room`."""
    one, two, outputs = room[:96], room[96:192], room[192:]
    _layer(network[0], features, one)
    for index in range(network[0].shape[1]):
        one[index] = max(one[index], np.float32(0))
    _layer(network[1], one, two)
    for index in range(network[1].shape[1]):
        two[index] = max(two[index], np.float32(0))
    _layer(network[2], two, outputs)
    return outputs


@compiled
def forecast(outputs: Floats, into: Floats) -> None:
    most, total = outputs[1], np.float32(0)
    for index in range(2, FORECAST):
        most = max(most, outputs[index])
    for index in range(1, FORECAST):
        into[index] = np.exp(outputs[index] - most)
        total += into[index]
    for index in range(1, FORECAST):
        into[index] /= total
    into[0] = outputs[0]


@compiled
def certain(points: int, into: Floats) -> None:
    """The forecast of a hand that has ended so."""
    band = 0
    for least in BANDS:
        band += abs(points) >= least
    for index in range(FORECAST):
        into[index] = index == (VOID + band if points > 0 else VOID - band)
    into[0] = points / SCALE
