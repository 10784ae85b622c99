"""Bounds on the Euclidean distance from a query to 64 adjacent windows, from three sums over each.

The same sums serve for samples and for block means, normalised or raw. Each bound allows for the error of the
codes and for all float32 rounding on the way.
"""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.jit import inline, minus
from lookalike.kernels.lanes import LANES, Lanes, filled, larger, load, magnitude, root, smaller, store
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
def moments_of(values: Singles, start: int, count: int) -> Moments:
    """With no dot product yet, but the error that one from this module would have."""
    # Measured from each window's own first value, so that a distant level cancels nothing.
    first = load(values, start)
    total = squares = filled(values, 0)
    for i in range(count):
        moved = load(values, start + i) - first
        total, squares = total + moved, squares + moved * moved
    mean, rounding = total * np.float32(1 / count), sum_rounding(count)
    dot_error = (root(squares) + magnitude(first) * math.sqrt(count)) * rounding
    return Moments(first + mean, squares - total * mean, squares * rounding, first, dot_error)


@inline
def with_dot(moments: Moments, dot: Lanes) -> Moments:
    return Moments(moments.mean, moments.spread, moments.spread_error, dot, moments.dot_error)


@inline
def dot_of(values: Singles, start: int, weights: Singles) -> Lanes:
    one = other = filled(values, 0)
    whole = weights.size // LANES * LANES
    # Values that are 16 apart lie in the same registers, one along, so these four loads cost under two.
    for run in range(0, whole, LANES):
        for i in range(run, run + 16):
            at, tap = start + i, np.uintp(i)
            one = one + load(values, at) * weights[tap] + load(values, at + 32) * weights[tap + np.uintp(32)]
            other = other + load(values, at + 16) * weights[tap + np.uintp(16)]
            other = other + load(values, at + 48) * weights[tap + np.uintp(48)]
    for i in range(whole, weights.size):
        one, other = other, one + load(values, start + i) * weights[np.uintp(i)]
    return one + other


@inline
def four_dots(values: Singles, start: int, weights: Singles, out: Singles) -> None:
    """With four rows of weights, which share each load."""
    a = b = c = d = filled(values, 0)
    for i in range(weights.shape[1]):
        loaded = load(values, start + i)
        a, b = a + loaded * weights[0, i], b + loaded * weights[1, i]
        c, d = c + loaded * weights[2, i], d + loaded * weights[3, i]
    store(out, 0, a)
    store(out, LANES, b)
    store(out, 2 * LANES, c)
    store(out, 3 * LANES, d)


@inline
def least_norm(moments: Moments, error: np.float32) -> Lanes:
    return larger(root(larger(moments.spread - moments.spread_error, 0)) - error, 0)


@inline
def cosine_bounds(moments: Moments, error: np.float32) -> tuple[Lanes, Lanes, Lanes]:
    """The least and the most correlation; and 1 where the window is certainly not flat, otherwise 0."""
    norm = least_norm(moments, error)
    inverses = 1 / larger(norm, 1e-20), 1 / (root(moments.spread + moments.spread_error) + error)
    least, most = moments.dot - (moments.dot_error + error), moments.dot + (moments.dot_error + error)
    return (
        larger(smaller(least * inverses[0], least * inverses[1]) - 1e-6, -1),
        smaller(larger(most * inverses[0], most * inverses[1]) + 1e-6, 1),
        smaller(larger(norm - 1e-20, 0) * 1e30, 1),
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
