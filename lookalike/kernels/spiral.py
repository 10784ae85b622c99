"""SPIRAL's exact cyclic coordinate descent (Lei, Yi, Vaculin, Wu and Dhillon, 2019).

The series stand shuffled in a ring, and each is compared with those at a few random *offsets* round it. Every
pair is then a random one, yet no loop needs a list of them. Series that lie closer than the least offset do not
depend on each other, so a run of them takes its steps side by side, with the same result as one by one.
"""

import math

import numpy as np

from lookalike.kernels.jit import inline, kernel
from lookalike.kernels.lanes import LANES, filled, load, store
from lookalike.kernels.tree import Singles, Slots


@inline
def quartic_minimum(p: float, q: float) -> float:
    """Where x⁴/4 + px²/2 + qx is least: the outermost root of x³ + px + q on the side opposite to q."""
    third, half = p / 3, abs(q) / 2
    discriminant = half * half + third * third * third
    if discriminant < 0:
        radius = math.sqrt(-third)
        root = 2 * radius * math.cos(math.acos(min(half / radius**3, 1.0)) / 3)
    elif half:
        # Cardano's sum of two cube roots, in a form that cannot cancel.
        square = np.cbrt(half + math.sqrt(discriminant)) ** 2
        root = 2 * half / (square + third + third * third / square)
    else:
        root = 0.0
    return -root if q > 0 else root


@kernel
def descend(similarities: Singles, offsets: Slots, vectors: Singles) -> Singles:
    """The vectors (dimensions, series) after one step in each coordinate of each.

    `similarities[link, i]` is that of series i and the one `offsets[link]` further round. The offsets rise from 0,
    and with each comes the one that leads back.
    """
    links, (dimensions, count) = offsets.size, vectors.shape
    blocks, run = -(-count // LANES), min(offsets[1], LANES) if links > 1 else LANES
    # Each dimension goes twice round the ring, so that no offset wraps.
    ring = np.zeros((dimensions + 1, 2 * count + LANES), np.float32)
    for dimension in range(dimensions):
        for i in range(count):
            ring[dimension, i] = ring[dimension, count + i] = vectors[dimension, i]
    residuals, sums = np.zeros((blocks, links, LANES), np.float32), np.empty((2, LANES), np.float32)
    for link in range(links):
        for i in range(count):
            residuals[i // LANES, link, i % LANES] = similarities[link, i]
    for block in range(blocks):
        for link in range(links):
            rest = load(residuals, (block * links + link) * LANES)
            for at in range(block * LANES, dimensions * ring.shape[1], ring.shape[1]):
                rest = rest - load(ring, at) * load(ring, at + offsets[link])
            store(residuals, (block * links + link) * LANES, rest)

    result = np.empty_like(vectors)
    for dimension in range(dimensions):
        # The residuals take in the dimension that was just fitted (at first, a row of zeros), and give up this one.
        current, fitted = ring[dimension], ring[dimension - 1]
        for block in range(blocks):
            own, own_fitted = load(current, block * LANES), load(fitted, block * LANES)
            for link in range(links):
                at, other = (block * links + link) * LANES, block * LANES + offsets[link]
                change = own * load(current, other) - own_fitted * load(fitted, other)
                store(residuals, at, load(residuals, at) + change)
        for block in range(blocks):
            size = min(LANES, count - block * LANES)
            for first in range(0, size, run):
                squares = products = filled(sums, 0)
                for link in range(1, links):
                    others = load(current, block * LANES + offsets[link])
                    squares = squares + others * others
                    products = products + others * load(residuals, (block * links + link) * LANES)
                store(sums, 0, squares)
                store(sums, LANES, products)
                for lane in range(first, min(first + run, size)):
                    i, p = block * LANES + lane, np.float64(sums[0, lane]) - residuals[block, 0, lane]
                    result[dimension, i] = quartic_minimum(p, -np.float64(sums[1, lane]))
                    current[i] = current[count + i] = result[dimension, i]
    return result
