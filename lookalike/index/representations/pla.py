"""Piecewise linear approximation: a line for each equal segment (Chen, Chen, Lian, Liu and Yu, 2007)."""

import numpy as np

from lookalike.index.representations.base import FixedBasis, unit_columns
from lookalike.index.representations.paa import Paa
from lookalike.kernels.series import Floats


class Pla(FixedBasis):
    """A level and a slope for each segment in turn. With an odd count, the last segment has no slope."""

    name = "pla"
    nested = False

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        inside, time = Paa.waves(length, (count + 1) // 2) > 0, np.arange(length)
        slopes = inside * (time[:, None] - time @ inside / inside.sum(axis=0))
        return unit_columns(np.stack([inside, slopes], axis=2).reshape(length, -1)[:, :count])

    @staticmethod
    def units(waves: Floats) -> Floats:
        """Each segment's mean, and its rise for each sample."""
        units, sizes = waves.max(axis=0), np.count_nonzero(waves[:, :-1:2], axis=0)
        units[1::2] /= (sizes - 1) / 2
        return np.asarray(units)
