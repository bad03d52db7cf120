"""The chance of winning a match between equals, from the totals and the hands that are left."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from meldhall.engine.network import BANDS, VOID

FINEST = 200  # a higher target is counted in steps of several points
MOST_HANDS = 150  # more make no difference
TOP_BAND = 20  # points wide

Table = NDArray[np.float64]

_WIDTHS = np.diff(BANDS, append=BANDS[-1] + TOP_BAND)
_BAND_OF = np.repeat(np.arange(len(BANDS)), _WIDTHS)  # for 1 point, 2 points and so on
_POINTS = np.arange(1, len(_BAND_OF) + 1)
MIDDLES = BANDS + (_WIDTHS - 1) / 2


class Equity:
    """`wins` has the chance that a given player wins a hand with points in each band."""

    def __init__(self, target: int, hands_left: int, wins: tuple[float, ...]) -> None:
        self._target, self._is_last = target, hands_left == 0
        self._step = max(1.0, target / FINEST)
        self._table = _table(round(target / self._step), self._step, min(hands_left, MOST_HANDS), wins)

    def between_hands(self, own: NDArray[np.int64] | int, other: NDArray[np.int64] | int) -> Table:
        """A level match counts as half."""
        own, other, last = np.asarray(own), np.asarray(other), len(self._table) - 1
        row, column = (np.clip(np.rint(total / self._step).astype(int), 0, last) for total in (own, other))
        is_over = (np.maximum(own, other) >= self._target) | self._is_last
        chances: Table = np.where(is_over, (1 + np.sign(own - other)) / 2, self._table[row, column])
        return chances

    def by_band(self, own: int, other: int, stake: int) -> Table:
        """After the hand in play, for each of a forecast's chances. `stake` is 2 in a doubled hand."""
        won, lost = self.between_hands(own + stake * _POINTS, other), self.between_hands(own, other + stake * _POINTS)
        won, lost = (np.bincount(_BAND_OF, each) / _WIDTHS for each in (won, lost))
        found = np.concatenate([lost[::-1], [self.between_hands(own, other)], won])
        assert len(found) == 2 * VOID - 1
        return found


@lru_cache(maxsize=64)
def _table(size: int, step: float, hands: int, wins: tuple[float, ...]) -> Table:
    """By both totals, each below the target."""
    gains = np.bincount(np.maximum(1, np.rint(_POINTS / step).astype(int)), (np.array(wins) / _WIDTHS)[_BAND_OF])
    totals = np.arange(size)
    gap = totals[None, :] - totals[:, None]
    onward = np.where((gap > 0) & (gap < len(gains)), gains[np.clip(gap, 0, len(gains) - 1)], 0)
    out = gains.sum() - onward.sum(axis=1)  # the chance of reaching the target with one hand
    table: Table = (1 - np.sign(gap)) / 2
    for _ in range(hands):
        before, table = table, onward @ table + out[:, None] + table @ onward.T + (1 - 2 * gains.sum()) * table
        if np.abs(table - before).max() < 1e-5:
            break
    return table
