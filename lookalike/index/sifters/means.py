"""Euclidean bounds, weighted or not, from the tree of segment means that every packed segment has."""

from collections.abc import Iterator

import numpy as np

from lookalike.index.representations.base import Projection
from lookalike.index.segment import Mask
from lookalike.index.sifters.base import Hunt, nearest_leaves
from lookalike.kernels.codes import NEGLIGIBLE
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import SINGLE_ROUNDING, Slots, place
from lookalike.kernels.weighted import distances_to_leaves, sift_leaves


class Means:
    """A segment counts by the least weight in it."""

    def __init__(self, hunt: Hunt, weights: Floats | None = None) -> None:
        representation, axes, self._tree = hunt.envelopes
        assert isinstance(representation, Projection)
        query = hunt.query.reshape(1, -1)
        placed = place(query, representation.project(query), np.zeros(1), axes)
        self._hunt, self._point, self._slack = hunt, placed.coordinates[0], float(placed.slack[0])
        self._unit, self._weights = placed.unit, np.ones_like(self._point)
        if weights is not None:
            least = np.where(representation.basis > 0, weights.reshape(-1, 1), np.inf).min(axis=0)
            top = float(least.max()) or 1.0
            least[least / top < 1e-30] = 0  # float32 would round these coarsely.
            self._unit, self._weights = placed.unit * top**0.5, (least / top).astype(np.float32)

    def leaves(self) -> Iterator[Slots]:
        return nearest_leaves(self._hunt, distances_to_leaves(self._tree, self._point, self._weights), self._reach)

    def rounds(self) -> Iterator[Mask]:
        for leaves in self.leaves():
            reach = np.float32(self._reach())
            yield sift_leaves(self._tree, self._point, self._weights, leaves, self._hunt.admitted, reach)

    def _reach(self) -> float:
        radius = (self._hunt.radius + NEGLIGIBLE) / max(self._unit, 1e-300)
        reach = (radius + self._slack) * (1 + 2 * SINGLE_ROUNDING) + 1e-18
        return reach if reach < 1e18 else np.inf  # Its square must fit float32.
