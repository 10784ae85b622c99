"""The steps that all methods share: drop duplicates, sample, fit, choose k, assign the rest, and describe."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from lookalike.kernels.fingerprints import fingerprints
from lookalike.kernels.ragged import Pool, Slots
from lookalike.kernels.series import Floats
from lookalike.mining.clustering import centres
from lookalike.mining.clustering.assigning import Assigner, follow
from lookalike.mining.clustering.checks import check_cluster
from lookalike.mining.clustering.features import NAMES
from lookalike.mining.clustering.graph import graph
from lookalike.mining.clustering.judging import Silhouette, agreement, central_members, typical_of
from lookalike.mining.clustering.measures import Measure, default_band
from lookalike.mining.clustering.method import MOST_K_TRIED, Fit, Guide, Method, Problem
from lookalike.mining.clustering.preparing import Frame, Recipe, extent_of, fit_frame, lengths_of, prepare, without_gaps
from lookalike.mining.clustering.results import LEFT_OUT, Clustering, Stored
from lookalike.mining.clustering.spiral import spiral
from lookalike.mining.execution import Run
from lookalike.model.cluster_options import ClusterOptions
from lookalike.model.errors import InvalidInputError

# Each method, and the share of its time that goes into what serves every k.
_METHODS: dict[str, tuple[Method, float]] = {
    "graph": (graph, 0.8),
    "spiral": (spiral, 0.9),
    "kmeans": (centres.kmeans, 0.0),
    "kmedoids": (centres.kmedoids, 0.9),
    "kshape": (centres.kshape, 0.0),
    "features": (centres.features, 0.0),
}
_SAMPLE = 20_000
_UNEVEN_GRAPH_SAMPLE = 4000
_LEAST_SAMPLE = 500
# The most that a fit may take if nothing is pruned and nothing settles early: about a minute and a half on two cores.
_FIT_WORK = 4e12


def cluster(
    series: Stored,
    options: ClusterOptions,
    run: Run,
    *,
    normalize: bool,
    detrend: bool,
    truth: Sequence[Hashable | None] | None = None,
) -> Clustering:
    """`normalize` and `detrend` are the collection's. `truth` has a label or None for each series."""
    extent, quiet = extent_of(series), run.stage(0, 0)
    check_cluster(options, extent)
    if not len(chosen := without_gaps(series, quiet)):
        raise InvalidInputError("there are no series to cluster: each has a gap or no samples")
    recipe = _recipe(options, lengths_of(series)[chosen], normalize, detrend)
    frame = fit_frame(series, chosen, recipe, quiet)
    pool = prepare(series, chosen, recipe, frame, quiet)
    measure, marks = _measure(options, pool, frame), fingerprints(pool)

    # From here on a series stands for all its copies, and `firsts` leads back to the first of them.
    firsts, copy_of = _distinct(marks)
    pool, rng = pool if len(firsts) == pool.size else pool.take(firsts), np.random.default_rng([options.seed, 0])
    fitted, weights = _sample(copy_of, _sample_size(options, measure, pool), rng)
    rest = np.delete(np.arange(pool.size), fitted)
    fitting = 0.95 * len(fitted) / (len(fitted) + len(rest) / 10)
    fit, silhouette, scores = _best_fit(Problem(pool.take(fitted), weights, measure, options), run.stage(0, fitting))

    labels, placed = np.empty(pool.size, np.int64), None
    labels[fitted], guide = fit.labels, _without_empty(fit)
    if len(rest):
        labels[rest], placed = follow(measure, guide, pool.take(rest), run.stage(fitting, 0.95))
    numbers = _largest_first(labels[copy_of])
    labels, guide = numbers[labels], guide._replace(labels=numbers[guide.labels])

    ranked = central_members(measure, pool, labels, np.bincount(copy_of).astype(np.float64), rng, run.stage(0.95, 1))
    middles = np.array([each[0] for each in ranked])
    if fit.medoids is not None:
        middles[labels[fitted[fit.medoids]]] = fitted[fit.medoids]
    all_labels, vectors = np.full(len(series), LEFT_OUT), None
    all_labels[chosen] = labels[copy_of]
    if recipe.describe:
        described = prepare(series, chosen, recipe, None, quiet).values.reshape(len(chosen), -1)
        vectors = _rows_for_all(described, chosen, len(series))
    elif fit.vectors is not None:
        own = np.empty((pool.size, fit.vectors.shape[1]))
        own[fitted], own[rest] = fit.vectors, placed
        vectors = _rows_for_all(np.multiply(own, frame.units[0], out=own)[copy_of], chosen, len(series))

    known = fitted[np.argsort(marks[firsts[fitted]])]
    assigner = Assigner(extent.channels, recipe, frame, measure, guide, marks[firsts[known]], labels[known])
    nmi, adjusted_rand = (None, None) if truth is None else agreement(all_labels, truth)
    run.report(1)
    return Clustering(
        labels=all_labels,
        sizes=np.bincount(all_labels[chosen]),
        representatives=chosen[firsts[middles]],
        typical=[chosen[firsts[typical_of(each[each != own])]] for each, own in zip(ranked, middles, strict=True)],
        silhouette=silhouette,
        scores=scores,
        nmi=nmi,
        adjusted_rand=adjusted_rand,
        sampled=bool(len(rest)),
        fitted=len(fitted),
        band=None if options.method in ("kshape", "features") else measure.band,
        vectors=vectors,
        vector_names=_feature_names(extent.channels) if recipe.describe else [],
        model=assigner.to_model(),
    )


def _recipe(options: ClusterOptions, lengths: Slots, normalize: bool, detrend: bool) -> Recipe:
    if options.method == "features":
        # Level, spread and trend are features, so the collection's choices do not remove them.
        return Recipe(bool(options.normalize), detrend=False, describe=True)
    if options.method == "kshape":
        return Recipe(True, detrend, length=math.ceil(np.median(lengths)))
    return Recipe(normalize if options.normalize is None else options.normalize, detrend)


def _measure(options: ClusterOptions, pool: Pool, frame: Frame) -> Measure:
    if options.method in ("kshape", "features"):
        return Measure("shape" if options.method == "kshape" else "dtw")
    band = default_band(pool.lengths) if options.band is None else options.band
    cost = (1.0 if options.cost is None else options.cost) / float(frame.units[0])
    return Measure(options.metric or "dtw", band, min(cost, 1e7))


def _distinct(marks: np.ndarray) -> tuple[Slots, Slots]:
    """The first of each kind, in their own order, and each series' place among them."""
    _, firsts, kinds = np.unique(marks, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[kinds]


def _sample_size(options: ClusterOptions, measure: Measure, pool: Pool) -> int:
    if options.sample:
        return options.sample
    size, k, pairs = _SAMPLE, options.k or options.max_k or MOST_K_TRIED, int(_FIT_WORK / measure.work(pool))
    if options.method == "graph":
        size = math.isqrt(pairs) if pool.even else min(math.isqrt(pairs), _UNEVEN_GRAPH_SAMPLE)
    elif options.method in ("kmeans", "kshape"):
        fits = 1 if options.k else k // 2
        size = pairs // (fits * centres.RESTARTS * centres.MOST_ROUNDS * (k + centres.PATH_WORK))
    return max(min(size, _SAMPLE), _LEAST_SAMPLE, 4 * k)


def _sample(copy_of: Slots, size: int, rng: np.random.Generator) -> tuple[Slots, Floats]:
    """Draw series until enough differ. Gives those that do, and how often each was drawn."""
    if copy_of.max() >= size:
        drawn = rng.permutation(copy_of)
        copy_of = drawn[: np.sort(np.unique(drawn, return_index=True)[1])[size]]
    fitted, counts = np.unique(copy_of, return_counts=True)
    return fitted, counts.astype(np.float64)


def _best_fit(problem: Problem, run: Run) -> tuple[Fit, float | None, dict[int, float]]:
    """With its silhouette, and where k was chosen, that of each k."""
    pool, options, most = problem.pool, problem.options, problem.most_clusters
    counts = [most] if options.k else range(min(2, most), most + 1)
    method, shared = _METHODS[options.method]
    judge = Silhouette(problem, most, run.stage(0, 0))
    fit_for = method(problem, run.stage(0, shared))
    tried: list[tuple[Fit, float | None, int]] = []
    for number, k in enumerate(counts):
        stage = run.stage(shared, 1).stage(number / len(counts), (number + 1) / len(counts))
        fit = fit_for(k, stage) if k < pool.size else _singletons(pool, fit_for(1, stage))
        tried.append((fit, judge.of(fit.labels), k))
    best, silhouette, _ = max(tried, key=lambda each: -2 if each[1] is None else each[1])
    return best, silhouette, {k: score for _, score, k in tried if score is not None and not options.k}


def _singletons(pool: Pool, whole: Fit) -> Fit:
    """Each series by itself. The fit of one cluster lends its vectors, and its way to find those of others."""
    labels, embedding = np.arange(pool.size), whole.guide.embedding
    if whole.vectors is None or embedding is None:
        return Fit(labels, Guide(pool, labels))
    embedding = embedding._replace(radius=np.inf, means=whole.vectors - embedding.middle)
    return Fit(labels, Guide(whole.guide.references, labels, embedding), whole.vectors)


def _without_empty(fit: Fit) -> Guide:
    """Nothing may be assigned to a centre that has no members."""
    guide, kept = fit.guide, np.flatnonzero(np.isin(fit.guide.labels, fit.labels))
    if guide.embedding:
        return Guide(guide.references, guide.labels[kept], guide.embedding._replace(means=guide.embedding.means[kept]))
    return Guide(guide.references.take(kept), guide.labels[kept])


def _largest_first(labels: Slots) -> Slots:
    """The new number of each label. Of two equal clusters, the one with the earlier series goes first."""
    used, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    numbers = np.zeros(used[-1] + 1, np.int64)
    numbers[used[np.lexsort((firsts, -sizes))]] = np.arange(len(used))
    return numbers


def _rows_for_all(rows: Floats, chosen: Slots, count: int) -> Floats:
    if len(chosen) == count:
        return rows
    vectors = np.full((count, rows.shape[1]), np.nan)
    vectors[chosen] = rows
    return vectors


def _feature_names(channels: int) -> list[str]:
    return [f"{name}_{channel}" if channels > 1 else name for channel in range(channels) for name in NAMES]
