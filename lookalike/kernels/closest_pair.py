"""The closest pair of windows, by joining the leaves of a packed tree with each other.

A window is reduced to its segments' means, and those are turned onto their principal axes. Neither step moves
two windows apart, so boxes and then coordinates rule pairs out, and the samples settle the rest.
"""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.jit import inline, kernel, minus, nan_free_kernel
from lookalike.kernels.lanes import LANES, ONE_BIT, at_most, filled, first_bits, larger, load, lowest_bit, prefetch
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.tree import BOX_COORDINATES, SINGLE_ROUNDING, Singles
from lookalike.kernels.window_distances import pair_distance, scale_of
from lookalike.kernels.windows import Floats, Windows

_COORDINATES_BETWEEN_CHECKS = 8

# What each step costs, in cells of a profile's tile.
_BOX_CELLS, _CHECK_CELLS, _PAIR_CELLS = 150, 60, 300
_FARTHEST = 1e12


class Leaves(NamedTuple):
    offsets: Integers  # (leaves × 64,) the last leaf repeats its last window
    coordinates: Singles  # (leaves, coordinates, 64)
    boxes: Singles  # (2, box coordinates, leaves + 64): low and high edges
    slack: Floats  # (leaves,) how much nearer than their coordinates one of a leaf's windows and another may be
    unit: float  # the distance that 1 stands for


@kernel
def segment_means(
    windows: Windows, segments: Windows, offsets: Integers, normalize: bool, level: Floats, unit: float
) -> Singles:
    """(offsets, channels × segments), scaled to bound distances. `segments` are the series' shorter windows."""
    length, count = segments.window, windows.window // segments.window
    reduced = np.empty((len(offsets), len(windows.values) * count), np.float32)
    for row in range(len(offsets)):
        offset = offsets[row]
        for channel in range(len(windows.values)):
            samples, means = windows.values[channel, offset:], segments.mean_offsets[channel, offset:]
            origin, mean, scale = level[channel], 0.0, math.sqrt(length) / unit
            if normalize:
                origin, mean = samples[0], windows.mean_offsets[channel, offset]
                scale *= scale_of(windows.deviations[channel, offset])
            target = reduced[row, channel * count :]
            for segment in range(count):
                start = np.uint64(segment * length)
                value = (minus(minus(samples[start], origin), mean) + means[start]) * scale
                # Clamping never moves two points apart, and keeps float32 from overflowing.
                target[segment] = min(max(value, -_FARTHEST), _FARTHEST)
    return reduced


@nan_free_kernel
def fill_leaves(coordinates: Singles, norms: Singles, offsets: Integers, order: Integers, unit: float) -> Leaves:
    """`norms` are those of the segment means that the coordinates came from."""
    count, dimensions = -(-len(order) // LANES), coordinates.shape[1]
    members, slack = np.empty(count * LANES, np.int64), np.zeros(count)
    packed = np.empty((count, dimensions, LANES), np.float32)
    boxes = np.zeros((2, BOX_COORDINATES, count + LANES), np.float32)
    for leaf in range(count):
        for lane in range(LANES):
            member = order[min(leaf * LANES + lane, len(order) - 1)]
            ahead = order[min((leaf + 1) * LANES + lane, len(order) - 1)]
            for coordinate in range(0, dimensions, 16):
                prefetch(coordinates, ahead * dimensions + coordinate)
            members[leaf * LANES + lane] = offsets[member]
            slack[leaf] = max(slack[leaf], 2 * SINGLE_ROUNDING * norms[member])
            for coordinate in range(dimensions):
                packed[leaf, coordinate, lane] = coordinates[member, coordinate]
        for coordinate in range(BOX_COORDINATES):
            low = high = packed[leaf, coordinate, 0]
            for value in packed[leaf, coordinate]:
                low, high = min(low, value), max(high, value)
            boxes[0, coordinate, leaf], boxes[1, coordinate, leaf] = low, high
    return Leaves(members, packed, boxes, slack, unit)


@kernel
def join_leaves(
    windows: Windows,
    leaves: Leaves,
    chosen: Integers,
    reach: int,
    exclusion: int,
    normalize: bool,
    best: tuple[float, int, int],
    budget: float,
) -> tuple[tuple[float, int, int], float]:
    """Join each chosen leaf with the `reach` leaves from it on, or stop once the work passes `budget`.

    `best` is a distance and two offsets. Returns it improved, and the work in cells.
    """
    points, lows, highs = leaves.coordinates, leaves.boxes[0], leaves.boxes[1]
    work, pair_cells = 0.0, _PAIR_CELLS + 2 * windows.window * len(windows.values)
    for leaf in chosen:
        own, stop = points[leaf], min(leaf + reach, len(points))
        for group in range(leaf, stop, LANES):
            limit, squares = _limit(leaves, leaf, best[0]), filled(own, 0.0)
            for c in range(BOX_COORDINATES):
                gap = larger(load(lows[c], group) - highs[c, leaf], lows[c, leaf] - load(highs[c], group))
                squares = squares + larger(gap, 0.0) * larger(gap, 0.0)
            near_leaves = at_most(squares, limit) & first_bits(min(stop - group, LANES))
            work += _BOX_CELLS
            while near_leaves:
                other = group + lowest_bit(near_leaves)
                near_leaves &= near_leaves - ONE_BIT
                squares = filled(own, 0.0)
                for c in range(BOX_COORDINATES):
                    gap = larger(load(own[c], 0) - highs[c, other], lows[c, other] - load(own[c], 0))
                    squares = squares + larger(gap, 0.0) * larger(gap, 0.0)
                near_points = at_most(squares, limit)
                work += _BOX_CELLS
                while near_points:
                    point = lowest_bit(near_points)
                    near_points &= near_points - ONE_BIT
                    rivals, checks = _rivals(own, point, points[other], limit)
                    work += checks * _CHECK_CELLS
                    while rivals:
                        one, rival = leaves.offsets[leaf * LANES + point], leaves.offsets[other * LANES :]
                        first, second = min(one, rival[lowest_bit(rivals)]), max(one, rival[lowest_bit(rivals)])
                        rivals &= rivals - ONE_BIT
                        work += 16
                        if second - first > exclusion and (0.0, first, second) < best:
                            work += pair_cells
                            found = pair_distance(windows, first, second, normalize), first, second
                            if found < best:
                                best, limit = found, _limit(leaves, leaf, found[0])
                    if work > budget:
                        return best, work
    return best, work


@inline
def _limit(leaves: Leaves, leaf: int, distance: float) -> np.float32:
    return np.float32(min(distance / leaves.unit * (1 + 4 * SINGLE_ROUNDING) + leaves.slack[leaf], 1e18) ** 2 + 1e-30)


@inline
def _rivals(own: Singles, point: int, others: Singles, limit: np.float32) -> tuple[np.uint64, int]:
    """The lanes of `others` that are within the limit of one point, and how many checks it took."""
    squares, near, checks = filled(own, 0.0), ONE_BIT, 0
    while near and checks * _COORDINATES_BETWEEN_CHECKS < len(own):
        for step in range(_COORDINATES_BETWEEN_CHECKS):
            coordinate = np.uint64(checks * _COORDINATES_BETWEEN_CHECKS + step)
            difference = load(others[coordinate], 0) - own[coordinate, np.uint64(point)]
            squares = squares + difference * difference
        near, checks = at_most(squares, limit), checks + 1
    return near, checks
