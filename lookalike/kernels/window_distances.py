"""Distances between windows, straight from their samples."""

import math

import numpy as np

from lookalike.kernels.jit import helper, inline, kernel, minus
from lookalike.kernels.lanes import LANES_BYTES, at_most, filled, load, store
from lookalike.kernels.neighbours import Integers
from lookalike.kernels.windows import Floats, Windows

# The float64 values in one `Lanes`.
WIDTH = LANES_BYTES // 8

_SAMPLES_BETWEEN_CHECKS = 16


@inline
def scale_of(deviation: float) -> float:
    return 1 / deviation if deviation > 0 else 0.0


@inline
def centred(samples: Floats, step: int, mean_offset: float) -> float:
    return minus(minus(samples[step], samples[0]), mean_offset)  # type: ignore[no-any-return]


@helper
def raw_squares(one: Floats, other: Floats) -> float:
    total = 0.0
    for step in range(len(one)):
        total += minus(one[step], other[step]) ** 2
    return total


@helper
def normalized_squares(
    one: Floats, mean_offset: float, scale: float, other: Floats, other_mean_offset: float, other_scale: float
) -> float:
    """Exactly 0 for equal windows, and the same in either order, so that ties are ties."""
    total = 0.0
    for step in range(len(one)):
        left, right = centred(one, step, mean_offset) * scale, centred(other, step, other_mean_offset) * other_scale
        total += minus(left, right) ** 2
    return total


@helper
def pair_distance(a: Windows, b: Windows, row: int, column: int, normalize: bool) -> float:
    if a.gaps[row] or b.gaps[column]:
        return math.inf
    total = 0.0
    for channel in range(len(a.values)):
        one, other = a.values[channel, row : row + a.window], b.values[channel, column : column + a.window]
        if normalize:
            scale, other_scale = scale_of(a.deviations[channel, row]), scale_of(b.deviations[channel, column])
            offset, other_offset = a.mean_offsets[channel, row], b.mean_offsets[channel, column]
            total += normalized_squares(one, offset, scale, other, other_offset, other_scale)
        else:
            total += raw_squares(one, other)
    return math.sqrt(total)


@kernel
def pair_distances(a: Windows, b: Windows, rows: Integers, columns: Integers, normalize: bool) -> Floats:
    distances = np.empty(len(rows))
    for pair in range(len(rows)):
        distances[pair] = pair_distance(a, b, rows[pair], columns[pair], normalize)
    return distances


@kernel
def distances_to(windows: Windows, row: int, start: int, stop: int, normalize: bool, limit: float) -> Floats:
    """From one window to those from `start` to `stop`. Gaps, and distances above `limit`, are ∞."""
    values, window = windows.values, windows.window
    distances, scales = np.empty(stop - start), np.empty((len(values), WIDTH))
    whole = len(distances) // WIDTH * WIDTH
    for done in range(0, whole, WIDTH):
        squares = filled(distances, 0.0)
        for channel in range(len(values)):
            query, samples = values[channel, row : row + window], values[channel, start + done :]
            offset, scale = windows.mean_offsets[channel, row], scale_of(windows.deviations[channel, row])
            for lane in range(WIDTH):
                scales[channel, lane] = scale_of(windows.deviations[channel, start + done + lane])
            firsts, offsets = load(samples, 0), load(windows.mean_offsets[channel], start + done)
            weights = load(scales[channel], 0)
            for step in range(window):
                if normalize:
                    difference = (load(samples, step) - firsts - offsets) * weights
                    difference = difference - centred(query, step, offset) * scale
                else:
                    difference = load(samples, step) - query[step]
                squares = squares + difference * difference
                if step % _SAMPLES_BETWEEN_CHECKS == 0 and not at_most(squares, 1.01 * limit * limit):
                    break
        store(distances, done, squares)
    for done in range(len(distances)):
        if done < whole:
            distance = math.sqrt(distances[done])
        else:
            distance = pair_distance(windows, windows, row, start + done, normalize)
        distances[done] = distance if distance <= limit and not windows.gaps[start + done] else math.inf
    return distances
