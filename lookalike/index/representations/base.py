"""The interface of a representation, and the projections that most of them are."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from lookalike.kernels.series import Floats, pair_distances


def all_distances(queries: Floats, rows: Floats) -> Floats:
    query_of, row_of = np.indices((len(queries), len(rows))).reshape(2, -1)
    return np.asarray(pair_distances(queries, rows, query_of, row_of).reshape(len(queries), len(rows)))


@dataclass(frozen=True)
class Representation(ABC):
    """Its bound holds whatever sample was fitted, so a stale fit is only slower. Fields are arrays, saved by name."""

    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        """Suit a sample of shape (series, channels, length)."""

    @abstractmethod
    def lower_bounds(self, queries: Floats, rows: Floats) -> Floats:
        """(queries, rows): never more than the Euclidean distance between the flattened series."""


@dataclass(frozen=True)
class Coordinates(Representation):
    """A point for each series, which any R-tree can hold. With `coordinates, slack = reduce(x)`:

    ‖project(q) − coordinates‖ − slack ≤ ‖q − x‖
    """

    @abstractmethod
    def project(self, series: Floats) -> Floats:
        """The coordinates of queries: (series, values) to (series, dimensions)."""

    def reduce(self, series: Floats) -> tuple[Floats, Floats]:
        """The coordinates of stored series, and the slack of each."""
        return self.project(series), np.zeros(len(series))

    def lower_bounds(self, queries: Floats, rows: Floats) -> Floats:
        coordinates, slack = self.reduce(rows)
        return np.maximum(all_distances(self.project(queries), coordinates) - slack, 0)


@dataclass(frozen=True)
class Projection(Coordinates):
    """Coordinates in an orthonormal basis, which by Bessel's inequality cannot lengthen a difference."""

    basis: Floats  # (values, dimensions)

    def project(self, series: Floats) -> Floats:
        return series @ self.basis


class FixedBasis(Projection):
    """A basis that does not depend on the data. The dimensions are shared among the channels."""

    # Each longer basis continues the shorter, and the first wave is the constant.
    nested: ClassVar[bool] = True

    @staticmethod
    @abstractmethod
    def waves(length: int, count: int) -> Floats:
        """(length, count): orthonormal columns, for any count up to the length."""

    @staticmethod
    def units(waves: Floats) -> Floats:
        """What turns each coordinate into the coefficient that people know."""
        return np.ones(waves.shape[1])

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        length = sample.shape[2]
        # Normalised series have no level, so the constant would be a wasted coordinate.
        skip = cls.nested and np.abs(sample.mean(axis=2)).max() <= 1e-2 * np.abs(sample).max()

        def waves(count: int) -> Floats:
            return cls.waves(length, min(count + int(skip), length))[:, -count:]

        return cls(_basis_by_channel(sample, dimensions, waves))


def _basis_by_channel(sample: Floats, dimensions: int, waves: Callable[[int], Floats]) -> Floats:
    _, channels, length = sample.shape
    basis = np.zeros((channels, length, dimensions))
    for channel, columns in enumerate(np.array_split(np.arange(dimensions), min(channels, dimensions))):
        basis[channel][:, columns] = waves(len(columns))
    return basis.reshape(-1, dimensions)


def unit_columns(columns: Floats) -> Floats:
    return np.asarray(columns / np.linalg.norm(columns, axis=0))
