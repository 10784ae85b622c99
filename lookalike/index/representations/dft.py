"""The first Fourier coefficients (Agrawal, Faloutsos and Swami, 1993)."""

from typing import Self

import numpy as np

from lookalike.index.representations.base import Projection, basis_by_channel
from lookalike.kernels.series import Floats


class Dft(Projection):
    name = "dft"

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        length = sample.shape[2]
        has_level = np.abs(sample.mean(axis=2)).max() > 1e-2 * np.abs(sample).max()

        def waves(count: int) -> Floats:
            # Term 0 is the constant; then come the cosine and the sine of each frequency.
            terms = np.arange(count) + (0 if has_level or count == length else 1)
            angles = 2 * np.pi / length * (np.outer(np.arange(length), (terms + 1) // 2) % length)
            columns = np.where((terms % 2 == 1) | (terms == 0), np.cos(angles), np.sin(angles))
            return np.asarray(columns / np.linalg.norm(columns, axis=0))

        return cls(basis_by_channel(sample, dimensions, waves))
