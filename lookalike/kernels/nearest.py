"""The DTW search's cascade, driven for many queries over series that are all in memory.

The series lie in leaves of 64, as in the tree. A query opens them nearest first, bounds a whole leaf by its
envelope's segment means, and offers what is left to the cascade. With float32 values in place of codes there is
nothing to verify.
"""

from typing import NamedTuple

import numpy as np

from lookalike.kernels.cascade import Cascade, make_cascade, offer, outside, warp_batch
from lookalike.kernels.heap import pop, push
from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import LANES, ONE_BIT, at_most, filled, first_bits, load, lowest_bit
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import SINGLE_ROUNDING, Singles, Slots


class Leaves(NamedTuple):
    series: Singles  # (series, channels, length), in the leaves' order
    order: Slots  # the number that each had
    edges: Slots  # of the segments
    sums: Singles  # (leaves, channels × segments, 64): each segment's sum ÷ the root of its size
    centres: Singles  # (leaves, channels × segments): the mean of those


@kernel
def nearest_in_leaves(leaves: Leaves, queries: Singles, band: int, count: int, patience: int) -> tuple[Slots, Floats]:
    """Each query's `count` nearest series in its `patience` nearest leaves, and their distances, nearest first."""
    found, distances = np.zeros((len(queries), count), np.int64), np.full((len(queries), count), np.inf)
    heap, box = np.empty(len(leaves.sums), np.int64), np.empty((3, leaves.sums.shape[1]), np.float32)
    for query in range(len(queries)):
        cascade = make_cascade(queries[query].astype(np.float64), leaves.series.shape[2], band)
        _summarise(leaves.edges, queries[query], cascade, box)
        _search(leaves, cascade, box, heap, patience, found[query], distances[query])
    return found, distances


@helper
def _summarise(edges: Slots, query: Singles, cascade: Cascade, box: Singles) -> None:
    """The query in the leaves' coordinates, then its envelope's lower and upper edge, moved out past any rounding."""
    segments = edges.size - 1
    for channel in range(len(query)):
        for segment in range(segments):
            own = low = high = 0.0
            for i in range(edges[segment], edges[segment + 1]):
                own += query[channel, i]
                low += cascade.centres[channel] + cascade.unit * cascade.envelope[0, channel, i]
                high += cascade.centres[channel] + cascade.unit * cascade.envelope[1, channel, i]
            root, at = np.sqrt(edges[segment + 1] - edges[segment]), channel * segments + segment
            slack = 3e-7 * (abs(cascade.centres[channel]) + 2 * cascade.unit) * root
            box[0, at], box[1, at], box[2, at] = own / root, low / root - slack, high / root + slack


@helper
def _search(
    leaves: Leaves, cascade: Cascade, box: Singles, heap: Slots, patience: int, found: Slots, distances: Floats
) -> None:
    coordinates = box.shape[1]
    for leaf in range(heap.size):
        centre, apart = leaves.centres[leaf], np.float32(0)
        for c in range(coordinates):
            apart += (centre[c] - box[0, c]) * (centre[c] - box[0, c])
        push(heap, leaf, apart, leaf)
    for opened in range(min(patience, heap.size)):
        leaf, squares = pop(heap, heap.size - opened), filled(box, 0)
        for c in range(coordinates):
            gap = outside(load(leaves.sums, (leaf * coordinates + c) * LANES), box[1, c], box[2, c], 0)
            squares = squares + gap * gap
        near = at_most(squares, distances[-1] ** 2 * (1 + 10 * SINGLE_ROUNDING))
        near &= first_bits(min(LANES, leaves.order.size - leaf * LANES))
        while near:
            slot = leaf * LANES + lowest_bit(near)
            near &= near - ONE_BIT
            for channel in range(leaves.series.shape[1]):
                values, candidate = leaves.series[slot, channel], cascade.candidate[channel]
                centre_value, scale = np.float32(cascade.centres[channel]), np.float32(1 / cascade.unit)
                for i in range(values.size):
                    candidate[i] = (values[i] - centre_value) * scale
            if offer(cascade, 0.0, distances[-1], leaves.order[slot]):
                _keep_warped(cascade, found, distances)
    _keep_warped(cascade, found, distances)


@inline
def _keep_warped(cascade: Cascade, found: Slots, distances: Floats) -> None:
    for lane in range(warp_batch(cascade, distances[-1])):
        distance, place = max(cascade.bounds[0, lane], 0.0), distances.size - 1
        if distance < distances[place]:
            while place and distances[place - 1] > distance:
                found[place], distances[place] = found[place - 1], distances[place - 1]
                place -= 1
            found[place], distances[place] = cascade.tags[lane], distance
