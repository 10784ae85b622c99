"""Spectral clustering (Ng, Jordan and Weiss, 2002) on the exact DTW neighbour graph.

Edges are scaled locally (Zelnik-Manor and Perona, 2004). Two things are added for graphs that do not fall into
just k pieces. All series are weakly linked through a few *anchors* (Liu, He and Chang, 2010), so that a stray
island joins what lies near it. And past the k-th, eigenvectors fade out rather than stop, as in a diffusion map.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lookalike.kernels.ragged import Slots
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles
from lookalike.mining.clustering.eigenvectors import leading_eigenvectors
from lookalike.mining.clustering.islands import islands
from lookalike.mining.clustering.method import Fit, Guide, Problem
from lookalike.mining.clustering.neighbours import neighbour_graph
from lookalike.mining.clustering.vectors import k_means
from lookalike.mining.execution import Run

_NEIGHBOURS = 10
_ANCHORS = 128
_NEAR_ANCHORS = 4
# The weak links' share of a series' usual degree, and how much of that goes to all anchors, near or far.
_WEAK_LINK = 0.004
_FAR_SHARE = 0.2
_FADING_EIGENVECTORS = 8
_MOST_EIGENVECTORS = 100
# Where the next eigenvalue is this many times further from 1 than the k-th, the graph does fall into k pieces.
_CLEAR_GAP = 3


@dataclass(frozen=True)
class Walk:
    """The normalised matrix of the graph: `edges + links @ links.T`."""

    edges: Any
    links: Singles

    def __call__(self, vectors: Floats) -> Floats:
        return np.asarray(self.edges @ vectors + self.links @ (self.links.T @ vectors.astype(np.float32)))


def graph(problem: Problem, run: Run) -> Callable[[int, Run], Fit]:
    pool, asked = problem.pool, problem.options.neighbours
    most = min(asked or _NEIGHBOURS, pool.size - 1)
    anchors = problem.random(0).permutation(pool.size)[:_ANCHORS]
    found, distances, to_anchors = neighbour_graph(problem.measure, pool, most, anchors, run)
    links = _anchor_links(to_anchors)
    # Groups with fewer members than neighbours are joined to each other, and are too light for k-means to notice.
    obvious = islands(problem, run.stage(1, 1))

    def fit(k: int, run: Run) -> Fit:
        if k == 1:
            return Fit(np.zeros(pool.size, np.int64), Guide(pool.take(np.arange(1)), np.zeros(1, np.int64)))
        if k in obvious:
            return Fit(obvious[k], Guide(pool, obvious[k]))
        # A series' neighbours should fit in its own cluster.
        count = asked or max(2, pool.size // k // 2)
        walk = _walk(found[:, :count], distances[:, :count], links, problem.weights)
        vectors = _embed(walk, min(k, _MOST_EIGENVECTORS), problem.random(k, 1), run.stage(0, 0.7))
        labels, _ = k_means(problem, vectors, k, run.stage(0.7, 1))
        return Fit(labels, Guide(pool, labels))

    return fit


def _anchor_links(distances: Floats) -> Floats:
    """From (series, anchors) distances, Z such that each row of ZZᵀ sums to 1."""
    squares, rank = distances**2, min(_NEAR_ANCHORS, distances.shape[1] - 1)
    scales = np.partition(squares, rank, axis=1)[:, rank, None] / 3, squares.mean(axis=1, keepdims=True)
    near, far = (np.exp(-squares / np.maximum(scale, 1e-24)) for scale in scales)
    shares = (1 - _FAR_SHARE) * near / near.sum(axis=1)[:, None] + _FAR_SHARE * far / far.sum(axis=1)[:, None]
    return np.asarray(shares / np.sqrt(shares.sum(axis=0)))


def _walk(found: Slots, distances: Floats, links: Floats, weights: Floats) -> Walk:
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
    scaling, links = sparse.diags_array(scale), links * (scale * np.sqrt(_WEAK_LINK * usual))[:, None]
    # Numbers too small for float32 are slow to multiply.
    return Walk(scaling @ (edges + sparse.diags_array(loops)) @ scaling, (links + 1e-20).astype(np.float32))


def _embed(walk: Walk, k: int, rng: np.random.Generator, run: Run) -> Floats:
    """Each series as a direction: where heat from it has spread to, once the first eigenvector past k has halved."""
    size = len(walk.links)
    values, vectors = leading_eigenvectors(walk, size, min(k + _FADING_EIGENVECTORS, size), rng, run)
    rates = np.maximum(1 - values, 1e-9)
    vectors = vectors * 0.5 ** (rates / min(rates[k], _CLEAR_GAP * rates[k - 1]))
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300))
