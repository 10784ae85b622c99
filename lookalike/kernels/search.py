"""Finding the candidates in one segment, by walking its tree or by scanning its codes.

Both fill a buffer of CANDIDATE records, query after query, and shrink `Queries.radii`. They return how many
records they wrote, or OVERFLOW if the buffer is too small. Both wait on memory more than on arithmetic, so
leaves and codes are asked for a few at a time, ahead of their use.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.candidates import Quota, thin_out
from lookalike.kernels.codes import Codes, code_bounds
from lookalike.kernels.jit import inline, kernel
from lookalike.kernels.lanes import (
    LANES,
    at_most,
    larger,
    load,
    lowest_bit,
    prefetch,
    store_roots,
    zero_lanes,
)
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import SINGLE_ROUNDING, Placed, Singles, Slots, Tree

OVERFLOW = -1
# The columns of `Queries.work`.
LEAVES_READ, CODES_READ, GAVE_UP = range(3)

_CACHE_LINE = 64
_LEAVES_AHEAD = 16
_COORDINATES_AHEAD = 24  # Most leaves are ruled out by then.
_CODES_AHEAD = 24
_ONE = np.uint64(1)


class Rows(NamedTuple):
    """A segment's series, by slot."""

    keys: Slots
    admitted: NDArray[np.uint64]  # a bit for each slot: alive, and passing the filter
    groups: NDArray[np.int32]  # empty without `group_by`
    kin: NDArray[np.int32]  # the value of the `exclude_same` field; empty without it


class Queries(NamedTuple):
    own_keys: Slots  # the stored series that each query is, or -1
    kin: NDArray[np.int32]
    radii: Floats  # nothing further than this can be in the answer
    work: Slots  # (queries, 3), added to


@kernel
def scan_codes(
    codes: Codes,
    rows: Rows,
    blocks: tuple[int, int],
    query_codes: Codes,
    queries: Queries,
    chosen: Slots,
    quota: Quota,
    found: NDArray[Any],
) -> int:
    """Check the code of every admitted series in a range of 64-slot blocks."""
    pending, group_radii = np.empty(_CODES_AHEAD + LANES, np.int64), np.empty(quota.groups)
    size = 0
    for query in chosen:
        group_radii[:] = np.inf
        radius, start, thinned, waiting = queries.radii[query], size, size, 0
        for block in range(*blocks):
            waiting = _queue(codes, rows, block, rows.admitted[block], queries.kin[query], pending, waiting)
            last = block == blocks[1] - 1
            if waiting >= _CODES_AHEAD or last:
                if size + waiting > found.size:
                    return OVERFLOW
                size = _check(
                    codes,
                    rows,
                    pending,
                    waiting,
                    query_codes,
                    queries,
                    query,
                    radius,
                    group_radii,
                    found,
                    size,
                )
                waiting = 0
                if last or _worth_thinning(start, thinned, size):
                    kept, radius = thin_out(found[start:size], quota, radius, group_radii)
                    size = thinned = start + kept
        queries.radii[query] = radius
    return size


@kernel
def walk_tree(
    tree: Tree,
    codes: Codes,
    rows: Rows,
    placed: Placed,
    query_codes: Codes,
    queries: Queries,
    quota: Quota,
    patience: int,
    found: NDArray[Any],
) -> int:
    """Visit boxes nearest first, and check the codes of the series that their leaves cannot rule out.

    If after `patience` codes the leaves still pass most of their series, a scan is quicker. The query is then
    marked GAVE_UP, and keeps only its radius.
    """
    nodes = tree.children.shape[0]
    heap = np.empty(nodes + tree.frames.shape[0], np.int64)
    bounds, leaves = np.empty(LANES, np.float32), np.empty(_LEAVES_AHEAD, np.int64)
    pending, group_radii = np.empty(_CODES_AHEAD + _LEAVES_AHEAD * LANES, np.int64), np.empty(quota.groups)
    size = 0
    for query in range(queries.radii.size):
        point = placed.coordinates[query]
        group_radii[:] = np.inf
        radius, start, thinned = queries.radii[query], size, size
        heap[0], heaped, waiting, leaves_read, codes_read = 0, 1, 0, 0, 0
        while heaped:
            reach = np.float32((radius / placed.unit + placed.slack[query]) * (1 + SINGLE_ROUNDING))
            # The first leaves shrink the radius most, so they are read one at a time.
            wanted, taken = min(_LEAVES_AHEAD, 1 + leaves_read // 4), 0
            while heaped and taken < wanted:
                if _bound_of(heap[0]) > reach:
                    heaped = 0
                    break
                number = _pop(heap, heaped)
                heaped -= 1
                if number < nodes:
                    heaped = _open_node(tree, rows, number, point, reach, bounds, heap, heaped)
                else:
                    _prefetch_leaf(tree, number - nodes)
                    leaves[taken] = number - nodes
                    taken += 1
            for i in range(taken):
                near = _near_in_leaf(tree, leaves[i], point, reach, rows.admitted[leaves[i]])
                waiting = _queue(codes, rows, leaves[i], near, queries.kin[query], pending, waiting)
            leaves_read += taken
            if waiting >= _CODES_AHEAD or not heaped:
                if size + waiting > found.size:
                    return OVERFLOW
                size = _check(
                    codes,
                    rows,
                    pending,
                    waiting,
                    query_codes,
                    queries,
                    query,
                    radius,
                    group_radii,
                    found,
                    size,
                )
                codes_read, waiting = codes_read + waiting, 0
                if not heaped or _worth_thinning(start, thinned, size):
                    kept, radius = thin_out(found[start:size], quota, radius, group_radii)
                    size = thinned = start + kept
                if heaped and codes_read > max(patience, leaves_read * LANES // 2):
                    queries.work[query, GAVE_UP], size = 1, start
                    break
        queries.radii[query] = radius
        queries.work[query, LEAVES_READ] += leaves_read
    return size


@inline
def _worth_thinning(start: int, thinned: int, size: int) -> bool:
    return 4 * (size - thinned) > thinned - start


@inline
def _open_node(
    tree: Tree, rows: Rows, node: int, point: Singles, reach: float, bounds: Singles, heap: Slots, heaped: int
) -> int:
    boxed = tree.boxes.shape[1]
    squares = zero_lanes()
    for c in range(boxed):
        edges = (node * boxed + c) * 2 * LANES
        gap = larger(load(tree.boxes, edges) - point[c], point[c] - load(tree.boxes, edges + LANES))
        gap = larger(gap, 0)
        squares = squares + gap * gap
    limit = load(tree.box_slack, node * LANES) + reach
    first, count = tree.children[node, 0], tree.children[node, 1]
    near = at_most(squares, limit * limit) & (~np.uint64(0) >> np.uint64(LANES - count))
    store_roots(bounds, squares)
    while near:
        lane = lowest_bit(near)
        near &= near - _ONE
        leaf = first + lane - tree.children.shape[0]
        if leaf < 0 or rows.admitted[leaf]:
            _push(heap, heaped, bounds[lane] - tree.box_slack[node, lane], first + lane)
            heaped += 1
    return heaped


@inline
def _prefetch_leaf(tree: Tree, leaf: int) -> None:
    dimensions = tree.coefficients.shape[1]
    for place in range(0, tree.frames.shape[1] + _CACHE_LINE // 4, _CACHE_LINE // 4):
        prefetch(tree.frames, leaf * tree.frames.shape[1] + place)
    for c in range(min(dimensions, _COORDINATES_AHEAD)):
        prefetch(tree.coefficients, (leaf * dimensions + c) * LANES)


@inline
def _near_in_leaf(tree: Tree, leaf: int, point: Singles, reach: float, admitted: np.uint64) -> np.uint64:
    dimensions = tree.coefficients.shape[1]
    step, limit = tree.frames[leaf, 0], tree.frames[leaf, 1] + reach
    squares = zero_lanes()
    for first in range(0, dimensions, 8):
        for c in range(first, min(first + 8, dimensions)):
            coordinates = load(tree.coefficients, (leaf * dimensions + c) * LANES)
            gap = (point[c] - tree.frames[leaf, 2 + c]) - coordinates * step
            squares = squares + gap * gap
        if not at_most(squares, limit * limit) & admitted:
            return np.uint64(0)
    limits = load(tree.slack, leaf * LANES) + reach
    return np.uint64(at_most(squares, limits * limits) & admitted)


@inline
def _queue(codes: Codes, rows: Rows, block: int, slots: np.uint64, kin: int, pending: Slots, waiting: int) -> int:
    channels, padded = codes.values.shape[1:]
    while slots:
        slot = block * LANES + lowest_bit(slots)
        slots &= slots - _ONE
        if rows.kin.size and rows.kin[slot] == kin:
            continue
        prefetch(codes.scales, slot * channels)
        for place in range(0, min(channels * padded, 8 * _CACHE_LINE), _CACHE_LINE):
            prefetch(codes.values, slot * channels * padded + place)
        pending[waiting] = slot
        waiting += 1
    return waiting


@inline
def _check(
    codes: Codes,
    rows: Rows,
    pending: Slots,
    waiting: int,
    query_codes: Codes,
    queries: Queries,
    query: int,
    radius: float,
    group_radii: Floats,
    found: NDArray[Any],
    size: int,
) -> int:
    for i in range(waiting):
        slot = pending[i]
        lower, upper = code_bounds(query_codes, query, codes, slot)
        if lower <= radius:
            group = rows.groups[slot] if rows.groups.size else 0
            if lower <= group_radii[group] and rows.keys[slot] != queries.own_keys[query]:
                candidate = found[size]
                candidate.lower, candidate.upper, candidate.key = lower, upper, rows.keys[slot]
                candidate.group, candidate.query = group, query
                size += 1
    queries.work[query, CODES_READ] += waiting
    return size


# A heap entry is a bound's float32 bits above a box's number, so one integer comparison orders two entries.


@inline
def _bound_of(entry: int) -> np.float32:
    return np.int32(entry >> 32).view(np.float32)


@inline
def _push(heap: Slots, size: int, bound: float, number: int) -> None:
    entry = np.int64(np.float32(max(bound, 0.0)).view(np.int32)) << 32 | number
    while size and heap[(size - 1) >> 1] > entry:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = entry


@inline
def _pop(heap: Slots, size: int) -> int:
    top, last, hole = heap[0], heap[size - 1], 0
    while 2 * hole + 2 < size:
        child = 2 * hole + 1
        child += heap[child + 1] < heap[child]
        if heap[child] >= last:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last
    return np.int64(top & 0xFFFFFFFF)  # type: ignore[return-value]
