"""The packed R-tree: its layout, and how it is built.

Series are split top-down at the median of the coordinate that varies most, into full leaves of 64 under nodes
of 64. Everything is stored coordinate by coordinate, so one vector operation handles a node's 64 children or
a leaf's 64 series. Nodes bound the first 16 coordinates. A leaf keeps all of them as int8, around its own
centre.

Every series has a *slack*: its true distance to a query is at least the distance between their coordinates,
less the slack. It covers the error of the series' code and all rounding on the way here.

With 32 coordinates the tree costs about 41 bytes a series.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel, nan_free_kernel
from lookalike.kernels.lanes import LANES
from lookalike.kernels.series import Floats

Singles = NDArray[np.float32]
Slots = NDArray[np.int64]

BOX_COORDINATES = 16
# Far more than float32 loses in a sum over all coordinates.
SINGLE_ROUNDING = 2e-5
_SPREAD_SAMPLE = 128
_FARTHEST = 1e12


class Tree(NamedTuple):
    """Nodes are numbered from the root, level by level, and leaves are numbered on after them."""

    children: Slots  # (nodes, 2): the first child's number, and how many there are
    boxes: Singles  # (nodes, box coordinates, 2, 64): each child's low and high edge
    box_slack: Singles  # (nodes, 64): the most slack under each child
    frames: Singles  # (leaves, 2 + coordinates): the step, the most slack, then the centre
    coefficients: NDArray[np.int8]  # (leaves, coordinates, 64)
    slack: Singles  # (leaves, 64)


class Axes(NamedTuple):
    """The rigid motion and the scale that take a representation's coordinates to a tree's."""

    centre: Floats
    rotation: Floats  # one new axis a row
    unit: float  # the distance that 1 stands for


class Placed(NamedTuple):
    """Series in a tree's coordinates and units."""

    coordinates: Singles
    slack: Singles
    unit: float


@kernel
def place(series: Floats, reduced: Floats, slack: Floats, axes: Axes) -> Placed:
    """Move reduced series into a tree's coordinates, and add to their slack what rounding may have cost."""
    count, dimensions = reduced.shape
    coordinates, total_slack = np.empty((count, dimensions), np.float32), np.empty(count, np.float32)
    centred = np.empty(dimensions)
    for row in range(count):
        energy = norm = 0.0
        for i in range(series.shape[1]):
            energy += series[row, i] ** 2
        for c in range(dimensions):
            centred[c] = reduced[row, c] - axes.centre[c]
        for c in range(dimensions):
            value = 0.0
            for i in range(dimensions):
                value += axes.rotation[c, i] * centred[i]
            # Clamping never moves two points apart, and keeps float32 from overflowing.
            value = min(max(value / axes.unit, -_FARTHEST), _FARTHEST)
            coordinates[row, c] = value
            norm += value * value
        reduction_error = 2e-15 * (series.shape[1] + dimensions) * math.sqrt(energy)
        placed_slack = (slack[row] + reduction_error) / axes.unit + 2e-7 * math.sqrt(norm)
        total_slack[row] = min(placed_slack * (1 + SINGLE_ROUNDING), _FARTHEST**1.5)
    return Placed(coordinates, total_slack, axes.unit)


def leaf_order(coordinates: Singles, boxed: int = BOX_COORDINATES) -> Slots:
    """An order of (series, coordinates) in which each 64, and each 64 × 64, lie close together."""
    return np.asarray(_split_at_medians(np.ascontiguousarray(coordinates[:, :boxed].T)))


def build_tree(coordinates: Singles, slack: Singles, order: Slots, boxed: int) -> Tree:
    """The tree whose leaves hold the series in that order, and whose nodes bound `boxed` coordinates."""
    count, dimensions = coordinates.shape
    leaves = -(-count // LANES)
    frames = np.empty((leaves, 2 + dimensions), np.float32)
    coefficients = np.zeros((leaves, dimensions, LANES), np.int8)
    leaf_slack = np.zeros((leaves, LANES), np.float32)
    edges = np.empty((leaves, dimensions, 2), np.float32)
    _fill_leaves(coordinates, slack, order, edges, frames, coefficients, leaf_slack)
    children, boxes, box_slack = _stack_levels(edges[:, :boxed], frames[:, 1])
    return Tree(children, boxes, box_slack, frames, coefficients, leaf_slack)


def _stack_levels(edges: Singles, slack: Singles) -> tuple[Slots, Singles, Singles]:
    counts: list[Slots] = []
    boxes: list[Singles] = []
    slacks: list[Singles] = []
    while not boxes or len(edges) > 1:
        nodes = -(-len(edges) // LANES)
        # A last node that is not full repeats its last child, which leaves its own box as it is.
        members = np.minimum(np.arange(nodes * LANES), len(edges) - 1).reshape(nodes, LANES)
        counts.insert(0, members[:, -1] - members[:, 0] + 1)
        boxes.insert(0, edges[members].transpose(0, 2, 3, 1))
        slacks.insert(0, slack[members])
        edges = np.stack([boxes[0][:, :, 0].min(axis=2), boxes[0][:, :, 1].max(axis=2)], axis=2)
        slack = slacks[0].max(axis=1)
    count = np.concatenate(counts)
    children = np.stack([1 + np.cumsum(count) - count, count], axis=1)
    return children, np.ascontiguousarray(np.concatenate(boxes)), np.concatenate(slacks)


@kernel
def _split_at_medians(columns: Singles) -> Slots:
    count = columns.shape[1]
    order, values = np.empty(count, np.int64), np.empty(count, np.float32)
    for i in range(count):
        order[i] = i
    stops = np.empty(256, np.int64)
    stops[0], depth, start = count, 1, 0
    while depth:
        stop = stops[depth - 1]
        if stop - start <= LANES:
            start, depth = stop, depth - 1
            continue
        # Cut between whole subtrees, so that no node straddles a cut.
        subtree = LANES
        while subtree * LANES < stop - start:
            subtree *= LANES
        cut = ((stop - start + subtree - 1) // subtree + 1) // 2 * subtree
        members = order[start:stop]
        column = columns[_widest_coordinate(columns, members)]
        for i in range(members.size):
            values[i] = column[members[i]]
        _partition(values, members, cut)
        stops[depth] = start + cut
        depth += 1
    return order


@kernel
def _widest_coordinate(columns: Singles, members: Slots) -> int:
    stride = max(1, members.size // _SPREAD_SAMPLE)
    taken = members.size // stride
    widest, widest_spread = 0, 0.0
    for coordinate in range(columns.shape[0]):
        first = columns[coordinate, members[0]]
        total = squares = 0.0
        for i in range(taken):
            value = columns[coordinate, members[i * stride]] - first
            total += value
            squares += value * value
        if squares - total * total / taken > widest_spread:
            widest, widest_spread = coordinate, squares - total * total / taken
    return widest


@kernel
def _partition(values: Singles, members: Slots, cut: int) -> None:
    """Quickselect: put the `cut` smallest values first, and move `members` along with them."""
    low, high = 0, members.size - 1
    while low < high:
        pivot = values[np.random.randint(low, high + 1)]
        left, right = low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                members[left], members[right] = members[right], members[left]
                left, right = left + 1, right - 1
        if right < cut:
            low = left
        if cut < left:
            high = right


@nan_free_kernel
def _fill_leaves(
    coordinates: Singles,
    slack: Singles,
    order: Slots,
    edges: Singles,
    frames: Singles,
    coefficients: NDArray[np.int8],
    leaf_slack: Singles,
) -> None:
    dimensions = coordinates.shape[1]
    for leaf in range(frames.shape[0]):
        members, centre = order[leaf * LANES : (leaf + 1) * LANES], frames[leaf, 2:]
        reach = 1e-30
        for c in range(dimensions):
            low = high = coordinates[members[0], c]
            for member in members:
                low, high = min(low, coordinates[member, c]), max(high, coordinates[member, c])
            edges[leaf, c, 0], edges[leaf, c, 1], centre[c] = low, high, (low + high) / 2
            reach = max(reach, high - centre[c], centre[c] - low)
        frames[leaf, 0], frames[leaf, 1] = reach / 127, 0
        step = np.float64(frames[leaf, 0])
        for lane in range(members.size):
            point, error = coordinates[members[lane]], 0.0
            for c in range(dimensions):
                exact = (np.float64(point[c]) - centre[c]) / step
                coefficients[leaf, c, lane] = np.int32(np.rint(exact))
                error += (exact - np.rint(exact)) ** 2
            total = slack[members[lane]] + step * math.sqrt(error) + SINGLE_ROUNDING * reach
            leaf_slack[leaf, lane] = total * (1 + SINGLE_ROUNDING)
            frames[leaf, 1] = max(frames[leaf, 1], leaf_slack[leaf, lane])
