"""Plain float64 loops on one CPU core: the reference for inputs too large for the oracles, and a baseline."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lookalike.kernels.cuda import Batch
from lookalike.kernels.windows import Floats, Windows


def pair_distances(
    left: Batch, right: Batch, pairs: NDArray[np.int64], band: int | None = None, normalize: bool = True
) -> Floats:
    spans = [(batch.values, batch.starts, batch.lengths) for batch in (left, right)]
    return _pair_distances(*spans, pairs, -1 if band is None else band, normalize)


@njit
def _pair_distances(left: tuple, right: tuple, pairs: NDArray[np.int64], band: int, normalize: bool) -> Floats:
    distances = np.empty(len(pairs))
    query, prepared = np.empty((0, 0)), -1
    for pair, (one, other) in enumerate(pairs):
        if one != prepared:
            query, prepared = _prepare(left, one, normalize), one
        candidate = _prepare(right, other, normalize)
        total = _squared_euclidean(query, candidate) if band < 0 else _squared_dtw(query, candidate, band)
        distances[pair] = math.sqrt(total)
    return distances


@njit
def _prepare(batch: tuple, series: int, normalize: bool) -> Floats:
    """A series as (channels, length)."""
    values, starts, lengths = batch
    samples = values[starts[series] : starts[series] + lengths[series]]
    prepared = np.empty(samples.shape[::-1])
    for channel, out in enumerate(prepared):
        first = np.float64(samples[0, channel]) if normalize else 0.0
        for position in range(len(out)):
            out[position] = samples[position, channel] - first
        if normalize:
            _normalize(out)
    return prepared


@njit(fastmath={"reassoc"})
def _normalize(samples: Floats) -> None:
    total = squares = 0.0
    for position in range(len(samples)):
        total += samples[position]
    for position in range(len(samples)):
        samples[position] -= total / len(samples)
        squares += samples[position] ** 2
    scale = math.sqrt(len(samples) / squares) if squares else 0.0
    for position in range(len(samples)):
        samples[position] *= scale


@njit(fastmath={"reassoc"})
def _squared_euclidean(one: Floats, other: Floats) -> float:
    total = 0.0
    for channel in range(len(one)):
        for position in range(one.shape[1]):
            total += (one[channel, position] - other[channel, position]) ** 2
    return total


@njit
def _squared_dtw(one: Floats, other: Floats, band: int) -> float:
    rows, columns = one.shape[1], other.shape[1]
    back, ahead = band + max(rows - columns, 0), band + max(columns - rows, 0)
    totals = np.full(columns + 1, np.inf)
    totals[0] = 0.0
    for row in range(rows):
        first = max(row - back, 0)
        diagonal, totals[first], total = totals[first], np.inf, np.inf
        for column in range(first, min(row + ahead + 1, columns)):
            cost = 0.0
            for channel in range(len(one)):
                cost += (one[channel, row] - other[channel, column]) ** 2
            total = cost + min(diagonal, totals[column + 1], total)
            diagonal, totals[column + 1] = totals[column + 1], total
    return totals[-1]


@njit
def self_join_distances(windows: Windows) -> Floats:
    """The textbook walk down each diagonal: one channel, normalised, with no gaps, flats or spikes."""
    window, values, scales = windows.window, windows.values[0], 1 / windows.deviations[0]
    half_changes, centred_ends = windows.half_changes[0], windows.centred_ends[0]
    best = np.full(len(scales), -np.inf)
    first = values[:window] - values[:window].mean()
    for diagonal in range(math.ceil(window / 4) + 1, len(best)):
        covariance = (first * values[diagonal : diagonal + window]).sum()
        for row in range(len(best) - diagonal):
            column = row + diagonal
            if row:
                covariance += half_changes[row] * centred_ends[column] + half_changes[column] * centred_ends[row]
            score = covariance * scales[row] * scales[column]
            best[row], best[column] = max(best[row], score), max(best[column], score)
    return np.sqrt(2 * np.maximum(window - best, 0))
