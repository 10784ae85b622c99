"""The distances between all of some series, in float64."""

import numpy as np
from scipy.spatial.distance import cdist

from lookalike.kernels.ragged import Pool
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.checks import check_distances
from lookalike.mining.clustering.measures import Measure, default_band, square
from lookalike.mining.clustering.preparing import Recipe, extent_of, prepare, without_gaps
from lookalike.mining.clustering.results import Stored
from lookalike.mining.execution import Run
from lookalike.model.cluster_options import DistanceOptions

_VALUES_A_TASK = 1 << 24
_POWERS_A_TASK = 1 << 21


def distances(series: Stored, options: DistanceOptions, run: Run, *, normalize: bool, detrend: bool) -> Floats:
    """(series, series). One with a gap or no samples is infinitely far from every other."""
    check_distances(options, extent_of(series))
    recipe = Recipe(normalize if options.normalize is None else options.normalize, detrend)
    chosen, found = without_gaps(series, run.stage(0, 0)), np.zeros((0, 0))
    if len(chosen):
        pool = prepare(series, chosen, recipe, None, run.stage(0, 0))
        found = _elastic(pool, options, run) if options.metric in ("dtw", "msm") else _lockstep(pool, options, run)
    matrix = found
    if len(chosen) < len(series):
        matrix = np.full((len(series), len(series)), np.inf)
        matrix[np.ix_(chosen, chosen)] = found
    np.fill_diagonal(matrix, 0)
    run.report(1)
    return matrix


def _elastic(pool: Pool, options: DistanceOptions, run: Run) -> Floats:
    usual = default_band(pool.lengths) if options.metric == "dtw" else int(pool.lengths.max())
    band, cost = usual if options.band is None else options.band, 1.0 if options.cost is None else options.cost
    return square(Measure(options.metric, band, cost), pool, run)


def _lockstep(pool: Pool, options: DistanceOptions, run: Run) -> Floats:
    """Sample against sample, with the channels end to end."""
    rows, p = pool.values.reshape(pool.size, -1), options.p or 2.0
    if options.metric in ("cosine", "correlation"):
        rows = _directions(rows, centred=options.metric == "correlation")
    step = 1 + (_POWERS_A_TASK if options.metric == "minkowski" else _VALUES_A_TASK) // rows.size
    shared, starts, matrix = run.executor.share(rows), range(0, pool.size, step), np.empty((pool.size, pool.size))
    tasks = ((shared, start, start + step, options.metric, p) for start in starts)
    for start, block in zip(starts, run.map(_rows_onward, tasks, len(starts)), strict=True):
        matrix[start : start + step, start:] = block
        matrix[start:, start : start + step] = block.T
    return matrix


def _directions(rows: Floats, centred: bool) -> Floats:
    """At length 1. Rows that have no direction share one of their own, so they are at 1 from all others."""
    if centred:
        rows = rows - rows[:, :1]
        rows -= rows.mean(axis=1, keepdims=True)
    sizes = np.abs(rows).max(axis=1, keepdims=True)
    rows = np.hstack([rows / np.where(sizes > 0, sizes, 1), sizes == 0])
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _rows_onward(rows: Floats, start: int, stop: int, metric: str, p: float) -> Floats:
    some, onward = rows[start:stop], rows[start:]
    if metric in ("cosine", "correlation"):
        # Between directions, this is 1 less the cosine without the cancellation.
        return np.asarray(cdist(some, onward, "sqeuclidean") / 2)
    if metric == "minkowski":
        return np.array([_minkowski(row, onward, p) for row in some])
    return np.asarray(cdist(some, onward, "cityblock" if metric == "manhattan" else metric))


def _minkowski(row: Floats, others: Floats, p: float) -> Floats:
    """In units of each pair's greatest difference, so that high powers neither overflow nor vanish."""
    differences = others - row
    units = np.abs(differences, out=differences).max(axis=1)
    differences /= np.where(units > 0, units, 1)[:, None]
    differences **= p
    return np.asarray(units * differences.sum(axis=1) ** (1 / p))
