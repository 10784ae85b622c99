"""The interface of a representation, and the projections that most of them are."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from lookalike.kernels.series import Floats


@dataclass(frozen=True)
class Representation(ABC):
    """The contract, for any flattened series x and query q, with `coordinates, slack = reduce(x)`:

        ‖project(q) − coordinates‖ − slack ≤ ‖q − x‖

    It holds whatever sample was fitted, so a stale fit is only slower. Fields are arrays, saved by name.
    """

    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        """Suit a sample of shape (series, channels, length)."""

    @abstractmethod
    def project(self, series: Floats) -> Floats:
        """The coordinates of queries: (series, values) to (series, dimensions)."""

    def reduce(self, series: Floats) -> tuple[Floats, Floats]:
        """The coordinates of stored series, and the slack of each."""
        return self.project(series), np.zeros(len(series))


@dataclass(frozen=True)
class Projection(Representation):
    """Coordinates in an orthonormal basis, which by Bessel's inequality cannot lengthen a difference."""

    basis: Floats  # (values, dimensions)

    def project(self, series: Floats) -> Floats:
        return series @ self.basis


def basis_by_channel(sample: Floats, dimensions: int, waves: Callable[[int], Floats]) -> Floats:
    """Share the dimensions among the channels; `waves(n)` gives n orthonormal columns for one channel."""
    _, channels, length = sample.shape
    basis = np.zeros((channels, length, dimensions))
    for channel, columns in enumerate(np.array_split(np.arange(dimensions), min(channels, dimensions))):
        basis[channel][:, columns] = waves(len(columns))
    return basis.reshape(-1, dimensions)
