"""Nearest neighbours under DTW: through the search's cascade for equal lengths, and else from every pair."""

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.dtw import aligned_zeros
from lookalike.kernels.lanes import LANES
from lookalike.kernels.nearest import MIXED, Leaves, nearest_in_leaves
from lookalike.kernels.ragged import Pool, Slots
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, leaf_order
from lookalike.mining.clustering.measures import TASK_WORK, Measure, nearest_of_few, rows_to, square
from lookalike.mining.execution import Run

_SEGMENTS = 32
_ORDERING_COORDINATES = 16
_ORDERING_SAMPLE = 2000
# A series that is assigned opens as many leaves as this work allows, within these.
_WORK_TO_ASSIGN = 1 << 27
_FEWEST_LEAVES, _MOST_LEAVES = 8, 32
# About one series in this many gets past the bounds.
_USUAL_PRUNING = 4
_WORK_AN_OFFER = 3000
_WORK_AN_OFFERED_VALUE = 50
_ROWS_A_SORT = 64


def neighbour_graph(measure: Measure, pool: Pool, count: int, anchors: Slots, run: Run) -> tuple[Slots, Floats, Floats]:
    """Each series' exact `count` nearest others, nearest first; their distances; and its distance to each anchor."""
    # For a few series, all pairs cost no more than a search and the anchors.
    if pool.even and pool.size > 4 * len(anchors):
        found, distances = _search(measure, pool, pool, np.zeros(0, np.int64), count + 1, pool.size, run.stage(0, 0.9))
        to_anchors = np.concatenate(list(rows_to(measure, pool, pool.take(anchors), run.stage(0.9, 1))))
    else:
        matrix = square(measure, pool, run)
        starts = range(0, pool.size, _ROWS_A_SORT)
        pieces = run.map(_least_in_rows, ((matrix[at : at + _ROWS_A_SORT], count + 1) for at in starts))
        found, distances = map(np.concatenate, zip(*pieces, strict=True))
        to_anchors = matrix[:, anchors].astype(np.float64)
    # Among many at distance 0, a series may not have found itself. It then gives up its last.
    others = found != np.arange(pool.size)[:, None]
    others[others.all(axis=1), -1] = False
    return found[others].reshape(pool.size, count), distances[others].reshape(pool.size, count), to_anchors


def nearest_label(measure: Measure, queries: Pool, references: Pool, labels: Slots, run: Run) -> Slots:
    """That of the nearest reference. Of many, only the 32 nearest leaves count, or fewer for long series."""
    found, alike = np.empty(queries.size, np.int64), _searchable(measure, queries, references)
    if not alike.any():
        return labels[nearest_of_few(measure, queries, references, run)[0]]
    some = queries if alike.all() else queries.take(np.flatnonzero(alike))
    found[alike] = _search(measure, some, references, labels, 1, _patience(measure, references), run)[0][:, 0]
    if not alike.all():
        found[~alike] = nearest_of_few(measure, queries.take(np.flatnonzero(~alike)), references, run)[0]
    return labels[found]


def labelling_work(measure: Measure, queries: Pool, references: Pool) -> int:
    """About what `nearest_label` takes."""
    alike = int(_searchable(measure, queries, references).sum())
    pairs = alike * min(references.size, _patience(measure, references) * LANES) // _USUAL_PRUNING
    return pairs * measure.work(references) + (queries.size - alike) * references.size * measure.work(
        queries, references
    )


def _searchable(measure: Measure, queries: Pool, references: Pool) -> NDArray[np.bool_]:
    has_leaves = measure.kind == "dtw" and measure.band > 0 and references.size > LANES and references.even
    return np.asarray((queries.lengths == references.lengths[0]) & has_leaves)


def _patience(measure: Measure, references: Pool) -> int:
    return min(max(_WORK_TO_ASSIGN // (LANES * measure.work(references)), _FEWEST_LEAVES), _MOST_LEAVES)


def _search(
    measure: Measure, queries: Pool, references: Pool, labels: Slots, count: int, patience: int, run: Run
) -> tuple[Slots, Floats]:
    leaves = run.executor.share(_into_leaves(measure, references.block, labels))
    step = 1 + _USUAL_PRUNING * TASK_WORK // (measure.work(references) * min(references.size, patience * LANES))
    starts, block = range(0, queries.size, step), queries.block
    tasks = ((leaves, block[at : at + step], measure.band, count, patience) for at in starts)
    found, distances = map(np.concatenate, zip(*run.map(nearest_in_leaves, tasks, len(starts)), strict=True))
    return found, distances


def _into_leaves(measure: Measure, series: Singles, labels: Slots) -> Leaves:
    count, channels, length = series.shape
    edges = np.arange(min(_SEGMENTS, length) + 1) * length // min(_SEGMENTS, length)
    sums = (np.add.reduceat(series, edges[:-1], axis=2, dtype=np.float64) / np.sqrt(np.diff(edges))).reshape(count, -1)
    # The order matters only to speed, so a few principal axes of a few series will do.
    coarse = sums[:, :: 1 + sums.shape[1] // 256]
    some = coarse[:: 1 + count // _ORDERING_SAMPLE]
    axes = np.linalg.svd(some - some.mean(axis=0), full_matrices=False)[2][:_ORDERING_COORDINATES]
    order = leaf_order((coarse @ axes.T).astype(np.float32))
    slots = np.pad(order, (0, -count % LANES), "edge").reshape(-1, LANES)
    by_leaf, series = sums[slots].astype(np.float32), series[slots.ravel()]
    side_by_side = aligned_zeros(series.size // LANES, series[0, 0]).reshape(-1, length, channels, LANES)
    side_by_side[:] = series.reshape(-1, LANES, channels, length).transpose(0, 3, 2, 1)
    cells = measure.cells(length, length) * channels
    crowd = LANES * cells // (_WORK_AN_OFFER + _WORK_AN_OFFERED_VALUE * length * channels + cells // 2)
    own = labels[slots] if len(labels) else np.full(slots.shape, MIXED)
    shared = np.where((own == own[:, :1]).all(axis=1), own[:, 0], MIXED)
    sums, centres = np.ascontiguousarray(by_leaf.mT), by_leaf.mean(axis=1)
    return Leaves(series, side_by_side, order, edges, sums, centres, crowd, labels, shared)


def _least_in_rows(rows: Singles, count: int) -> tuple[Slots, Floats]:
    found = np.argsort(rows, axis=1, kind="stable")[:, :count]
    return found, np.take_along_axis(rows, found, axis=1).astype(np.float64)
