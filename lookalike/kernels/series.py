"""Whole series in float64: detrending, normalising, and the distance that results report.

A block of series is a C-contiguous array (series, channels, length) with no NaN.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import kernel, minus, nan_free_kernel

Floats = NDArray[np.float64]

_EPSILON = float(np.finfo(np.float64).eps)
_SMALLEST_NORMAL = float(np.finfo(np.float64).tiny)


@nan_free_kernel
def extremes(values: Floats) -> tuple[float, float]:
    low = high = values[0]
    for i in range(values.size):
        low = values[i] if values[i] < low else low
        high = values[i] if values[i] > high else high
    return low, high


@kernel
def _shift_and_scale(values: Floats, shift: float, scale: float) -> None:
    for i in range(values.size):
        values[i] = minus(values[i], shift) * scale


@kernel
def _total(values: Floats) -> float:
    total = 0.0
    for i in range(values.size):
        total += values[i]
    return total


@kernel
def normalize_rows(rows: Floats) -> None:
    """Bring each row to mean 0 and population deviation 1, in place. A flat row becomes zeros."""
    for r in range(rows.shape[0]):
        row = rows[r]
        low, high = extremes(row)
        # Into [0, 1] first: no offset is left to cancel, and no square can underflow.
        _shift_and_scale(row, low, 1 / max(high - low, _SMALLEST_NORMAL))
        if high > low:
            mean = _total(row) / row.size
            squares = 0.0
            for i in range(row.size):
                squares += (row[i] - mean) ** 2
            _shift_and_scale(row, mean, math.sqrt(row.size / squares))


@kernel
def detrend_rows(rows: Floats) -> None:
    """Subtract each row's least-squares line, in place. A row that is a line becomes zeros."""
    length = rows.shape[1]
    middle = (length - 1) / 2
    time_squares = max(length * (length * length - 1.0) / 12, 0.5)
    for r in range(rows.shape[0]):
        row = rows[r]
        low, high = extremes(row)
        _shift_and_scale(row, low, 1.0)
        _shift_and_scale(row, _total(row) / length, 1.0)
        moment = 0.0
        for i in range(length):
            moment += (i - middle) * row[i]
        for i in range(length):
            row[i] -= (i - middle) * (moment / time_squares)
        # What rounding leaves of a straight line would otherwise be normalised into a shape.
        least, most = extremes(row)
        if most - least <= 8 * _EPSILON * max(abs(low), abs(high)):
            _shift_and_scale(row, 0.0, 0.0)


@kernel
def pair_distances(queries: Floats, rows: Floats, query_of: NDArray[np.int64], row_of: NDArray[np.int64]) -> Floats:
    """The Euclidean distance of each listed pair, between flattened series."""
    distances = np.empty(query_of.size)
    for pair in range(query_of.size):
        query, row = queries[query_of[pair]], rows[row_of[pair]]
        total = 0.0
        for i in range(query.size):
            total += (query[i] - row[i]) ** 2
        distances[pair] = math.sqrt(total)
    return distances
