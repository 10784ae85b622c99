"""The first Fourier coefficients (Agrawal, Faloutsos and Swami, 1993)."""

import numpy as np

from lookalike.index.representations.base import FixedBasis, unit_columns
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots


def fourier_waves(length: int, terms: Slots) -> Floats:
    """Term 0 is the constant; then come the cosine and the sine of each frequency."""
    angles = 2 * np.pi / length * (np.outer(np.arange(length), (terms + 1) // 2) % length)
    return unit_columns(np.where((terms % 2 == 1) | (terms == 0), np.cos(angles), np.sin(angles)))


class Dft(FixedBasis):
    name = "dft"

    @staticmethod
    def waves(length: int, count: int) -> Floats:
        return fourier_waves(length, np.arange(count))
