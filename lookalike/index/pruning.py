"""How well a representation prunes, measured on a collection's own series."""

from typing import NamedTuple

import numpy as np

from lookalike.index.representations import REPRESENTATIONS, Representation
from lookalike.index.representations.base import Coordinates, all_distances
from lookalike.kernels.series import Floats

TRIAL_QUERIES = 32
TRIAL_NEIGHBOURS = 10


class Pruning(NamedTuple):
    candidates: float  # a query's mean: the series whose bound is within the distance of its k-th neighbour
    tightness: float  # the mean of bound ÷ distance


class Trial:
    """Searches for some series among others. Both are prepared, as (series, channels, length)."""

    def __init__(self, queries: Floats, rows: Floats, k: int = TRIAL_NEIGHBOURS) -> None:
        self._queries, self._rows = queries.reshape(len(queries), -1), rows.reshape(len(rows), -1)
        self._distances = all_distances(self._queries, self._rows)
        self._radii = np.sort(self._distances)[:, min(k, len(rows)) - 1, None]

    def of(self, representation: Representation) -> Pruning:
        bounds, apart = representation.lower_bounds(self._queries, self._rows), self._distances > 0
        # Rounding may lift a perfect bound just past its distance.
        bounds = np.minimum(bounds, self._distances)
        tightness = float((bounds[apart] / self._distances[apart]).mean()) if apart.any() else 1.0
        return Pruning(int(np.count_nonzero(bounds <= self._radii)) / len(bounds), tightness)


def best_pruning(sample: Floats, dimensions: int) -> Representation:
    """Of those that the packed tree can walk, the one that leaves the fewest candidates for held-out series."""
    held_out = min(TRIAL_QUERIES, len(sample) // 2)
    trial = Trial(sample[: held_out or 1], sample[held_out:])
    kinds = [kind for kind in REPRESENTATIONS.values() if issubclass(kind, Coordinates)]
    return min((kind.fit(sample[held_out:], dimensions) for kind in kinds), key=lambda each: trial.of(each).candidates)
