"""A few boxes around a path (Anagnostopoulos, Vlachos, Hadjieleftheriou, Keogh and Yu, 2006)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lookalike.index.representations.base import Representation
from lookalike.kernels.covers import Covers, cover_paths, distances_to_covers
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots


@dataclass(frozen=True)
class Boxes(Representation):
    """The channels are the coordinates of a point. The bound is from each of the query's points to its box."""

    name = "boxes"

    shape: Slots  # channels, length, and the boxes of a path

    @classmethod
    def fit(cls, sample: Floats, dimensions: int) -> Self:
        _, channels, length = sample.shape
        return cls(np.array([channels, length, max(1, dimensions // (2 * channels))]))

    def cover(self, series: Floats, errors: Floats) -> Covers:
        """For flattened series, each known to within its error."""
        channels, length, boxes = self.shape.tolist()
        covers: Covers = cover_paths(self.points(series), np.full(len(series), length), channels, boxes)
        margins = errors.repeat(np.diff(covers.firsts))[:, None]
        margins = margins + 1e-15 * np.maximum(-covers.lows, covers.highs)
        return covers._replace(lows=covers.lows - margins, highs=covers.highs + margins)

    def points(self, series: Floats) -> Floats:
        """(samples, channels), one series after another."""
        channels, length, _ = self.shape.tolist()
        return series.reshape(-1, channels, length).mT.reshape(-1, channels).copy()

    def lower_bounds(self, queries: Floats, rows: Floats) -> Floats:
        covers, paths = self.cover(rows, np.zeros(len(rows))), np.arange(len(rows))
        return np.array([distances_to_covers(covers, paths, self.points(query), 0, np.inf) for query in queries])
