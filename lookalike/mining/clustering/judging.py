"""How good clusters are, and which members stand for them."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, silhouette_score

from lookalike.kernels.ragged import Pool, Slots, members_of, starts_of
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.measures import Measure, listed, square
from lookalike.mining.clustering.method import Problem
from lookalike.mining.execution import Run

# For a silhouette or the representatives: half a second of one core.
_WORK = 1e10
_SILHOUETTE_SERIES = 500
_CENTRAL_CANDIDATES = 200
_TYPICAL = 10


def affordable(measure: Measure, pool: Pool, least: int, most: int, groups: int = 1) -> int:
    """How many series to compare with each other, in each of some groups."""
    return max(least, min(most, math.isqrt(int(2 * _WORK / groups / measure.work(pool)))))


class Silhouette:
    """One sample and its distances serve every number of clusters."""

    def __init__(self, problem: Problem, most_k: int, run: Run) -> None:
        pool, weights, measure, _ = problem
        copies = np.arange(pool.size).repeat(weights.astype(np.int64))
        size = max(affordable(measure, pool, 60, _SILHOUETTE_SERIES), min(4 * most_k, 4 * _SILHOUETTE_SERIES))
        self._members = problem.random(0, 1).choice(copies, min(size, len(copies)), replace=False)
        distinct, places = np.unique(self._members, return_inverse=True)
        self._matrix = square(measure, pool.take(distinct), run)[np.ix_(places, places)].astype(np.float64)

    def of(self, labels: Slots) -> float | None:
        own = labels[self._members]
        if not 1 < len(np.unique(own)) < len(own):
            return None
        return float(silhouette_score(self._matrix, own, metric="precomputed"))


def central_members(
    measure: Measure, pool: Pool, labels: Slots, weights: Floats, rng: np.random.Generator, run: Run
) -> list[Slots]:
    """For each cluster, a sample of its members, by their summed distance to the others."""
    sizes = np.bincount(labels)
    most = affordable(measure, pool, _TYPICAL + 1, _CENTRAL_CANDIDATES, len(sizes))
    # A series with many copies is that much likelier to be drawn.
    drawn, taken = np.lexsort((rng.exponential(size=pool.size) / weights, labels)), np.minimum(sizes, most)
    cluster, place = members_of(taken)
    candidates = drawn[starts_of(sizes)[cluster] + place]
    candidates = candidates[np.lexsort((candidates, cluster))]
    firsts, earlier = members_of(place)
    seconds = firsts - 1 - earlier
    distances = listed(measure, pool.take(candidates), firsts, seconds, run)
    own, others = np.concatenate([firsts, seconds]), np.concatenate([seconds, firsts])
    totals = np.bincount(own, np.tile(distances, 2) * weights[candidates[others]], len(candidates))
    return np.split(candidates[np.lexsort((totals, cluster))], np.cumsum(taken)[:-1])


def typical_of(ranked: Slots) -> Slots:
    """A few, evenly from the centre outward."""
    return ranked[np.arange(min(len(ranked), _TYPICAL)) * max(len(ranked), _TYPICAL) // _TYPICAL]


def agreement(labels: Slots, truth: Sequence[Hashable | None]) -> tuple[float | None, float | None]:
    """NMI and the adjusted Rand index, over the series that have both a cluster and a true label."""
    numbers: dict[Hashable, int] = {}
    classes = np.fromiter((-1 if each is None else numbers.setdefault(each, len(numbers)) for each in truth), np.int64)
    both = (classes >= 0) & (labels >= 0)
    if not both.any():
        return None, None
    return (
        float(normalized_mutual_info_score(classes[both], labels[both], average_method="geometric")),
        float(adjusted_rand_score(classes[both], labels[both])),
    )
