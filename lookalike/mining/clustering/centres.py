"""The methods in which a series belongs to its nearest centre: kmeans, kshape, kmedoids and features."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lookalike.kernels.elastic import aligned_sums
from lookalike.kernels.medoids import swap_medoids
from lookalike.kernels.ragged import Pool, Slots, even_pool
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.correlating import extract_shape
from lookalike.mining.clustering.measures import like_lengths_together, listed, nearest_of_few, pairs_a_task, square
from lookalike.mining.clustering.method import Fit, Guide, Problem, spread_seeds
from lookalike.mining.clustering.vectors import k_means
from lookalike.mining.execution import Run

RESTARTS = 3
MOST_ROUNDS = 30
# Finding a path and following it back costs about this many distances.
PATH_WORK = 4
_LEAST_GAIN = 1e-3
_SWAP_CELLS_A_TASK = 1 << 23

# The centres, moved to the middle of their members.
Recentre = Callable[[Problem, Pool, Slots, Run], Pool]


def kmeans(problem: Problem, _: Run) -> Callable[[int, Run], Fit]:
    return partial(_best_of_starts, problem, _barycentres)


def kshape(problem: Problem, _: Run) -> Callable[[int, Run], Fit]:
    return partial(_best_of_starts, problem, _shapes)


def features(problem: Problem, _: Run) -> Callable[[int, Run], Fit]:
    vectors = problem.pool.values.reshape(problem.pool.size, -1).astype(np.float64)

    def fit(k: int, run: Run) -> Fit:
        labels, centres = k_means(problem, vectors, k, run)
        return Fit(labels, Guide(even_pool(centres[:, :, None].astype(np.float32)), np.arange(len(centres))))

    return fit


def kmedoids(problem: Problem, run: Run) -> Callable[[int, Run], Fit]:
    matrix, weights, size = square(problem.measure, problem.pool, run), problem.weights, problem.pool.size
    shared = run.executor.share(matrix)

    def improve(medoids: Slots, run: Run) -> Slots:
        # A swap reads every medoid's row, and at first about one candidate in ten is swapped in.
        step = 1 + _SWAP_CELLS_A_TASK // (size * (1 + len(medoids) // 10))
        for _ in range(MOST_ROUNDS):
            before = medoids
            for start in range(0, size, step):
                [medoids] = run.map(swap_medoids, [(shared, weights, medoids, start, min(start + step, size))])
            if np.array_equal(before, medoids):
                break
        return medoids

    def fit(k: int, run: Run) -> Fit:
        rng = problem.random(k)
        if k == 1:
            medoids = np.argmin(matrix @ weights.astype(np.float32), keepdims=True)
        else:
            found = [improve(spread_seeds(matrix.__getitem__, weights, k, rng), run) for _ in range(RESTARTS)]
            medoids = min(found, key=lambda each: float(matrix[each].min(axis=0) @ weights))
        labels = matrix[medoids].argmin(axis=0)
        labels[medoids] = np.arange(k)
        return Fit(labels, Guide(problem.pool.take(medoids), np.arange(k)), medoids=medoids)

    return fit


def _best_of_starts(problem: Problem, recentre: Recentre, k: int, run: Run) -> Fit:
    rng = problem.random(k)
    stages = (run.stage(start / RESTARTS, (start + 1) / RESTARTS) for start in range(RESTARTS))
    return min((_settle(problem, recentre, k, rng, stage) for stage in stages), key=lambda found: found[0])[1]


def _settle(problem: Problem, recentre: Recentre, k: int, rng: np.random.Generator, run: Run) -> tuple[float, Fit]:
    """Lloyd's rounds, until they gain next to nothing. Also gives the sum of costs."""
    pool, weights, measure, _ = problem
    everything, quiet = np.arange(pool.size), run.stage(0, 0)
    seeds = spread_seeds(
        lambda seed: listed(measure, pool, np.full(pool.size, seed), everything, quiet), weights, k, rng
    )
    centres, before = pool.take(seeds), np.inf
    for number in range(MOST_ROUNDS + 1):
        labels, distances = nearest_of_few(measure, pool, centres, quiet)
        _fill_empty(labels, distances, k)
        cost = float(weights @ (distances if measure.kind == "shape" else distances**2))
        # The first round starts from real series, whose distances are not comparable with a mean's.
        if number == MOST_ROUNDS or (number > 1 and cost >= before * (1 - _LEAST_GAIN)):
            break
        centres, before = recentre(problem, centres, labels, quiet), cost
        run.report((number + 1) / MOST_ROUNDS)
    return cost, Fit(labels, Guide(centres, np.arange(k)))


def _fill_empty(labels: Slots, distances: Floats, k: int) -> None:
    """An empty cluster takes the series that is worst served, if its own can spare it."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        labels[np.where(np.bincount(labels)[labels] > 1, distances, -1).argmax()] = empty


def _barycentres(problem: Problem, centres: Pool, labels: Slots, run: Run) -> Pool:
    """One step of DTW barycentre averaging (Petitjean, Ketterlin and Gançarski, 2011)."""
    pool, weights, measure, _ = problem
    order = like_lengths_together(centres.lengths[labels], pool.lengths)
    shared, step = run.executor.share(pool), pairs_a_task(PATH_WORK * measure.work(pool))
    pieces = (order[start : start + step] for start in range(0, pool.size, step))
    tasks = ((centres, shared, labels[some], some, weights[some], measure.band) for some in pieces)
    sums, counts = sum(run.map(aligned_sums, tasks), np.zeros((2, centres.values.size)))
    return centres._replace(values=(sums / counts).astype(np.float32))


def _shapes(problem: Problem, centres: Pool, labels: Slots, run: Run) -> Pool:
    clusters = (np.flatnonzero(labels == label) for label in range(centres.size))
    tasks = (
        (centres.take(labels[members[:1]]), problem.pool.take(members), problem.weights[members])
        for members in clusters
    )
    return centres._replace(values=np.concatenate(list(run.map(extract_shape, tasks))))
