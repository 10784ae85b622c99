"""k-means on plain vectors."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

from lookalike.kernels.fingerprints import fingerprints
from lookalike.kernels.ragged import Slots, even_pool
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.method import Problem
from lookalike.mining.execution import Run

_RESTARTS = 10
_MOST_ROUNDS = 100
# Multiplications in one round of one restart, past which there are fewer of both.
_HEAVY_ROUND = 2e7
# scikit-learn cannot tell rows apart that are closer than this share of their range.
_RESOLUTION = 1e-6


def k_means(problem: Problem, vectors: Floats, k: int, run: Run) -> tuple[Slots, Floats]:
    """The labels and the centres of the best of several starts. There are fewer where fewer rows differ."""
    step = _RESOLUTION * max(float(np.ptp(vectors, axis=0).max()), 1e-100)
    rounded = (np.rint((vectors - vectors[0]) / step) + 0.0).astype(np.float32)
    k = min(k, len(np.unique(fingerprints(even_pool(rounded[:, None])))))
    share = min(1.0, _HEAVY_ROUND / (vectors.size * k))
    seeds = problem.random(k).integers(1 << 31, size=max(2, round(_RESTARTS * share)))
    shared, rounds = run.executor.share(vectors), max(10, round(_MOST_ROUNDS * share))
    tasks = ((shared, problem.weights, k, rounds, int(seed)) for seed in seeds)
    _, labels, centres = min(run.map(_one_start, tasks, len(seeds)), key=lambda found: found[0])
    return labels, centres


def scatter(vectors: Floats, weights: Floats, labels: Slots) -> float:
    """The weighted sum of squares about each cluster's mean."""
    totals = np.maximum(np.bincount(labels, weights), 1e-300)
    means = np.stack([np.bincount(labels, weights * column) / totals for column in vectors.T], axis=1)
    return float(weights @ np.square(vectors - means[labels]).sum(axis=1))


def _one_start(vectors: Floats, weights: Floats, k: int, rounds: int, seed: int) -> tuple[float, Slots, Floats]:
    # With more threads, the order of its sums would depend on their number.
    with _openmp().limit(limits=1):
        fitted = KMeans(k, n_init=1, max_iter=rounds, random_state=seed).fit(vectors, sample_weight=weights)
    return fitted.inertia_, fitted.labels_.astype(np.int64), fitted.cluster_centers_


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")
