"""The vantage-point tree (Yianilos, 1993), on true distances as the codes bound them.

A node takes one of its series as a vantage point, and parts the nearer half from the further, down to leaves of
64. Each leaf keeps the range of its distances to every vantage point above it (Bozkaya and Özsoyoğlu, 1997), which
rules out more than a median does. It costs about 9 bytes a series.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.codes import Codes
from lookalike.kernels.lanes import LANES
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots
from lookalike.kernels.vantage import distance_ranges, distances_to_shells

_TRIALS, _TRIAL_SERIES = 8, 128


class VantageTree(NamedTuple):
    """A node's number is that of the first leaf of its further half."""

    values: NDArray[Any]  # the codes of each node's vantage point
    scales: NDArray[Any]
    ancestors: NDArray[np.int32]  # (levels, leaves)
    shells: Floats  # (levels, 2, leaves): the least and the most distance to that ancestor

    def leaf_bounds(self, query: Codes) -> Floats:
        vantages = Codes(self.values, self.scales, query.length)
        ranges = distance_ranges(query, 0, vantages, np.arange(len(self.values)))
        return np.asarray(distances_to_shells(ranges, self.ancestors, self.shells))


def build_vantage_tree(codes: Codes) -> tuple[Slots, VantageTree]:
    """And the order in which its leaves hold the series."""
    leaves = -(-len(codes.values) // LANES)
    levels, random = (leaves - 1).bit_length(), np.random.default_rng(0)
    vantages, ancestors = np.zeros(leaves, np.int64), np.zeros((levels, leaves), np.int32)
    shells = np.empty((levels, 2, leaves))
    shells[:, 0], shells[:, 1] = -np.inf, np.inf

    def vantage_among(slots: Slots) -> int:
        """Distances that spread widely make shells that few queries reach."""
        if len(slots) < 4 * _TRIALS * _TRIAL_SERIES:
            return int(slots[distance_ranges(codes, slots[0], codes, slots[::4].copy())[1].argmax() * 4])
        others, trials = random.choice(slots, _TRIAL_SERIES), random.choice(slots, _TRIALS)
        return int(max(trials, key=lambda slot: distance_ranges(codes, slot, codes, others)[1].std()))

    def arrange(slots: Slots, first_leaf: int, level: int) -> Slots:
        if len(slots) <= LANES:
            return np.arange(len(slots))
        starts = np.arange(0, len(slots), LANES)
        node, cut = first_leaf + len(starts) // 2, starts[len(starts) // 2]
        vantages[node] = vantage_among(slots)
        least, most = distance_ranges(codes, vantages[node], codes, slots)
        near, far = np.split(most.argpartition(cut), [cut])
        order = np.append(near[arrange(slots[near], first_leaf, level + 1)], far[arrange(slots[far], node, level + 1)])
        own = slice(first_leaf, first_leaf + len(starts))
        ancestors[level, own] = node
        shells[level, 0, own] = np.minimum.reduceat(least[order], starts)
        shells[level, 1, own] = np.maximum.reduceat(most[order], starts)
        return order

    order = arrange(np.arange(len(codes.values)), 0, 0)
    return order, VantageTree(codes.values[vantages], codes.scales[vantages], ancestors, shells)
