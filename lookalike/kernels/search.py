"""Finding the candidates in one segment, by walking its tree or by scanning its codes.

Both fill a buffer of CANDIDATE records, query after query, and shrink `Queries.radii`. They return how many
records they wrote, or OVERFLOW if the buffer is too small. Both wait on memory more than on arithmetic, so
leaves and codes are asked for a few at a time, ahead of their use.

With a cascade the distance is DTW, and there is one query. In the tree it is then a box, not a point: the two
rows of `Placed` are the lower and the upper edge of its envelope.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.candidates import Quota, thin_out
from lookalike.kernels.cascade import Cascade, offer, warp_batch
from lookalike.kernels.codes import Codes, code_bounds
from lookalike.kernels.heap import bound_of, pop, push
from lookalike.kernels.jit import inline, kernel, minus
from lookalike.kernels.lanes import (
    LANES,
    ONE_BIT,
    at_most,
    filled,
    first_bits,
    larger,
    load,
    lowest_bit,
    prefetch,
    root,
    store,
)
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import SINGLE_ROUNDING, Placed, Singles, Slots, Tree
from lookalike.kernels.weighted import Weighting, weighted_bounds

OVERFLOW = -1
# The columns of `Queries.work`.
LEAVES_READ, CODES_READ, GAVE_UP = range(3)

_CACHE_LINE = 64
_LEAVES_A_STEP = 32
_LEAVES_AHEAD = 4
# By now the radius is nearly final, and leaves are quicker read as they lie than nearest first.
_LEAVES_IN_ORDER = 64
_COORDINATES_AHEAD = 24  # Most leaves are ruled out by then.
_CODES_AHEAD = 24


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


class Sieve(NamedTuple):
    """Everything but the tree that a search of one segment reads and writes."""

    codes: Codes
    rows: Rows
    query_codes: Codes
    queries: Queries
    quota: Quota
    found: NDArray[Any]


@kernel
def scan_codes(
    sieve: Sieve, cascade: Cascade | None, weighting: Weighting | None, blocks: tuple[int, int], chosen: Slots
) -> int:
    """Check the code of every admitted series in a range of 64-slot blocks."""
    pending, group_radii = np.empty(_CODES_AHEAD + LANES, np.int64), np.empty(sieve.quota.groups)
    size = 0
    for query in chosen:
        group_radii[:] = np.inf
        radius, start, thinned, waiting = sieve.queries.radii[query], size, size, 0
        for block in range(*blocks):
            waiting = _queue(sieve, query, block, sieve.rows.admitted[block], pending, waiting)
            last = block == blocks[1] - 1
            if waiting >= _CODES_AHEAD or last:
                if size + waiting + LANES > sieve.found.size:
                    return OVERFLOW
                size = _check(sieve, cascade, weighting, query, pending[:waiting], last, radius, group_radii, size)
                waiting = 0
                if last or _worth_thinning(start, thinned, size):
                    size, radius = _thin(sieve, query, start, size, radius, group_radii)
                    thinned = size
    return size


@kernel
def walk_tree(sieve: Sieve, cascade: Cascade | None, tree: Tree, placed: Placed, patience: int) -> int:
    """Visit boxes nearest first, and check the codes of the series that their leaves cannot rule out.

    If after `patience` codes the leaves still pass most of their series, a scan is quicker. The query is then
    marked GAVE_UP, and keeps only its radius.
    """
    nodes, rows, queries = tree.children.shape[0], sieve.rows, sieve.queries
    heap = np.empty(nodes + tree.frames.shape[0], np.int64)
    bounds, leaves = np.empty(LANES, np.float32), np.empty(_LEAVES_A_STEP + LANES, np.int64)
    pending, group_radii = np.empty(_CODES_AHEAD + leaves.size * LANES, np.int64), np.empty(sieve.quota.groups)
    size = 0
    for query in range(queries.radii.size):
        low = high = placed.coordinates[query]
        slack = placed.slack[query]
        if cascade is not None:
            high, slack = placed.coordinates[1], slack + placed.slack[1]
        group_radii[:] = np.inf
        radius, start, thinned = queries.radii[query], size, size
        heap[0], heaped, waiting, leaves_read, codes_read = 0, 1, 0, 0, 0
        while heaped:
            reach = np.float32((radius / placed.unit + slack) * (1 + SINGLE_ROUNDING))
            # The first leaves shrink the radius most, so they are read one at a time.
            wanted, taken = min(_LEAVES_A_STEP, 1 + leaves_read // 4), 0
            while heaped and taken < wanted:
                if bound_of(heap[0]) > reach:
                    heaped = 0
                    break
                number = pop(heap, heaped)
                heaped -= 1
                if number < nodes:
                    near = _near_in_node(tree, number, low, high, reach, bounds)
                    while near:
                        lane = lowest_bit(near)
                        near &= near - ONE_BIT
                        leaf = tree.children[number, 0] + lane - nodes
                        if leaf >= 0 and not rows.admitted[leaf]:
                            continue
                        if leaf >= 0 and leaves_read >= _LEAVES_IN_ORDER:
                            leaves[taken] = leaf
                            taken += 1
                        else:
                            push(heap, heaped, bounds[lane] - tree.box_slack[number, lane], leaf + nodes)
                            heaped += 1
                else:
                    leaves[taken] = number - nodes
                    taken += 1
            for i in range(-_LEAVES_AHEAD, taken):
                if i + _LEAVES_AHEAD < taken:
                    _prefetch_leaf(tree, leaves[i + _LEAVES_AHEAD])
                if i < 0:
                    continue
                leaf = leaves[i]
                near = _near_in_leaf(tree, cascade, leaf, low, high, reach, rows.admitted[leaf])
                waiting = _queue(sieve, query, leaf, near, pending, waiting)
            leaves_read += taken
            if waiting >= _CODES_AHEAD or not heaped:
                if size + waiting + LANES > sieve.found.size:
                    return OVERFLOW
                size = _check(sieve, cascade, None, query, pending[:waiting], not heaped, radius, group_radii, size)
                codes_read, waiting = codes_read + waiting, 0
                if not heaped or _worth_thinning(start, thinned, size):
                    size, radius = _thin(sieve, query, start, size, radius, group_radii)
                    thinned = size
                if heaped and codes_read > max(patience, leaves_read * LANES // 2):
                    queries.work[query, GAVE_UP], size = 1, start
                    break
        queries.work[query, LEAVES_READ] += leaves_read
    return size


@kernel
def _thin(sieve: Sieve, query: int, start: int, size: int, radius: float, group_radii: Floats) -> tuple[int, float]:
    radius = min(radius, sieve.queries.radii[query])  # Another thread may have done better.
    kept, radius = thin_out(sieve.found[start:size], sieve.quota, radius, group_radii)
    sieve.queries.radii[query] = radius
    return start + kept, radius


@inline
def _worth_thinning(start: int, thinned: int, size: int) -> bool:
    return 4 * (size - thinned) > thinned - start


@inline
def _near_in_node(tree: Tree, node: int, low: Singles, high: Singles, reach: float, bounds: Singles) -> np.uint64:
    boxed = tree.boxes.shape[1]
    squares = filled(bounds, 0)
    for c in range(boxed):
        edges = (node * boxed + c) * 2 * LANES
        gap = larger(larger(load(tree.boxes, edges) - high[c], low[c] - load(tree.boxes, edges + LANES)), 0)
        squares = squares + gap * gap
    limit = load(tree.box_slack, node * LANES) + reach
    store(bounds, 0, root(squares))
    return np.uint64(at_most(squares, limit * limit) & first_bits(tree.children[node, 1]))


@inline
def _prefetch_leaf(tree: Tree, leaf: int) -> None:
    dimensions = tree.coefficients.shape[1]
    for line in range(3):
        prefetch(tree.frames, leaf * tree.frames.shape[1] + line * _CACHE_LINE // 4)
    for c in range(min(dimensions, _COORDINATES_AHEAD)):
        prefetch(tree.coefficients, (leaf * dimensions + c) * LANES)


@inline
def _near_in_leaf(
    tree: Tree, cascade: Cascade | None, leaf: int, low: Singles, high: Singles, reach: float, admitted: np.uint64
) -> np.uint64:
    dimensions = tree.coefficients.shape[1]
    step, limit = tree.frames[leaf, 0], tree.frames[leaf, 1] + reach
    squares = filled(low, 0)
    for first in range(0, dimensions, 8):
        for c in range(first, min(first + 8, dimensions)):
            coordinates, centre = (
                load(tree.coefficients, (leaf * dimensions + c) * LANES) * step,
                tree.frames[leaf, 2 + c],
            )
            gap = (low[c] - centre) - coordinates
            if cascade is not None:
                gap = larger(larger(gap, coordinates - (high[c] - centre)), 0)
            squares = squares + gap * gap
        if not at_most(squares, limit * limit) & admitted:
            return np.uint64(0)
    limits = load(tree.slack, leaf * LANES) + reach
    return np.uint64(at_most(squares, limits * limits) & admitted)


@inline
def _queue(sieve: Sieve, query: int, block: int, slots: np.uint64, pending: Slots, waiting: int) -> int:
    channels, padded = sieve.codes.values.shape[1:]
    while slots:
        slot = block * LANES + lowest_bit(slots)
        slots &= slots - ONE_BIT
        if sieve.rows.kin.size and sieve.rows.kin[slot] == sieve.queries.kin[query]:
            continue
        prefetch(sieve.codes.scales, slot * channels)
        for place in range(0, min(channels * padded, 8 * _CACHE_LINE), _CACHE_LINE):
            prefetch(sieve.codes.values, slot * channels * padded + place)
        pending[waiting] = slot
        waiting += 1
    return waiting


@inline
def _check(
    sieve: Sieve,
    cascade: Cascade | None,
    weighting: Weighting | None,
    query: int,
    slots: Slots,
    last: bool,
    radius: float,
    group_radii: Floats,
    size: int,
) -> int:
    sieve.queries.work[query, CODES_READ] += slots.size
    for slot in slots:
        if cascade is None:
            if weighting is None:
                lower, upper = code_bounds(sieve.query_codes, query, sieve.codes, slot)
            else:
                lower, upper = weighted_bounds(weighting, query, sieve.codes, slot)
            size = _keep(sieve, query, slot, lower, upper, radius, group_radii, size)
        elif offer(cascade, _as_candidate(sieve.codes, slot, cascade), radius, slot):
            size = _keep_warped(sieve, cascade, radius, group_radii, size)
    if cascade is not None:  # noqa: SIM102 - numba drops a branch only on a test for None alone.
        if last:
            size = _keep_warped(sieve, cascade, radius, group_radii, size)
    return size


@inline
def _as_candidate(codes: Codes, slot: int, cascade: Cascade) -> float:
    """Decode a series into the cascade, and return how far each value may be from the truth."""
    tolerance = 0.0
    for channel in range(codes.scales.shape[1]):
        scale, code, candidate = codes.scales[slot, channel], codes.values[slot, channel], cascade.candidate[channel]
        shift, step = minus(scale.origin, cascade.centres[channel]) / cascade.unit, scale.step / cascade.unit
        for i in range(codes.length):
            candidate[i] = np.float32(shift) + np.float32(step) * np.float32(code[i])
        tolerance = max(tolerance, step * min(scale.error, 0.500001) + 3e-7 * (abs(shift) + 127 * step))
    return tolerance


@inline
def _keep_warped(sieve: Sieve, cascade: Cascade, radius: float, group_radii: Floats, size: int) -> int:
    for lane in range(warp_batch(cascade, radius)):
        lower, upper = cascade.bounds[0, lane], cascade.bounds[1, lane]
        size = _keep(sieve, 0, cascade.tags[lane], lower, upper, radius, group_radii, size)
    return size


@inline
def _keep(
    sieve: Sieve, query: int, slot: int, lower: float, upper: float, radius: float, group_radii: Floats, size: int
) -> int:
    if lower > radius:
        return size
    group = sieve.rows.groups[slot] if sieve.rows.groups.size else 0
    if lower > group_radii[group] or sieve.rows.keys[slot] == sieve.queries.own_keys[query]:
        return size
    candidate = sieve.found[size]
    candidate.lower, candidate.upper, candidate.key = lower, upper, sieve.rows.keys[slot]
    candidate.group, candidate.query = group, query
    return size + 1
