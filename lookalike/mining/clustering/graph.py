"""Spectral clustering (Ng, Jordan and Weiss, 2002) on the exact DTW neighbour graph.

Edges are scaled locally (Zelnik-Manor and Perona, 2004), and a weak link between all series keeps stray
islands from taking a cluster each (Amini and others, 2013).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lookalike.kernels.ragged import Slots
from lookalike.kernels.series import Floats
from lookalike.mining.clustering.eigenvectors import leading_eigenvectors
from lookalike.mining.clustering.method import Fit, Guide, Problem
from lookalike.mining.clustering.neighbours import neighbour_graph
from lookalike.mining.clustering.vectors import k_means
from lookalike.mining.execution import Run

_NEIGHBOURS = 10
# The uniform link's share of a series' usual degree.
_WEAK_LINK = 0.01
_MOST_EIGENVECTORS = 100


@dataclass(frozen=True)
class Walk:
    """The normalised matrix of the graph: `edges + outer(link, link)`."""

    edges: Any
    link: Floats

    def __call__(self, vectors: Floats) -> Floats:
        return np.asarray(self.edges @ vectors + np.outer(self.link, self.link @ vectors))


def graph(problem: Problem, run: Run) -> Callable[[int, Run], Fit]:
    pool, asked = problem.pool, problem.options.neighbours
    found, distances = neighbour_graph(problem.measure, pool, min(asked or _NEIGHBOURS, pool.size - 1), run)

    def fit(k: int, run: Run) -> Fit:
        if k == 1:
            return Fit(np.zeros(pool.size, np.int64), Guide(pool.take(np.arange(1)), np.zeros(1, np.int64)))
        # A series' neighbours should fit in its own cluster.
        count = asked or max(2, pool.size // k // 2)
        walk = _walk(found[:, :count], distances[:, :count], problem.weights)
        wanted = min(k, _MOST_EIGENVECTORS)
        vectors = leading_eigenvectors(walk, pool.size, wanted, problem.random(k, 1), run.stage(0, 0.7))
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
        labels, _ = k_means(problem, vectors, k, run.stage(0.7, 1))
        return Fit(labels, Guide(pool, labels))

    return fit


def _walk(found: Slots, distances: Floats, weights: Floats) -> Walk:
    size, count = found.shape
    scales = np.maximum(distances[:, -1], 1e-12)
    affinities = np.exp(-(distances**2) / (scales[:, None] * scales[found]))
    edges = sparse.csr_array((affinities.ravel(), found.ravel(), np.arange(size + 1) * count), (size, size))
    edges = edges.maximum(edges.T)
    degrees = edges.sum(axis=1)
    usual = degrees.mean()
    # A series' copies are a loop on it: they make it heavy, and take none of its neighbours.
    loops = (weights / weights.min() - 1) * usual
    scale = 1 / np.sqrt(degrees + loops + _WEAK_LINK * usual)
    scaling = sparse.diags_array(scale)
    return Walk(scaling @ (edges + sparse.diags_array(loops)) @ scaling, scale * np.sqrt(_WEAK_LINK * usual / size))
