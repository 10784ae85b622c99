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
def _moments(samples: Floats) -> tuple[float, float]:
    """The mean less the first sample, and the scale."""
    total = squares = 0.0
    for step in range(len(samples)):
        moved = minus(samples[step], samples[0])
        total += moved
        squares += moved * moved
    mean_offset = total / len(samples)
    return mean_offset, scale_of(math.sqrt(max(squares / len(samples) - mean_offset**2, 0.0)))


@helper
def squared_distance(one: Floats, other: Floats, normalize: bool) -> float:
    """Rolling statistics round differently at each offset. This uses none, so that equal windows tie exactly."""
    total = 0.0
    if normalize:
        (offset, scale), (other_offset, other_scale) = _moments(one), _moments(other)
        for step in range(len(one)):
            total += minus(centred(one, step, offset) * scale, centred(other, step, other_offset) * other_scale) ** 2
    else:
        for step in range(len(one)):
            total += minus(one[step], other[step]) ** 2
    return total


@helper
def pair_distance(windows: Windows, row: int, column: int, normalize: bool) -> float:
    if windows.gaps[row] or windows.gaps[column]:
        return math.inf
    values, window, total = windows.values, windows.window, 0.0
    for channel in range(len(values)):
        one, other = values[channel, row : row + window], values[channel, column : column + window]
        total += squared_distance(one, other, normalize)
    return math.sqrt(total)


@kernel
def pair_distances(windows: Windows, rows: Integers, columns: Integers, normalize: bool) -> Floats:
    distances = np.empty(len(rows))
    for pair in range(len(rows)):
        distances[pair] = pair_distance(windows, rows[pair], columns[pair], normalize)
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
        distance = math.sqrt(distances[done]) if done < whole else pair_distance(windows, row, start + done, normalize)
        distances[done] = distance if distance <= limit and not windows.gaps[start + done] else math.inf
    return distances
