"""The collection's own eigenwaves (Korn, Jagadish and Faloutsos, 1997)."""

from typing import Self

import numpy as np

from lookalike.index.representations.base import Projection
from lookalike.kernels.series import Floats


def principal_axes(points: Floats, count: int) -> Floats:
    """`count` orthonormal columns, in the order of the points' spread along them."""
    centred = points - points.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    if len(centred) >= centred.shape[1]:
        return np.linalg.eigh(centred.T @ centred)[1][:, : -count - 1 : -1].copy()
    # Long series: solve the smaller problem. QR fills in axes where the points span too few.
    mixes = np.linalg.eigh(centred @ centred.T)[1][:, : -count - 1 : -1]
    spanned = np.pad(centred.T @ mixes, ((0, 0), (0, count - mixes.shape[1])))
    return np.ascontiguousarray(np.linalg.qr(spanned)[0])


class Svd(Projection):
    name = "svd"

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        return cls(principal_axes(sample.reshape(len(sample), -1), dimensions))
