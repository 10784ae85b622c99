"""Groups that lie so far apart that no other answer makes sense, however small some of them are."""

import numpy as np

from lookalike.kernels.ragged import Slots
from lookalike.mining.clustering.measures import listed
from lookalike.mining.clustering.method import Problem
from lookalike.mining.execution import Run

# Each group costs a distance for every series.
_MOST_GROUPS = 50
# The least distance between two groups' first members, over the greatest from a member to its own.
_FAR_APART = 3


def islands(problem: Problem, run: Run) -> dict[int, Slots]:
    """The labels for each number of such groups that there is, by farthest-first traversal (Gonzalez, 1985).

    A lone outlier is no group.
    """
    pool, weights, measure, _ = problem
    everything, labels, nearest = np.arange(pool.size), np.zeros(pool.size, np.int64), np.full(pool.size, np.inf)
    found = {}
    for label in range(min(problem.most_clusters, _MOST_GROUPS)):
        first = nearest.argmax()
        apart, distances = nearest[first], listed(measure, pool, np.full(pool.size, first), everything, run)
        labels, nearest = np.where(distances < nearest, label, labels), np.minimum(distances, nearest)
        if apart > _FAR_APART * nearest.max() and np.bincount(labels, weights).min() > 1:
            found[label + 1] = labels
    return found
