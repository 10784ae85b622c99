"""Whether a distance still tells series apart.

In many dimensions all distances draw together, until the nearest series is hardly nearer than any other (Beyer,
Goldstein, Ramakrishnan and Shaft, 1999).
"""

import numpy as np

from lookalike.kernels.series import Floats
from lookalike.mining.clustering.checks import check_diagnose
from lookalike.mining.clustering.judging import affordable
from lookalike.mining.clustering.measures import Measure, default_band, square
from lookalike.mining.clustering.preparing import Recipe, extent_of, fit_frame, prepare, without_gaps
from lookalike.mining.clustering.results import Diagnosis, Spread, Stored
from lookalike.mining.execution import Run
from lookalike.model.cluster_options import DiagnoseOptions
from lookalike.model.errors import InvalidInputError

_SAMPLE = 500
_LEAST_SAMPLE = 60
_BINS = 40
# White noise of 32 samples is on the wrong side of both.
_USEFUL_SPREAD = 0.1
_USEFUL_CONTRAST = 1.5
_TITLES = {"euclidean": "Euclidean distance", "dtw": "DTW", "features": "features"}


def diagnose(series: Stored, options: DiagnoseOptions, run: Run, *, normalize: bool, detrend: bool) -> Diagnosis:
    check_diagnose(options, extent_of(series))
    quiet = run.stage(0, 0)
    chosen = np.random.default_rng(options.seed).permutation(without_gaps(series, quiet))[: options.sample or _SAMPLE]
    if len(chosen) < 3:
        raise InvalidInputError(f"a diagnosis needs 3 or more series without gaps; there are {len(chosen)}")
    shapes = Recipe(normalize if options.normalize is None else options.normalize, detrend)
    described = Recipe(bool(options.normalize), detrend=False, describe=True)
    frame = fit_frame(series, chosen, shapes, quiet)
    pool = prepare(series, chosen, shapes, frame, quiet)
    warping = Measure("dtw", default_band(pool.lengths) if options.band is None else options.band)
    count = min(len(chosen), options.sample or affordable(warping, pool, _LEAST_SAMPLE, _SAMPLE))
    chosen, pool = chosen[:count], pool.take(np.arange(count))
    features = prepare(series, chosen, described, fit_frame(series, chosen, described, quiet), quiet)

    spreads = []
    if pool.even:
        spreads.append(_spread("euclidean", square(Measure("dtw"), pool, run.stage(0, 0.1)), frame.units[0]))
    spreads.append(_spread("dtw", square(warping, pool, run.stage(0.1, 0.9)), frame.units[0]))
    spreads.append(_spread("features", square(Measure("dtw"), features, run.stage(0.9, 1)), 1.0))
    return Diagnosis(count, warping.band, spreads, _advice(spreads))


def _spread(measure: str, matrix: Floats, unit: float) -> Spread:
    matrix = matrix.astype(np.float64) * unit
    pairs = matrix[np.triu_indices(len(matrix), 1)]
    mean, deviation, most = float(pairs.mean()), float(pairs.std()), float(pairs.max())
    counts, edges = np.histogram(pairs, _BINS, (0, most or 1))
    if not most:
        return Spread(measure, 0.0, 0.0, 0.0, 0.0, 1.0, False, edges, counts)
    nearest = float(np.where(matrix > 0, matrix, most).min(axis=1).mean())
    useful = deviation / mean >= _USEFUL_SPREAD or mean / nearest >= _USEFUL_CONTRAST
    return Spread(measure, mean, deviation, nearest, deviation / mean, mean / nearest, useful, edges, counts)


def _advice(spreads: list[Spread]) -> str:
    if not any(each.mean for each in spreads if each.measure != "features"):
        return "The sampled series all have one shape."
    useful = {each.measure for each in spreads if each.useful}
    if not (bunched := [_TITLES[each.measure] for each in spreads if not each.useful]):
        return "Each measure tells near series from far ones."
    finding = f"Under {' and '.join(bunched)}, every series is about as far as every other."
    if "dtw" in useful:
        return f'{finding} Search with metric "dtw", and cluster with method "graph".'
    if "features" in useful:
        return f'{finding} Try clustering with method "features".'
    return f"{finding} The series may be mostly noise: try smoothing them, or shorter ones."
