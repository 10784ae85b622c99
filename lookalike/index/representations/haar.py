"""The coarsest Haar wavelets (Chan and Fu, 1999)."""

from collections import deque

import numpy as np

from lookalike.index.representations.base import FixedBasis, unit_columns
from lookalike.kernels.series import Floats


class Haar(FixedBasis):
    """A wavelet sets one half of a stretch against the other. Halves may differ by a sample, so any length works."""

    name = "haar"

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        columns, stretches = np.zeros((length, count)), deque([(0, length)])
        columns[:, 0] = 1
        for column in columns.T[1:]:
            start, stop = stretches.popleft()
            middle = (start + stop) // 2
            column[start:middle], column[middle:stop] = stop - middle, start - middle
            stretches += [half for half in ((start, middle), (middle, stop)) if half[1] - half[0] > 1]
        return unit_columns(columns)

    @staticmethod
    def units(waves: Floats) -> Floats:
        """The mean, and then half the difference between the means of two halves."""
        return np.append(waves[0, 0], np.ptp(waves[:, 1:], axis=0) / 2)
