"""A query in the forms that the search for Euclidean matches works with."""

import math
from typing import NamedTuple

import numpy as np

from lookalike.kernels.correlation import Moments, Shapes, four_dots, split_shapes
from lookalike.kernels.jit import inline
from lookalike.kernels.lanes import LANES, Lanes, at_most, filled, load, root
from lookalike.kernels.pages import BLOCK
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles

# With fewer blocks than this, their means rule out too little to pay for themselves.
_FEWEST_BLOCKS = 5


class Template(NamedTuple):
    """The eight phases are nearly the same shape, so four directions hold most of all of them.

    A window that lies far from the space of those four is far from every phase, at half the cost of asking each.
    """

    samples: Shapes  # one for each channel
    blocks: Shapes  # one for each channel and phase; none for a short query
    directions: Singles  # (4, blocks), orthonormal or zero, for the first channel
    stray_angle: float  # the widest between a phase and their space


def make_template(query: Floats) -> Template:
    """For a prepared query (channels, length)."""
    blocks = (query.shape[1] - BLOCK + 1) // BLOCK
    if blocks < _FEWEST_BLOCKS:
        return Template(split_shapes(query), split_shapes(query[:0]), np.zeros((4, 0), np.float32), 0.0)
    moved = query - query[:, :1]
    phases = [
        moved[:, phase : phase + blocks * BLOCK].reshape(-1, blocks, BLOCK).mean(axis=2) for phase in range(BLOCK)
    ]
    by_phase = split_shapes(np.stack(phases, axis=1).reshape(-1, blocks))
    by_phase = by_phase._replace(levels=by_phase.levels + query[:, 0].repeat(BLOCK))

    weights = by_phase.weights[:BLOCK].astype(np.float64)
    weights -= weights.mean(axis=1, keepdims=True)
    _, strengths, directions = np.linalg.svd(weights, full_matrices=False)
    directions = directions[:4] * (strengths[:4, None] > 1e-3)
    stray = np.linalg.norm(weights - weights @ directions.T @ directions, axis=1).max()
    return Template(split_shapes(query), by_phase, directions.astype(np.float32), math.asin(min(stray + 1e-4, 1)))


@inline
def least_fit(template: Template, length: int, radius: float) -> np.float32:
    """The cosine with the four directions' space that a normalised window needs to be within the radius."""
    correlation, energy = max(1 - radius**2 / (2 * length), 0.0), np.inf
    for phase in range(BLOCK):
        energy = min(energy, template.blocks.norms[phase] ** 2 * BLOCK / length)
    misfit = 1 - correlation**2 + 1e-5
    if not misfit < energy:
        return np.float32(0)
    return np.float32(max(math.cos(math.asin(math.sqrt(misfit / energy)) + template.stray_angle) - 1e-5, 0))


@inline
def any_may_fit(
    template: Template, means: Singles, start: int, moments: Moments, error: np.float32, needed: Lanes, dots: Singles
) -> bool:
    """Whether any of 64 runs of block means has as much as `needed` in the four directions."""
    four_dots(means, start, template.directions, dots)
    squares = filled(dots, 0)
    for direction in range(4):
        dot = load(dots, direction * LANES)
        squares = squares + dot * dot
    return bool(at_most(needed, root(squares) + (moments.dot_error * 2 + error)))
