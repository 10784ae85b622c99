"""SPIRAL (Lei, Yi, Vaculin, Wu and Dhillon, 2019): vectors whose products match an elastic similarity.

The similarity of two series is (d(a, 0)² + d(b, 0)² − d(a, b)²) / 2, where 0 is a series of one zero. It is
computed for about 10·n·ln n pairs. Any other series gets the vector that best matches its similarity to a few
*landmarks*.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from lookalike.kernels.lanes import LANES
from lookalike.kernels.ragged import Pool, Slots, even_pool
from lookalike.kernels.series import Floats
from lookalike.kernels.spiral import descend
from lookalike.kernels.tree import Singles
from lookalike.mining.clustering.measures import Measure, listed, nearest_of_few, rows_to
from lookalike.mining.clustering.method import Embedding, Fit, Guide, Problem
from lookalike.mining.clustering.vectors import k_means, scatter
from lookalike.mining.execution import Run

DIMENSIONS = 30
_PAIRS_A_LOG = 10
_SWEEPS = 20
_LANDMARKS = 256
# Directions in which the landmarks spread less than this share of their most are noise.
_LEAST_SPREAD = 1e-3
# Groups stand well apart if they leave this share of all scatter, or this many times less than others would.
_WELL_APART = 0.05
_CLEARLY_TIGHTER = 3


def spiral(problem: Problem, run: Run) -> Callable[[int, Run], Fit]:
    rng, size = problem.random(0), problem.pool.size
    order, offsets = rng.permutation(size), ring_offsets(size, rng)
    ring = problem.pool.take(order)
    similarities = run.executor.share(ring_similarities(problem.measure, ring, offsets, run.stage(0, 0.6)))
    columns = np.zeros((problem.options.dimensions or DIMENSIONS, size), np.float32)
    for sweep in range(_SWEEPS):
        [columns] = run.map(descend, [(similarities, offsets, columns)])
        run.stage(0.6, 1).report((sweep + 1) / _SWEEPS)
    vectors = columns.T[np.argsort(order)].astype(np.float64, order="C")
    landmarks = order[: max(_LANDMARKS, 4 * len(columns))]
    references = problem.pool.take(landmarks)
    projection = np.ascontiguousarray(np.linalg.pinv(vectors[landmarks], _LEAST_SPREAD).T, np.float64)

    middle = np.average(vectors, axis=0, weights=problem.weights)
    centred = vectors - middle
    total = scatter(centred, problem.weights, np.zeros(size, np.int64))
    usual = float(np.median(np.linalg.norm(centred, axis=1).repeat(problem.weights.astype(np.int64))))

    def fit_within(radius: float, k: int, run: Run) -> tuple[float, Fit]:
        labels, means = k_means(problem, _drawn_in(centred, radius), k, run)
        guide = Guide(references, np.arange(len(means)), Embedding(projection, middle, radius, means))
        return scatter(centred, problem.weights, labels), Fit(labels, guide, vectors)

    def fit(k: int, run: Run) -> Fit:
        # k-means spends clusters on the few vectors that lie far out, so those are drawn in, unless that hides
        # groups that stand well apart.
        loose, robust = fit_within(usual, k, run.stage(0, 0.5))
        tight, plain = fit_within(np.inf, k, run.stage(0.5, 1))
        return plain if tight <= max(loose / _CLEARLY_TIGHTER, total * _WELL_APART) else robust

    return fit


def _drawn_in(vectors: Floats, radius: float) -> Floats:
    return np.asarray(vectors * np.minimum(radius / np.maximum(np.linalg.norm(vectors, axis=1), 1e-30), 1)[:, None])


def ring_offsets(size: int, rng: np.random.Generator) -> Slots:
    """Rising from 0. In a small ring they are all there are."""
    wanted, half = math.ceil(_PAIRS_A_LOG * math.log(size)), size // 2
    least = min(LANES, max(1, (half - wanted) // 4))
    forward = least + rng.choice(half - least + 1, min(wanted, half), replace=False)
    return np.unique(np.concatenate([[0], forward, size - forward]))


def ring_similarities(measure: Measure, ring: Pool, offsets: Slots, run: Run) -> Singles:
    """(offsets, series). Each pair is measured once, and serves the offset that leads back too."""
    energies, places = _energies(measure, ring, run.stage(0, 0)), np.arange(ring.size)
    forward = offsets[1 : len(offsets) // 2 + 1]
    others = (places + forward[:, None]) % ring.size
    distances = listed(measure, ring, places.repeat(len(forward)), others.T.ravel(), run).reshape(others.T.shape).T
    similarities = np.empty((len(offsets), ring.size), np.float32)
    similarities[0] = energies
    for link, offset in enumerate(forward, 1):
        similarities[link] = (energies + energies[others[link - 1]] - distances[link - 1] ** 2) / 2
        similarities[-link] = np.roll(similarities[link], offset)
    return similarities


def place(measure: Measure, pool: Pool, landmarks: Pool, embedding: Embedding, run: Run) -> tuple[Slots, Floats]:
    """The nearest mean and the vector of each series."""
    projection, middle, radius, means = embedding
    own, others = (_energies(measure, each, run.stage(0, 0)) for each in (pool, landmarks))
    nearest, vectors, done = np.empty(pool.size, np.int64), np.empty((pool.size, len(middle))), 0
    for distances in rows_to(measure, pool, landmarks, run):
        rows = slice(done, done + len(distances))
        vectors[rows] = (own[rows, None] + others - distances**2) / 2 @ projection
        nearest[rows] = cdist(_drawn_in(vectors[rows] - middle, radius), means, "sqeuclidean").argmin(axis=1)
        done = rows.stop
    return nearest, vectors


def _energies(measure: Measure, pool: Pool, run: Run) -> Floats:
    zero = even_pool(np.zeros((1, pool.channels, 1), np.float32))
    return nearest_of_few(measure, pool, zero, run)[1] ** 2
