"""Piecewise aggregate approximation: the means of segments (Keogh, Chakrabarti, Pazzani and Mehrotra, 2001)."""

import numpy as np

from lookalike.index.representations.base import FixedBasis, unit_columns
from lookalike.kernels.series import Floats


class Paa(FixedBasis):
    """Each mean is weighted by the root of its segment's true size, so any length divides."""

    name = "paa"
    nested = False

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        return unit_columns(1.0 * ((np.arange(length) * count // length)[:, None] == np.arange(count)))

    @staticmethod
    def units(waves: Floats) -> Floats:
        return np.asarray(waves.max(axis=0))
