"""What every method is given, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lookalike.kernels.ragged import Pool, Slots
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.measures import Measure
from lookalike.mining.execution import Run
from lookalike.model.cluster_options import ClusterOptions

MOST_K_TRIED = 10


class Problem(NamedTuple):
    pool: Pool  # distinct series: more than k of them, unless k is 1
    weights: Floats  # how many series each stands for
    measure: Measure
    options: ClusterOptions

    @property
    def most_clusters(self) -> int:
        return min(self.options.k or self.options.max_k or MOST_K_TRIED, self.pool.size)

    def random(self, *purpose: int) -> np.random.Generator:
        """The draws for one purpose do not depend on any other's, so a chosen k gives what that k would."""
        return np.random.default_rng([self.options.seed, 1, *purpose])


class Embedding(NamedTuple):
    projection: Floats  # (references, dimensions): from similarities to a vector
    middle: Floats
    radius: float  # a vector further than this from the middle is drawn in to it
    means: Floats  # of each cluster's vectors, less the middle


class Guide(NamedTuple):
    """How a new series finds its cluster: that of the nearest reference, or with an embedding, the nearest mean."""

    references: Pool
    labels: Slots
    embedding: Embedding | None = None


class Fit(NamedTuple):
    labels: Slots
    guide: Guide
    vectors: Floats | None = None
    medoids: Slots | None = None


# A method first does what serves every k. The function that it returns does the rest for one.
Method = Callable[[Problem, Run], Callable[[int, Run], Fit]]


def spread_seeds(distances_from: Callable[[int], Floats], weights: Floats, k: int, rng: np.random.Generator) -> Slots:
    """k-means++ (Arthur and Vassilvitskii, 2007), under any distance."""
    seeds, nearest, odds = [], np.full(len(weights), np.inf), weights
    for _ in range(k):
        seeds.append(int(rng.choice(len(odds), p=odds / odds.sum())))
        nearest = np.minimum(nearest, distances_from(seeds[-1]))
        # Series that differ can still be at distance 0.
        odds = weights * (nearest**2 + 1e-100)
        odds[seeds] = 0
    return np.array(seeds)
