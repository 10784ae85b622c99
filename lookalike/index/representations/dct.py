"""The first coefficients of the discrete cosine transform, type II (Ahmed, Natarajan and Rao, 1974)."""

import numpy as np

from lookalike.index.representations.base import FixedBasis, unit_columns
from lookalike.kernels.series import Floats


class Dct(FixedBasis):
    name = "dct"

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        quarter_turns = np.outer(2 * np.arange(length) + 1, np.arange(count)) % (4 * length)
        return unit_columns(np.cos(np.pi / (2 * length) * quarter_turns))
