"""The DTW search's cascade, driven for many queries over series that are all in memory.

The series lie in leaves of 64, as in the tree. A query opens them nearest first, bounds a whole leaf by its
envelope's segment means, and offers what is left to the cascade. Where much is left of short series, it is quicker
to warp the whole leaf as it lies. With float32 values in place of codes there is nothing to verify.
"""

from typing import NamedTuple

import numpy as np

from lookalike.kernels.cascade import Cascade, make_cascade, offer, outside
from lookalike.kernels.dtw import warp_lanes
from lookalike.kernels.heap import pop, push
from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import LANES, ONE_BIT, at_most, filled, first_bits, load, lowest_bit
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import SINGLE_ROUNDING, Singles, Slots

MIXED = -1


class Leaves(NamedTuple):
    series: Singles  # (series, channels, length), in the leaves' order
    side_by_side: Singles  # the same as (leaves, length, channels, 64)
    order: Slots  # the number that each had
    edges: Slots  # of the segments
    sums: Singles  # (leaves, channels × segments, 64): each segment's sum ÷ the root of its size
    centres: Singles  # (leaves, channels × segments): the mean of those
    crowd: int  # offering this many series costs as much as warping a leaf
    labels: Slots  # by number, where all that is wanted is the nearest one's label; or empty
    leaf_labels: Slots  # the label that all of a leaf's series share, or MIXED


class _Query(NamedTuple):
    values: Singles  # (length, channels, 1)
    box: Singles  # (3, channels × segments): the query, and its envelope's lower and upper edge
    found: Slots
    distances: Floats  # rising


@kernel
def nearest_in_leaves(leaves: Leaves, queries: Singles, band: int, count: int, patience: int) -> tuple[Slots, Floats]:
    """Each query's `count` nearest series in its `patience` nearest leaves, and their distances, nearest first."""
    found, distances = np.zeros((len(queries), count), np.int64), np.full((len(queries), count), np.inf)
    _, channels, length = queries.shape
    heap, box = np.empty(len(leaves.sums), np.int64), np.empty((3, leaves.sums.shape[1]), np.float32)
    values, doubles = np.empty((length, channels, 1), np.float32), np.empty((channels, length))
    for query in range(len(queries)):
        for channel in range(channels):
            for i in range(length):
                values[i, channel, 0] = doubles[channel, i] = queries[query, channel, i]
        cascade = make_cascade(doubles, length, band)
        _summarise(leaves.edges, queries[query], cascade, box)
        _search(leaves, cascade, _Query(values, box, found[query], distances[query]), heap, patience)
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
def _search(leaves: Leaves, cascade: Cascade, query: _Query, heap: Slots, patience: int) -> None:
    box, coordinates = query.box, query.box.shape[1]
    for leaf in range(heap.size):
        centre, apart = leaves.centres[leaf], np.float32(0)
        for c in range(coordinates):
            apart += (centre[c] - box[0, c]) * (centre[c] - box[0, c])
        push(heap, leaf, apart, leaf)
    # Leaves that could only confirm the first leaf's label are put off, in the heap's freed end, until it is beaten.
    likely, put_off = MIXED - 1, heap.size
    for opened in range(min(patience, heap.size)):
        leaf = pop(heap, heap.size - opened)
        if leaves.leaf_labels[leaf] == likely:
            put_off -= 1
            heap[put_off] = leaf
        else:
            _open(leaves, leaf, cascade, query, leaves.crowd if opened else 0)
        if not opened and leaves.labels.size:
            likely = leaves.labels[query.found[0]]
    _warp_waiting(cascade, query)
    if put_off < heap.size and leaves.labels[query.found[0]] != likely:
        for leaf in heap[put_off:]:
            _open(leaves, leaf, cascade, query, leaves.crowd)
        _warp_waiting(cascade, query)


@helper
def _open(leaves: Leaves, leaf: int, cascade: Cascade, query: _Query, crowd: int) -> None:
    box, coordinates, squares = query.box, query.box.shape[1], filled(query.box, 0)
    for c in range(coordinates):
        gap = outside(load(leaves.sums, (leaf * coordinates + c) * LANES), box[1, c], box[2, c], 0)
        squares = squares + gap * gap
    members = leaves.order[leaf * LANES : (leaf + 1) * LANES]
    near = at_most(squares, query.distances[-1] ** 2 * (1 + 10 * SINGLE_ROUNDING)) & first_bits(members.size)
    if near and _count_bits(near) >= crowd:
        _warp(cascade, query, query.values, leaves.side_by_side[leaf], members, 1.0)
        return
    while near:
        lane = lowest_bit(near)
        near &= near - ONE_BIT
        _as_candidate(leaves.series[leaf * LANES + lane], cascade)
        if offer(cascade, 0.0, query.distances[-1], members[lane]):
            _warp_waiting(cascade, query)


@inline
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - ONE_BIT
        count += 1
    return count


@inline
def _as_candidate(series: Singles, cascade: Cascade) -> None:
    for channel in range(len(series)):
        values, candidate = series[channel], cascade.candidate[channel]
        centre, scale = np.float32(cascade.centres[channel]), np.float32(1 / cascade.unit)
        for i in range(values.size):
            candidate[i] = (values[i] - centre) * scale


@inline
def _warp_waiting(cascade: Cascade, query: _Query) -> None:
    if cascade.waiting[0]:
        _warp(cascade, query, cascade.query, cascade.batch, cascade.tags[: cascade.waiting[0]], cascade.unit)
    cascade.waiting[0] = 0


@helper
def _warp(cascade: Cascade, query: _Query, values: Singles, batch: Singles, members: Slots, unit: float) -> None:
    """Keep those of a batch that are among the nearest so far."""
    found, distances, limits = query.found, query.distances, cascade.slack[2]
    limit = (distances[-1] / unit) ** 2
    for lane in range(LANES):
        limits[lane] = limit if lane < members.size else -1
    warp_lanes(values, batch, cascade.band, None, limits, cascade.row)
    near = at_most(load(cascade.row, cascade.row.size - LANES), limit) & first_bits(members.size)
    while near:
        lane = lowest_bit(near)
        near &= near - ONE_BIT
        distance, place = np.sqrt(cascade.row[-1, lane]) * unit, distances.size - 1
        if distance < distances[place]:
            while place and distances[place - 1] > distance:
                found[place], distances[place] = found[place - 1], distances[place - 1]
                place -= 1
            found[place], distances[place] = members[lane], distance
