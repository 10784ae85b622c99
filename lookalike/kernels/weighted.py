"""Bounds on a distance in which each sample has a weight: from a tree of segment means, and from the codes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.codes import NEGLIGIBLE, Codes
from lookalike.kernels.jit import inline, kernel, minus
from lookalike.kernels.lanes import LANES, at_most, filled, larger, load, root, store
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, Slots, Tree

_ROUNDING = 1e-10


class Weighting(NamedTuple):
    queries: Floats  # prepared: (queries, channels, length)
    weights: Floats  # (channels, length)
    spans: Slots  # (channels, 2): outside these, every weight is zero
    roots: Floats  # (channels, 2): of the largest weight, and of the weights' sum


def weighting_of(queries: Floats, weights: Floats) -> Weighting:
    spans = np.stack([(weights > 0).argmax(axis=1), weights.shape[1] - (weights[:, ::-1] > 0).argmax(axis=1)], axis=1)
    spans[~weights.any(axis=1)] = 0
    return Weighting(queries, weights, spans, np.sqrt(np.stack([weights.max(axis=1), weights.sum(axis=1)], axis=1)))


@kernel
def distances_to_leaves(tree: Tree, point: Singles, weights: Singles) -> Singles:
    """To the box of each leaf, less its slack. The weights are at most 1, so they cannot add to the slack."""
    nodes, boxed, leaves = tree.boxes.shape[0], tree.boxes.shape[1], tree.frames.shape[0]
    parents = -(-leaves // LANES)
    bounds = np.empty(parents * LANES, np.float32)
    for node in range(nodes - parents, nodes):
        squares = filled(bounds, 0)
        for c in range(boxed):
            edges = (node * boxed + c) * 2 * LANES
            gap = larger(larger(load(tree.boxes, edges) - point[c], point[c] - load(tree.boxes, edges + LANES)), 0)
            squares = squares + gap * gap * weights[c]
        store(bounds, (node - nodes + parents) * LANES, root(squares) - load(tree.box_slack, node * LANES))
    return bounds[:leaves]


@kernel
def sift_leaves(
    tree: Tree, point: Singles, weights: Singles, leaves: Slots, admitted: NDArray[np.uint64], reach: np.float32
) -> NDArray[np.uint64]:
    """The mask of the admitted series in these leaves that are within reach."""
    near, dimensions = np.zeros(admitted.size, np.uint64), tree.coefficients.shape[1]
    for leaf in leaves:
        squares, step = filled(point, 0), tree.frames[leaf, 0]
        for c in range(dimensions):
            if weights[c]:
                coordinates = load(tree.coefficients, (leaf * dimensions + c) * LANES) * step
                gap = (point[c] - tree.frames[leaf, 2 + c]) - coordinates
                squares = squares + gap * gap * weights[c]
        limits = load(tree.slack, leaf * LANES) + reach
        near[leaf] = at_most(squares, limits * limits) & admitted[leaf]
    return near


@inline
def weighted_bounds(weighting: Weighting, query: int, codes: Codes, slot: int) -> tuple[float, float]:
    squared = error = 0.0
    for channel in range(codes.scales.shape[1]):
        scale, span = codes.scales[slot, channel], slice(weighting.spans[channel, 0], weighting.spans[channel, 1])
        code, values = codes.values[slot, channel, span], weighting.queries[query, channel, span]
        weights, origin, step = weighting.weights[channel, span], scale.origin, scale.step
        for i in range(values.size):
            difference = minus(values[i], origin) - step * code[i]
            squared += difference * difference * weights[i]
        # The error's norm is known, and no value is out by more than half a step.
        error += (step * min(scale.error * weighting.roots[channel, 0], 0.500001 * weighting.roots[channel, 1])) ** 2
    distance = math.sqrt(squared)
    margin = math.sqrt(error) + _ROUNDING * distance + NEGLIGIBLE
    return distance - margin, distance + margin
