"""How well a representation prunes, measured on a collection's own series."""

import numpy as np

from lookalike.index.representations import REPRESENTATIONS, Representation
from lookalike.kernels.series import Floats, pair_distances

_TRIAL_QUERIES = 32
_TRIAL_NEIGHBOURS = 10


def all_distances(queries: Floats, rows: Floats) -> Floats:
    query_of, row_of = np.indices((len(queries), len(rows))).reshape(2, -1)
    return np.asarray(pair_distances(queries, rows, query_of, row_of).reshape(len(queries), len(rows)))


def lower_bounds(representation: Representation, queries: Floats, rows: Floats) -> Floats:
    coordinates, slack = representation.reduce(rows)
    return np.maximum(all_distances(representation.project(queries), coordinates) - slack, 0)


def best_pruning(sample: Floats, dimensions: int) -> Representation:
    """The representation whose bound leaves the fewest candidates when held-out series are searched for."""
    held_out = min(_TRIAL_QUERIES, len(sample) // 2)
    fitted = [kind.fit(sample[held_out:], dimensions) for kind in REPRESENTATIONS.values()]
    queries, rows = np.split(sample.reshape(len(sample), -1), [held_out])
    radii = np.sort(all_distances(queries, rows))[:, min(_TRIAL_NEIGHBOURS, len(rows)) - 1, None]
    return min(fitted, key=lambda each: np.count_nonzero(lower_bounds(each, queries, rows) <= radii))
