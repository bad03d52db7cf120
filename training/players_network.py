"""Learning the networks that a seat plays by: its beliefs, and its values."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from meldhall.engine.beliefs import CLUES
from meldhall.engine.compiling import Floats
from meldhall.engine.features import FEATURES
from meldhall.engine.network import FORECAST, Network
from training.learning import Learner, of_chances, of_forecasts
from training.players import LEARNER, PATIENT, PLAIN
from training.self_play import play

HANDS_A_ROUND = 1_000
OPPONENTS = np.array([LEARNER, PLAIN, PLAIN, PATIENT])
VALUE_SIZES = FEATURES, 64, 32, 2 * FORECAST
FIRST_RATE, LAST_RATE = 2e-3, 1e-4
STUDENTS, EPOCHS = 3, 10


class SelfPlay:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self.believer = Learner((CLUES, 16, 16, 3), of_chances, random)
        self.teacher = Learner(VALUE_SIZES, of_forecasts, random)
        self.kept: list[tuple[Floats, Floats]] = []

    def rounds(self, count: int) -> Iterator[int]:
        """What the teacher noted in the later half is kept for the students."""
        recent: deque[tuple[Floats, Floats]] = deque(maxlen=12)
        for number in range(count):
            opponents = OPPONENTS if number > 8 else np.array([PLAIN])  # at first its own hands would never end
            networks = self.believer.network, self.teacher.network
            features, targets, clues, truths = play(HANDS_A_ROUND, opponents, *networks, self._random)
            recent.append((features.copy(), targets.copy()))
            rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (number / count)
            for index in *self._random.integers(len(recent), size=2), -1:
                self.teacher.learn(*recent[index], rate)
            self.believer.learn(clues, truths, 2 * rate)
            self.kept += [recent[-1]] * (2 * number >= count)
            yield number + 1

    def students(self) -> Iterator[Network]:
        """Each starts afresh and learns from hands of its own, so where they disagree the engine is unsure."""
        for number in range(STUDENTS):
            features, targets = map(np.concatenate, zip(*self.kept[number::STUDENTS], strict=True))
            yield taught(Learner(VALUE_SIZES, of_forecasts, self._random), features, targets)


def taught(learner: Learner, features: Floats, targets: Floats) -> Network:
    for epoch in range(EPOCHS):
        learner.learn(features, targets, FIRST_RATE * (LAST_RATE / 3 / FIRST_RATE) ** (epoch / (EPOCHS - 1)))
    return learner.network
