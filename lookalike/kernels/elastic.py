"""Elastic distances between series of any lengths, with a pair in each vector lane, and the sums behind a barycentre.

The lanes share one table, as large as their longest series. A *fence* keeps each in its own band: for every diagonal
it holds 0 or infinity. Pairs of like lengths should therefore be listed together.

Move-split-merge is Stefan, Athitsos and Das's (2013). Its channels move together, and their costs add up.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.dtw import aligned_zeros, band_reach
from lookalike.kernels.jit import helper, inline, kernel
from lookalike.kernels.lanes import ONE_BIT, Lanes, at_most, filled, larger, load, magnitude, smaller, store
from lookalike.kernels.ragged import Pool, Slots
from lookalike.kernels.series import Floats

# In place of move-split-merge's cost.
WARP = -1.0


class _Table(NamedTuple):
    a: NDArray[Any]  # (rows × channels, lanes)
    b: NDArray[Any]  # (columns × channels, lanes)
    fence: NDArray[Any]  # (diagonals, lanes)
    row: NDArray[Any]  # (columns, lanes)
    totals: Floats  # each lane's last cell
    # (cells, 2), a bit for each lane: whether the diagonal step is best, and whether up beats left. Or empty.
    moves: NDArray[np.uint64]


@kernel
def pair_elastic(left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int, cost: float) -> Floats:
    """The move-split-merge distance of each listed pair, or with the cost WARP, its DTW distance."""
    table, distances = _make_table(left, right, firsts, seconds, band, False), np.empty(firsts.size)
    width = table.totals.size
    for start in range(0, firsts.size, width):
        _fill(table, left, right, firsts[start : start + width], seconds[start : start + width], band, cost)
        for lane in range(min(width, firsts.size - start)):
            distances[start + lane] = math.sqrt(table.totals[lane]) if cost == WARP else table.totals[lane]
    return distances


@kernel
def aligned_sums(centres: Pool, members: Pool, firsts: Slots, seconds: Slots, weights: Floats, band: int) -> Floats:
    """For each value of the centres, over the listed pairs: the weighted sum of what DTW lays on it, and the weight."""
    table, sums = _make_table(centres, members, firsts, seconds, band, True), np.zeros((2, centres.values.size))
    width = table.totals.size
    for start in range(0, firsts.size, width):
        own, others = firsts[start : start + width], seconds[start : start + width]
        back, span = _fill(table, centres, members, own, others, band, WARP)
        for lane in range(own.size):
            rows, columns, weight = centres.lengths[own[lane]], members.lengths[others[lane]], weights[start + lane]
            i, j, bit = rows - 1, columns - 1, ONE_BIT << np.uint64(lane)
            while i >= 0:
                for channel in range(centres.channels):
                    at = centres.starts[own[lane]] + channel * rows + i
                    sums[0, at] += weight * members.values[members.starts[others[lane]] + channel * columns + j]
                    sums[1, at] += weight
                cell = i * span + j - max(i - back, 0)
                diagonal, up = table.moves[cell, 0] & bit != 0, table.moves[cell, 1] & bit != 0
                i, j = i - (diagonal | up), j - (diagonal | (not up))
    return sums


@inline
def _extent(left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int) -> tuple[int, int, int, int]:
    rows = columns = back = ahead = 0
    for pair in range(firsts.size):
        own, other = left.lengths[firsts[pair]], right.lengths[seconds[pair]]
        own_back, own_ahead = band_reach(own, other, band)
        rows, columns, back, ahead = max(rows, own), max(columns, other), max(back, own_back), max(ahead, own_ahead)
    return rows, columns, back, ahead


@kernel
def _make_table(left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int, with_moves: bool) -> _Table:
    rows, columns, back, ahead = _extent(left, right, firsts, seconds, band)
    row = aligned_zeros(columns, left.values)
    return _Table(
        aligned_zeros(rows * left.channels, left.values),
        aligned_zeros(columns * left.channels, left.values),
        aligned_zeros(back + ahead + 1, left.values),
        row,
        np.empty(row.shape[1]),
        np.empty((rows * min(back + ahead + 1, columns) if with_moves else 0, 2), np.uint64),
    )


@inline
def _into_lane(pool: Pool, series: int, lanes: NDArray[Any], lane: int) -> None:
    length = pool.lengths[series]
    for channel in range(pool.channels):
        values = pool.values[pool.starts[series] + channel * length :]
        for i in range(length):
            lanes[np.uintp(i * pool.channels + channel), np.uintp(lane)] = values[i]


@helper
def _fill(
    table: _Table, left: Pool, right: Pool, firsts: Slots, seconds: Slots, band: int, cost: float
) -> tuple[int, int]:
    """Leave each pair's least cost in `totals`. Return how far back a row reaches, and its cells in `moves`."""
    rows, columns, back, ahead = _extent(left, right, firsts, seconds, band)
    width, span, never = table.totals.size, min(back + ahead + 1, columns), filled(table.row, np.inf)
    for j in range(columns):
        store(table.row, j * width, never)
    for diagonal in range(back + ahead + 1):
        store(table.fence, diagonal * width, filled(table.row, 0))
    shortest = rows
    for lane in range(firsts.size):
        _into_lane(left, firsts[lane], table.a, lane)
        _into_lane(right, seconds[lane], table.b, lane)
        own_back, own_ahead = band_reach(left.lengths[firsts[lane]], right.lengths[seconds[lane]], band)
        for diagonal in range(back - own_back):
            table.fence[diagonal, lane] = np.inf
        for diagonal in range(back + own_ahead + 1, back + ahead + 1):
            table.fence[diagonal, lane] = np.inf
        shortest = min(shortest, left.lengths[firsts[lane]])
    for i in range(rows):
        first, stop = max(i - back, 0), min(i + ahead + 1, columns)
        corner = load(table.row, (first - 1) * width) if first else filled(table.row, np.inf if i else 0.0)
        if cost == WARP:
            _warp_row(table, left.channels, i, first, stop, back, span, corner)
        else:
            _edit_row(table, left.channels, i, first, stop, back, cost, corner)
        if i + 1 >= shortest:
            for lane in range(firsts.size):
                if left.lengths[firsts[lane]] == i + 1:
                    table.totals[lane] = table.row[right.lengths[seconds[lane]] - 1, lane]
    return back, span


@inline
def _warp_row(table: _Table, channels: int, i: int, first: int, stop: int, back: int, span: int, corner: Lanes) -> None:
    width, left = table.totals.size, filled(table.row, np.inf)
    for j in range(first, stop):
        up, step = load(table.row, j * width), load(table.fence, (j - i + back) * width)
        for channel in range(channels):
            gap = load(table.a, (i * channels + channel) * width) - load(table.b, (j * channels + channel) * width)
            step = step + gap * gap
        if table.moves.size:
            cell = np.uintp(i * span + j - first)
            table.moves[cell, 0], table.moves[cell, 1] = at_most(corner, smaller(up, left)), at_most(up, left)
        left = smaller(smaller(up, corner), left) + step
        store(table.row, j * width, left)
        corner = up


@inline
def _edit_row(
    table: _Table, channels: int, i: int, first: int, stop: int, back: int, cost: float, corner: Lanes
) -> None:
    width, left = table.totals.size, filled(table.row, np.inf)
    for j in range(first, stop):
        up, move = load(table.row, j * width), load(table.fence, (j - i + back) * width)
        split = merge = move + cost
        for channel in range(channels):
            own = load(table.a, (i * channels + channel) * width)
            other = load(table.b, (j * channels + channel) * width)
            gap = own - other
            move = move + magnitude(gap)
            split = split + _overshoot(own - load(table.a, (max(i - 1, 0) * channels + channel) * width), gap)
            merge = merge + _overshoot(load(table.b, (max(j - 1, 0) * channels + channel) * width) - other, gap)
        left = smaller(smaller(corner + move, up + split), left + merge)
        store(table.row, j * width, left)
        corner = up


@inline
def _overshoot(one: Lanes, other: Lanes) -> Lanes:
    """How far a value lies outside the span of two others, given its difference from each."""
    return larger(larger(smaller(one, other), 0 - larger(one, other)), 0)
