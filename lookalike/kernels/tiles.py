"""What the searches for matches share: tiles of windows to look at, and cells of the candidates found.

A *line* is one channel of a recording, or several that are searched together. A window's *position* is its
line's number above its offset. A *cell* is up to 64 consecutive windows, so however many windows tie, their
candidates take under a byte each.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lookalike.kernels.jit import helper, inline, kernel, ordered_helper
from lookalike.kernels.lanes import ONE_BIT, lowest_bit
from lookalike.kernels.series import Floats
from lookalike.kernels.tree import Singles, Slots

OFFSET_BITS = 34

# `upper` is the least upper bound in the cell, and `key` the position that has it.
CELL = np.dtype([("lower", "f8"), ("upper", "f8"), ("key", "i8"), ("first", "i8"), ("mask", "u8"), ("group", "i8")])

UNSUITABLE, UNSURE, SUITABLE = range(3)

# Unsigned positions need no test for a negative one.
_NEXT = np.uintp(1)


class Tiles(NamedTuple):
    """Runs of windows, each within one line."""

    lines: Slots
    starts: Slots
    stops: Slots
    groups: Slots
    first_pages: Slots  # (tiles, channels)

    def take(self, chosen: slice | Slots) -> "Tiles":
        return Tiles(*(column[chosen] for column in self))


class Wanted(NamedTuple):
    length: int
    normalize: bool
    least_amplitude: float
    most_amplitude: float


@inline
def open_cell(cells: NDArray[Any], size: int, tiles: Tiles, tile: int, start: int) -> None:
    cell = cells[size]
    cell.lower, cell.upper, cell.mask, cell.group = np.inf, np.inf, 0, tiles.groups[tile]
    cell.first = cell.key = (tiles.lines[tile] << OFFSET_BITS) + start


@inline
def add_window(cell: Any, lane: int, lower: float, upper: float) -> None:
    cell.mask |= ONE_BIT << np.uint64(lane)
    cell.lower = min(cell.lower, lower)
    if upper < cell.upper:
        cell.upper, cell.key = upper, cell.first + lane


@inline
def window_flags(counts: Slots, start: int, length: int) -> tuple[bool, bool]:
    """Whether a window holds a gap, and whether it is flat, from `count_flags`."""
    inside = counts[start + length - 1] - counts[start]
    # A window of one sample is a whole recording, whose first flag can only be its own.
    return bool((inside if length > 1 else counts[start]) >> 32 != 0), bool(inside == 0)


@helper
def suitability(values: Singles, unit: float, error: float, flat: bool, wanted: Wanted) -> int:
    """Whether a decoded window's amplitude is within the limits."""
    if wanted.least_amplitude <= 0 and wanted.most_amplitude == np.inf:
        return SUITABLE
    if flat:
        return SUITABLE if wanted.least_amplitude <= 0 else UNSUITABLE
    # Non-negative floats are ordered as their bits are, and a loop over integers vectorises.
    low, high = np.int32(2**31 - 1), np.int32(0)
    for i in range(values.size):
        bits = np.float32(values[i] + np.float32(2)).view(np.int32)
        low, high = min(low, bits), max(high, bits)
    amplitude = float(np.int32(high).view(np.float32) - np.int32(low).view(np.float32))
    least, most = (amplitude - 2 * error - 5e-7) * unit, (amplitude + 2 * error + 5e-7) * unit
    if most < wanted.least_amplitude or least > wanted.most_amplitude:
        return UNSUITABLE
    return SUITABLE if max(least, 0) >= wanted.least_amplitude and most <= wanted.most_amplitude else UNSURE


@ordered_helper
def _running_sums(values: Singles, totals: Floats, squares: Floats) -> None:
    """Two values at a step, since each step must wait for the addition before it."""
    total = square = totals[0] = squares[0] = 0.0
    for pair in range((values.size + 1) // 2):
        i = np.uintp(2 * pair)
        one, other = np.float64(values[i]), np.float64(values[min(i + _NEXT, np.uintp(values.size - 1))])
        totals[i + _NEXT], squares[i + _NEXT] = total + one, square + one * one
        total, square = total + (one + other), square + (one * one + other * other)
        totals[i + _NEXT + _NEXT], squares[i + _NEXT + _NEXT] = total, square


@helper
def rolling_moments(values: Singles, length: int, sums: Floats, means: Singles, spreads: Singles) -> float:
    """Each window's mean and centred sum of squares, by running float64 sums; and a bound on the latter's error.

    `sums[0]` is left holding the running sum.
    """
    totals, squares = sums[0], sums[1]
    _running_sums(values, totals, squares)
    later_totals, later_squares, share = totals[length:], squares[length:], 1 / length
    for i in range(values.size - length + 1):
        total = later_totals[i] - totals[i]
        means[i], spreads[i] = total * share, max(later_squares[i] - squares[i] - total * total * share, 0.0)
    return 1e-15 * length * values.size


@kernel
def window_positions(cells: NDArray[Any]) -> tuple[Slots, Slots]:
    """The position of every candidate in some cells, and the number of its cell."""
    positions, cell_of = np.empty(64 * cells.size, np.int64), np.empty(64 * cells.size, np.int64)
    size = 0
    for number in range(cells.size):
        mask = cells[number].mask
        while mask:
            positions[size], cell_of[size] = cells[number].first + lowest_bit(mask), number
            mask &= mask - ONE_BIT
            size += 1
    return positions[:size], cell_of[:size]


@kernel
def pick_apart(positions: Slots, best_first: Slots, exclusions: Slots) -> Slots:
    """Take the best window, drop those within its exclusion, and repeat. `positions` is sorted."""
    dropped, picks = np.zeros(positions.size, np.bool_), np.empty(positions.size, np.int64)
    size = 0
    for pick in best_first:
        if dropped[pick]:
            continue
        picks[size], size = pick, size + 1
        for direction in (-1, 1):
            other = pick + direction
            while 0 <= other < positions.size and abs(positions[other] - positions[pick]) <= exclusions[pick]:
                dropped[other] = True
                other += direction
    return picks[:size]


@kernel
def cut_windows(values: Floats, firsts: Slots, length: int) -> Floats:
    """(windows, channels, length), from where each channel of each window starts in `values`."""
    windows = np.empty((firsts.shape[0], firsts.shape[1], length))
    for window in range(firsts.shape[0]):
        for channel in range(firsts.shape[1]):
            source, target = values[firsts[window, channel] :], windows[window, channel]
            for i in range(length):
                target[i] = source[i]
    return windows
