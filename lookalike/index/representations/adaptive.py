"""Representations in which each series keeps the few terms that suit it best."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lookalike.index.representations.base import Representation
from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.lanes import LANES
from lookalike.kernels.series import Floats
from lookalike.kernels.terms import Probe, Terms, empty_terms, fill_terms, sift_terms
from lookalike.kernels.tree import Slots


@dataclass(frozen=True)
class Adaptive(Representation):
    """A term is a run of a series' values, after a transform that keeps distances. Its runs do not overlap.

    The bound projects the query on the candidate's own runs, and adds the gap between the norms of what is left of
    the two. It is no metric, and boxes around the terms do not bound it.
    """

    # Whether a run may be longer than one value.
    long_runs: ClassVar[bool]

    levels: Floats  # (channels, 1): taken off first, so that a large offset costs no precision
    shape: Slots  # the values in a series, and the terms that it keeps

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        # A long run takes two numbers: its mean and its end.
        count = -(-dimensions // (1 + cls.long_runs))
        return cls(np.median(sample.mean(axis=2), axis=0)[:, None], np.array([sample[0].size, count]))

    @staticmethod
    @abstractmethod
    def transform(series: Floats) -> Floats:
        """(series, channels, length) to the same shape."""

    @staticmethod
    @abstractmethod
    def runs(transformed: Floats, count: int) -> tuple[Slots, Slots]:
        """The starts and stops of the runs to keep: (series, values) to (series, count) each."""

    def empty(self, count: int) -> Terms:
        size, terms = self.shape.tolist()
        return empty_terms(count, size, terms, self.long_runs)

    def fill(self, terms: Terms, first_slot: int, series: Floats, errors: Floats) -> None:
        """For flattened series, each known to within its error."""
        transformed = self._transformed(series)
        slack = errors + self._rounding(series, transformed)
        fill_terms(terms, first_slot, transformed, *self.runs(transformed, int(self.shape[1])), slack)

    def probe(self, query: Floats) -> Probe:
        (transformed,) = self._transformed(query.reshape(1, -1))
        table = np.append(0, transformed.cumsum()) if self.long_runs else transformed
        (slack,) = self._rounding(query.reshape(1, -1), transformed[None])
        return Probe(
            table, 1 / np.sqrt(np.arange(1.0, len(transformed) + 1)), float(transformed @ transformed), float(slack)
        )

    def lower_bounds(self, queries: Floats, rows: Floats) -> Floats:
        terms = self.empty(len(rows))
        self.fill(terms, 0, rows, np.zeros(len(rows)))
        leaves = np.arange(len(terms.scales))
        everything, bounds = np.full(len(leaves), ~np.uint64(0)), np.empty((len(queries), len(leaves), LANES))
        for query, own in zip(queries, bounds, strict=True):
            sift_terms(terms, self.probe(query), leaves, everything, np.inf, own)
        return np.maximum(bounds.reshape(len(queries), -1)[:, : len(rows)], 0)

    def _transformed(self, series: Floats) -> Floats:
        return self.transform(series.reshape(len(series), len(self.levels), -1) - self.levels).reshape(len(series), -1)

    def _rounding(self, series: Floats, transformed: Floats) -> NDArray[Any]:
        """The norm of what is left comes from a difference of energies, which keeps half the digits of their sums."""
        size, terms = self.shape.tolist()
        norms, raw_norms = (np.sqrt(np.vecdot(each, each)) for each in (transformed, series))
        return np.asarray(1e-7 * size**0.75 * terms**0.25 * norms + 1e-15 * raw_norms + NEGLIGIBLE)
