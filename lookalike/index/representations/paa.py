"""Piecewise aggregate approximation: the means of segments (Keogh, Chakrabarti, Pazzani and Mehrotra, 2001)."""

from typing import Self

import numpy as np

from lookalike.index.representations.base import Projection, basis_by_channel
from lookalike.kernels.series import Floats


class Paa(Projection):
    """Each mean is weighted by the root of its segment's true size, so any length divides."""

    name = "paa"

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        length = sample.shape[2]

        def steps(count: int) -> Floats:
            member = (np.arange(length) * count // length)[:, None] == np.arange(count)
            return np.asarray(member / np.sqrt(member.sum(axis=0)))

        return cls(basis_by_channel(sample, dimensions, steps))
