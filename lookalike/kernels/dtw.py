"""Dynamic time warping in a Sakoe-Chiba band (1978), for many pairs at once.

The recurrence is serial within a pair, so pairs go side by side, one in each vector lane, over one rolling
row. Channels warp together. For unequal lengths the band widens by the difference.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import LANES_BYTES, Lanes, at_most, filled, larger, load, magnitude, smaller, store
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Slots

_ROWS_BETWEEN_CHECKS = 16
_DIAGONAL, _UP, _LEFT = range(3)


@kernel
def band_reach(rows: int, columns: int, band: int) -> tuple[int, int]:
    """Row i meets the columns from i − back to i + ahead."""
    return min(band + max(rows - columns, 0), rows), min(band + max(columns - rows, 0), columns)


@inline
def _add_cost(total: Lanes, difference: Lanes, slack: NDArray[Any] | None) -> Lanes:
    if slack is not None:
        difference = larger(magnitude(difference) + load(slack, 0), 0)
    return total + difference * difference


@inline
def _row_values(a: NDArray[Any], row: int, channel: int) -> Lanes:
    if a.shape[2] == 1:
        return filled(a, a[row, channel, 0])
    return load(a, (row * a.shape[1] + channel) * a.shape[2])


@helper
def warp_lanes(
    a: NDArray[Any], b: NDArray[Any], band: int, slack: NDArray[Any] | None, limits: NDArray[Any], row: NDArray[Any]
) -> None:
    """Leave each lane's least sum of squares in the last line of `row`, which is (len(b), lanes).

    `a` and `b` are (length, channels, lanes), or `a` has one lane for all. Each difference is first moved away
    from zero by the lane's `slack`. Once every lane is past its limit, the sums are left infinite.
    """
    columns, channels, width = b.shape
    back, ahead = band_reach(a.shape[0], columns, band)
    never = filled(row, np.inf)
    for j in range(columns):
        store(row, j * width, never)
    for i in range(a.shape[0]):
        first, stop = max(i - back, 0), min(i + ahead + 1, columns)
        diagonal = load(row, (first - 1) * width) if first else filled(row, np.inf if i else 0.0)
        left, own = never, _row_values(a, i, 0)
        for j in range(first, stop):
            up = load(row, j * width)
            left = _add_cost(smaller(smaller(up, diagonal), left), own - load(b, j * channels * width), slack)
            for channel in range(1, channels):
                left = _add_cost(left, _row_values(a, i, channel) - load(b, (j * channels + channel) * width), slack)
            store(row, j * width, left)
            diagonal = up
        if i % _ROWS_BETWEEN_CHECKS == _ROWS_BETWEEN_CHECKS - 1:
            for j in range(first, stop):
                left = smaller(left, load(row, j * width))
            if not at_most(left, load(limits, 0)):
                store(row, (columns - 1) * width, never)
                return


@kernel
def aligned_zeros(lines: int, like: NDArray[Any]) -> NDArray[Any]:
    """(lines, lanes), starting on a cache line: a vector load then touches one line, not two."""
    width = LANES_BYTES // like.itemsize
    memory = np.zeros((lines + 1) * width, like.dtype)
    start = (64 - np.int64(memory.ctypes.data) % 64) // like.itemsize
    return memory[start : start + lines * width].reshape(lines, width)


@kernel
def pair_dtw(queries: NDArray[Any], rows: NDArray[Any], query_of: Slots, row_of: Slots, band: int) -> Floats:
    """The DTW distance of each listed pair, in the arrays' own precision. Both are (series, channels, length)."""
    _, channels, length = rows.shape
    a, b = aligned_zeros(queries.shape[2] * channels, rows), aligned_zeros(length * channels, rows)
    row, limits, width = aligned_zeros(length, rows), aligned_zeros(1, rows), a.shape[1]
    limits[:] = np.inf
    distances = np.empty(query_of.size)
    for start in range(0, query_of.size, width):
        count = min(width, query_of.size - start)
        _side_by_side(queries, query_of[start : start + count], a)
        _side_by_side(rows, row_of[start : start + count], b)
        warp_lanes(a.reshape(-1, channels, width), b.reshape(-1, channels, width), band, None, limits, row)
        for lane in range(count):
            distances[start + lane] = math.sqrt(row[length - 1, lane])
    return distances


@helper
def _side_by_side(series: NDArray[Any], chosen: Slots, lanes: NDArray[Any]) -> None:
    _, channels, length = series.shape
    # In short runs, so that the lines being written stay in the first cache.
    for start in range(0, length, 32):
        for lane in range(chosen.size):
            for channel in range(channels):
                values = series[chosen[lane], channel, start : start + 32]
                for i in range(values.size):
                    lanes[np.uintp((start + i) * channels + channel), lane] = values[i]


@kernel
def warping_path(query: Floats, other: Floats, band: int) -> Slots:
    """The cheapest path between two series (channels, length), as pairs of positions. It takes a byte a cell."""
    rows, columns = query.shape[1], other.shape[1]
    back, ahead = band_reach(rows, columns, band)
    moves, row = np.empty((rows, min(back + ahead + 1, columns)), np.int8), np.full(columns, np.inf)
    for i in range(rows):
        first = max(i - back, 0)
        diagonal, left = row[first - 1] if first else np.inf if i else 0.0, np.inf
        for j in range(first, min(i + ahead + 1, columns)):
            best, move = diagonal, _DIAGONAL
            if row[j] < best:
                best, move = row[j], _UP
            if left < best:
                best, move = left, _LEFT
            for channel in range(query.shape[0]):
                best += (query[channel, i] - other[channel, j]) ** 2
            diagonal, left, row[j], moves[i, j - first] = row[j], best, best, move
    path = np.empty((rows + columns, 2), np.int64)
    i, j, step = rows - 1, columns - 1, len(path)
    while i >= 0:
        step -= 1
        path[step, 0], path[step, 1] = i, j
        move = moves[i, j - max(i - back, 0)]
        i, j = i - (move != _LEFT), j - (move != _UP)
    return path[step:]
