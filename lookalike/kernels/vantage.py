"""The loops of the vantage-point tree."""

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.codes import Codes, code_bounds
from lookalike.kernels.jit import kernel
from lookalike.kernels.lanes import prefetch
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_CODES_AHEAD = 8


@kernel
def distance_ranges(origins: Codes, origin: int, codes: Codes, slots: Slots) -> Floats:
    """(2, slots): the least and the most that the true distance from one series to each of some others can be."""
    ranges, (_, channels, padded) = np.empty((2, slots.size)), codes.values.shape
    for i in range(slots.size):
        ahead = slots[min(i + _CODES_AHEAD, slots.size - 1)] * channels
        prefetch(codes.scales, ahead)
        for place in range(0, min(channels * padded, 512), 64):
            prefetch(codes.values, ahead * padded + place)
        ranges[0, i], ranges[1, i] = code_bounds(origins, origin, codes, slots[i])
    return ranges


@kernel
def distances_to_shells(ranges: Floats, ancestors: NDArray[np.int32], shells: Floats) -> Floats:
    """A bound for each leaf, by the triangle inequality, given the query's range to each vantage point.

    It is negative for a query inside all of a leaf's shells, which puts the leaf that it is deepest in first.
    """
    bounds = np.full(ancestors.shape[1], -np.inf)
    for level in range(ancestors.shape[0]):
        for leaf in range(bounds.size):
            node = np.uintp(ancestors[level, leaf])
            gap = max(shells[level, 0, leaf] - ranges[1, node], ranges[0, node] - shells[level, 1, leaf])
            bounds[leaf] = max(bounds[leaf], gap)
    return bounds
