"""Bounds on the Euclidean distance from a query to 64 adjacent windows, from three sums over each.

The same sums serve for samples and for block means, normalised or raw. Each bound allows for the error of the
codes and for all float32 rounding on the way.
"""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.jit import inline, minus
from lookalike.kernels.lanes import Lanes, filled, larger, load, root, smaller
from lookalike.kernels.pages import Frame
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles


class Shapes(NamedTuple):
    """Vectors, each split into its level and its shape."""

    levels: Floats
    norms: Floats  # after centring
    weights: Singles  # centred, of norm 1; zeros for a flat one


def split_shapes(vectors: Floats) -> Shapes:
    """Along the last axis of (vectors, values)."""
    moved = vectors - vectors[:, :1]
    means = moved.mean(axis=1, keepdims=True)
    reach = np.abs(moved).max(axis=1, keepdims=True)
    centred = (moved - means) / np.where(reach > 0, reach, 1)
    norms = np.linalg.norm(centred, axis=1, keepdims=True)
    weights = (centred / np.where(norms > 0, norms, 1)).astype(np.float32)
    return Shapes((vectors[:, :1] + means).ravel(), (norms * reach).ravel(), weights)


class Moments(NamedTuple):
    """Of 64 windows, in their frame's terms."""

    mean: Lanes
    spread: Lanes  # the centred sum of squares
    spread_error: Lanes
    dot: Lanes  # with the weights
    dot_error: Lanes


@inline
def sum_rounding(count: int) -> np.float32:
    return np.float32(2e-7 * (count + 8))


@inline
def moments_of(values: Singles, start: int, weights: Singles) -> Moments:
    # Measured from each window's own first value, so that a distant level cancels nothing.
    first = load(values, start)
    total = squares = dot = filled(values, 0)
    for i in range(weights.size):
        moved = load(values, start + i) - first
        total, squares, dot = total + moved, squares + moved * moved, dot + moved * weights[i]
    mean, rounding = total * np.float32(1 / weights.size), sum_rounding(weights.size)
    return Moments(first + mean, squares - total * mean, squares * rounding, dot, root(squares) * rounding)


@inline
def cosine_bounds(moments: Moments, error: np.float32) -> tuple[Lanes, Lanes, Lanes]:
    """The least and the most correlation; and 1 where the window is certainly not flat, otherwise 0."""
    least_norm = larger(root(larger(moments.spread - moments.spread_error, 0)) - error, 0)
    most_norm = root(moments.spread + moments.spread_error) + error
    inverses = 1 / larger(least_norm, 1e-20), 1 / most_norm
    least, most = moments.dot - (moments.dot_error + error), moments.dot + (moments.dot_error + error)
    return (
        larger(smaller(least * inverses[0], least * inverses[1]) - 1e-6, -1),
        smaller(larger(most * inverses[0], most * inverses[1]) + 1e-6, 1),
        smaller(larger(least_norm - 1e-20, 0) * 1e30, 1),
    )


@inline
def raw_bounds(moments: Moments, frame: Frame, shapes: Shapes, shape: int) -> tuple[Lanes, Lanes]:
    """In the frame's unit. The frame must cover the shape."""
    count, norm = shapes.weights.shape[1], np.float32(shapes.norms[shape] / frame.unit)
    shift = moments.mean - np.float32(minus(shapes.levels[shape], frame.centre) / frame.unit)
    energy = shift * shift * count + norm * norm + moments.spread
    squared = energy - moments.dot * (2 * norm)
    margin = energy * sum_rounding(count) + (moments.spread_error + moments.dot_error * norm) * 2
    # The level itself was rounded, which shows where it is large beside the spread.
    error = np.float32(math.sqrt(count) * (frame.error + 3e-16 * abs(shapes.levels[shape]) / frame.unit))
    return larger(root(larger(squared - margin, 0)) - error, 0), root(larger(squared + margin, 0)) + error


@inline
def frame_needs(shapes: Shapes, shape: int, normalize: bool) -> tuple[float, float]:
    """What `decode` must cover."""
    return np.nan if normalize else shapes.levels[shape], shapes.norms[shape] / math.sqrt(shapes.weights.shape[1])


@inline
def in_radii(distances: Lanes, unit: float, radius: float) -> Lanes:
    """Squared shares of the radius, to add up over channels. They stay finite, and never grow by rounding."""
    shares = distances * np.float32(min(unit / radius * (1 - 1e-4), 1e12))
    return shares * shares
