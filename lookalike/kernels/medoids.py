"""k-medoids by eager swaps (FasterPAM: Schubert and Rousseeuw, 2021), with a weight for each series."""

import numpy as np

from lookalike.kernels.jit import helper, kernel
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, Slots

# A swap must gain this share of the total, so that rounding cannot make two undo each other for ever.
_LEAST_GAIN = 1e-9


@kernel
def swap_medoids(matrix: Singles, weights: Floats, given: Slots, start: int, stop: int) -> Slots:
    """Try each series of a range in place of the medoid that it would best replace. There are two or more."""
    medoids, count = given.copy(), len(matrix)
    nearest, costs = np.empty(count, np.int64), np.empty((2, count))
    removal, change = np.empty(medoids.size), np.empty(medoids.size)
    total = _serve(matrix, weights, medoids, nearest, costs, removal)
    for candidate in range(start, stop):
        for medoid in range(medoids.size):
            change[medoid] = removal[medoid]
        shared, distances = 0.0, matrix[candidate]
        for i in range(count):
            if distances[i] < costs[0, i]:
                shared += weights[i] * (distances[i] - costs[0, i])
                change[nearest[i]] += weights[i] * (costs[0, i] - costs[1, i])
            elif distances[i] < costs[1, i]:
                change[nearest[i]] += weights[i] * (distances[i] - costs[1, i])
        best = 0
        for medoid in range(medoids.size):
            best = medoid if change[medoid] < change[best] else best
        if change[best] + shared < -_LEAST_GAIN * (total + removal[best]):
            medoids[best] = candidate
            total = _serve(matrix, weights, medoids, nearest, costs, removal)
    return medoids


@helper
def _serve(matrix: Singles, weights: Floats, medoids: Slots, nearest: Slots, costs: Floats, removal: Floats) -> float:
    """Find each series' nearest two medoids and what losing each medoid would cost; return the total."""
    for i in range(nearest.size):
        costs[0, i] = costs[1, i] = np.inf
    for medoid in range(medoids.size):
        removal[medoid], distances = 0, matrix[medoids[medoid]]
        for i in range(nearest.size):
            nearest[i] = medoid if distances[i] < costs[0, i] else nearest[i]
            costs[1, i] = min(costs[1, i], max(distances[i], costs[0, i]))
            costs[0, i] = min(costs[0, i], distances[i])
    total = 0.0
    for i in range(nearest.size):
        removal[nearest[i]] += weights[i] * (costs[1, i] - costs[0, i])
        total += weights[i] * costs[0, i]
    return total
